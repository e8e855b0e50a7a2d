import { checkOptionNames } from "../../../../core/optionNames.js";
import { checkNumber, describe } from "../../../../core/settings.js";
import { TerrainError } from "../../../../core/terrainError.js";
import { check, isArrayOf } from "../../../../core/savedChecks.js";
import { areValidPoints, describePoint, MAX_COORDINATE, readFeaturePoints } from "../../geometry/points.js";
import { boxesAlongSpline, chordLengthOf, traceSpline } from "../../geometry/spline.js";
import type { FeatureFrame, FeatureKind } from "../../model/featureKind.js";
import type { RoadOptions, RoadPoint } from "../../model/featureOptions.js";
import {
    areValidBanks,
    BANK_OPTIONS,
    describeBanks,
    inMetres,
    isPositive,
    readBanks,
    readSoil,
    toLocalGrade,
    toWorldGrade,
} from "../banks.js";
import { layersOfRoad, marksOfRoad } from "./pieces.js";
import { distancesAlong, lineOf, REACH_STEPS, type RoadSolution, type RoadSpec } from "./road.js";

const OPTIONS = ["kind", "name", "isEnabled", "points", "width", "maxGrade", "clearance", "soil", ...BANK_OPTIONS];
/** In the terrain's own metres, along straight lines between the points. */
const MAX_LENGTH = 200_000;
const MAX_WIDTH = 200;

export const roadKind: FeatureKind<RoadOptions, RoadSpec, RoadSolution> = {
    read(options, frame) {
        checkOptionNames("A road", options, OPTIONS);
        const { width = 6, maxGrade = 0.1, clearance = 2 } = options;
        checkNumber("width", width, 0.25, MAX_WIDTH);
        if (typeof maxGrade === "number" && maxGrade > 1)
            throw new TerrainError(`maxGrade is a rise over a run, from 0 to 1, such as 0.1 for 10%; got ${maxGrade}.`);
        checkNumber("maxGrade", maxGrade, 0, 1);
        checkNumber("clearance", clearance, 0, 1000);
        const spec: RoadSpec = {
            kind: "road",
            points: readRoadPoints(options.points, frame),
            width: width / frame.levelScale,
            maxGrade: toLocalGrade(maxGrade, frame),
            clearance: clearance / frame.heightScale,
            soil: readSoil(options.soil, ["gravel", "dirt"], frame, "The road"),
            ...readBanks(options, frame),
        };
        checkPins(spec);
        return spec;
    },

    describe: (spec, frame) => ({
        kind: "road",
        points: spec.points.map((point) => withBridge(describePoint(point, frame), point.bridge)),
        width: spec.width * frame.levelScale,
        maxGrade: toWorldGrade(spec.maxGrade, frame),
        clearance: spec.clearance * frame.heightScale,
        soil: spec.soil,
        ...describeBanks(spec, frame),
    }),

    checkSaved(spec, solution) {
        const { points, width, maxGrade, clearance, soil } = spec;
        check(areValidPoints(points, 2) && chordLengthOf(points) <= MAX_LENGTH, "road's points");
        const isWidthValid = isPositive(width) && width * spec.levelScale < MAX_WIDTH + 1;
        const areAmounts = [maxGrade, clearance].every((amount) => amount === 0 || isPositive(amount));
        check(areValidBanks(spec) && isWidthValid && areAmounts && (soil === null || typeof soil === "string"), "road's options");
        if (!solution) return;
        const { spacing, heights, crossfalls, bridges, lowDecks, clear, reaches } = solution;
        check(isArrayOf(heights, "Float32Array") && isPositive(spacing), "road's heights");
        // The line is traced only once it is known to be no larger than the save.
        check(chordLengthOf(points) / spacing < 2 * heights.length, "road's heights");
        const count = lineOf(spec, spacing).stations.length;
        check(count > 1 && heights.length === count && heights.every((y) => Math.abs(y) <= 2 * MAX_COORDINATE), "road's heights");
        check(isArrayOf(reaches, "Uint8Array") && reaches.length === count, "road's banks");
        check(
            reaches.every((steps) => steps > 0 && steps <= REACH_STEPS),
            "road's banks",
        );
        const isStation = (at: number): boolean => Number.isInteger(at) && at >= 0 && at < count;
        check(isArrayOf(crossfalls, "Float32Array") && crossfalls.length % 3 === 0, "road's junctions");
        const isCrossfall = (value: number, at: number): boolean => (at % 3 === 0 ? isStation(value) : Number.isFinite(value));
        check(crossfalls.every(isCrossfall), "road's junctions");
        check(Array.isArray(clear) && clear.length === 2 && clear.every(isStation), "road's junctions");
        for (const ends of [bridges, lowDecks]) {
            check(Array.isArray(ends) && ends.length % 2 === 0, "road's bridges");
            const isInOrder = (end: number, at: number): boolean => isStation(end) && end > (ends[at - 1] ?? -1);
            check(ends.every(isInOrder), "road's bridges");
        }
    },

    piecesOf: (spec, solution, lattice) => ({
        layers: layersOfRoad(spec, solution, lattice!),
        marks: marksOfRoad(spec, solution),
    }),

    // A neighbour's own boxes hold its margin and its banks, which cover the gap across which a road keeps close to its height.
    surroundingsOf: (spec) => boxesAlongSpline(spec.points, spec.width + 8),

    centreLineOf(spec, { spacing, heights }) {
        const numbers = new Float64Array(3 * heights.length);
        lineOf(spec, spacing).stations.forEach(({ x, z }, at) => {
            numbers[3 * at] = x;
            numbers[3 * at + 1] = heights[at];
            numbers[3 * at + 2] = z;
        });
        return numbers;
    },

    bridgesOf(spec, { spacing, bridges }) {
        const distances = distancesAlong(lineOf(spec, spacing));
        const shares = bridges.map((at) => distances[at] / distances.at(-1)!);
        return shares.flatMap((from, at) => (at % 2 === 0 ? [{ from, to: shares[at + 1] }] : []));
    },
};

function withBridge(point: RoadPoint, bridge: boolean | undefined): RoadPoint {
    return bridge ? { ...point, bridge } : point;
}

function readRoadPoints(given: readonly RoadPoint[], frame: FeatureFrame): RoadPoint[] {
    const points = readFeaturePoints(given, 2, frame).map((point, at) => {
        const { bridge = false } = given[at];
        if (typeof bridge !== "boolean")
            throw new TerrainError(`points[${at}].bridge must be true or false; got ${describe(bridge)}.`);
        return withBridge(point, bridge);
    });
    const length = chordLengthOf(points);
    if (length > MAX_LENGTH) {
        const most = inMetres(MAX_LENGTH * frame.levelScale);
        throw new TerrainError(
            `A road can be at most ${most} long; got ${inMetres(length * frame.levelScale)}. Lay it in parts.`,
        );
    }
    if (points.every((point) => chordLengthOf([points[0], point]) < 0.01))
        throw new TerrainError("A road needs two points in different places, seen from above.");
    return points;
}

/** Refuses a road that is too short to climb from one pinned point to the next. */
function checkPins(spec: RoadSpec): void {
    const { points, maxGrade, levelScale, heightScale } = spec;
    const pins = points.flatMap(({ y }, at) => (y === undefined ? [] : [at]));
    if (pins.length < 2) return;
    const line = traceSpline(points, 16);
    const distances = distancesAlong(line);
    for (let pin = 1; pin < pins.length; pin++) {
        const from = pins[pin - 1];
        const to = pins[pin];
        const rise = Math.abs(points[to].y! - points[from].y!);
        const length = distances[line.knots[to]] - distances[line.knots[from]];
        if (rise <= maxGrade * length + 1e-3) continue;
        const grade = Number(toWorldGrade(maxGrade, spec).toPrecision(6));
        const needed = Math.ceil((rise / maxGrade) * levelScale - 1e-3);
        const need = maxGrade > 0 ? `needs ${needed} m of road` : "no length of road is enough";
        throw new TerrainError(
            `The road is too steep: points[${from}] and points[${to}] differ by ${inMetres(rise * heightScale)} in height, which at a maxGrade of ${grade} ${need}, but it has ${Math.floor(length * levelScale + 1e-3)} m between them. Add bends, raise maxGrade, or leave out a y.`,
        );
    }
}
