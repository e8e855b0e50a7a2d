// A river follows a spline downhill, in a channel that it cuts.
import { checkOptionNames } from "../../../../core/optionNames.js";
import { checkNumber } from "../../../../core/settings.js";
import { TerrainError } from "../../../../core/terrainError.js";
import { areValidPoints, describePoint, readFeaturePoints } from "../../geometry/points.js";
import { boxesAlongSpline, chordLengthOf } from "../../geometry/spline.js";
import type { FeatureKind } from "../../model/featureKind.js";
import type { RiverOptions } from "../../model/featureOptions.js";
import { isBedSoil, readBedSoil } from "../bedSoil.js";
import { diagonalOf } from "../banks.js";
import { courseOf } from "./course.js";
import { piecesOfRiver } from "./pieces.js";
import { MOST_REACH, type RiverSolution, type RiverSpec } from "./river.js";
import { spacingOf, traceRiver } from "./riverLine.js";

const DEFAULT_WIDTH = 10;
/** The default width is at least this many cells. */
const DEFAULT_CELLS = 3;
/** The default depth is this times the square root of the width. */
const DEPTH_FACTOR = 0.4;
const MAX_WIDTH = 1000;
const MAX_DEPTH = 200;
const MAX_STATIONS = 100_000;
/** Metres, beyond its width, within which a river looks for other waters. */
const NEARBY = 48;

export const RIVER: FeatureKind<RiverOptions, RiverSpec, RiverSolution> = {
    read(options, frame) {
        checkOptionNames("A river", options, ["kind", "name", "isEnabled", "points", "width", "depth", "soil"]);
        const lattice = frame.lattice!;
        const cell = Math.max(lattice.cellX, lattice.cellZ) * frame.levelScale;
        const { width = Math.min(Math.max(DEFAULT_WIDTH, DEFAULT_CELLS * cell), MAX_WIDTH) } = options;
        checkNumber("width", width, 0.01, MAX_WIDTH);
        const { depth = Math.ceil(10 * DEPTH_FACTOR * Math.sqrt(width)) / 10 } = options;
        checkNumber("depth", depth, 0.01, MAX_DEPTH);
        const spec: RiverSpec = {
            kind: "river",
            points: readFeaturePoints(options.points, 2, frame),
            width: width / frame.levelScale,
            depth: depth / frame.heightScale,
            soil: readBedSoil(options.soil, frame),
        };
        checkLength(spec, diagonalOf(lattice), frame.levelScale);
        return spec;
    },

    describe({ points, width, depth, soil }, frame) {
        const size = { width: width * frame.levelScale, depth: depth * frame.heightScale };
        return { kind: "river", points: points.map((point) => describePoint(point, frame)), ...size, soil };
    },

    checkSaved(spec, solution, lattice) {
        const damaged = new TerrainError("A saved river is damaged.");
        const areSizes = [spec.width, spec.depth].every((size) => Number.isFinite(size) && size > 0);
        if (!areValidPoints(spec.points, 2) || !areSizes || !isBedSoil(spec.soil)) throw damaged;
        checkLength(spec, diagonalOf(lattice!), 1);
        if (!solution) return;
        const { diagonal, levels, reaches, flags } = solution;
        if (!(levels instanceof Float64Array && reaches instanceof Uint8Array && flags instanceof Uint8Array)) throw damaged;
        if (diagonal !== diagonalOf(lattice!)) throw damaged;
        const count = traceRiver(spec, diagonal).stations.length;
        if ([levels, reaches, flags].some(({ length }) => length !== count)) throw damaged;
        if (!levels.every(Number.isFinite) || reaches.some((reach) => reach > MOST_REACH)) throw damaged;
    },

    piecesOf: piecesOfRiver,
    surroundingsOf: ({ points, width }) => boxesAlongSpline(points, width + NEARBY),

    centreLineOf(spec, solution) {
        const { stations } = courseOf(spec, solution).line;
        return Float64Array.from(stations.flatMap(({ x, z }, at) => [x, solution.levels[at], z]));
    },
};

function checkLength(spec: RiverSpec, diagonal: number, levelScale: number): void {
    const length = chordLengthOf(spec.points);
    if (length < 0.01 * spec.points.length) throw new TerrainError("A river's points must not all lie at one place.");
    const longest = MAX_STATIONS * spacingOf(spec, diagonal);
    const kilometres = (metres: number): number => Math.round((metres * levelScale) / 1000);
    if (length > longest)
        throw new TerrainError(
            `This river can be at most ${kilometres(longest)} km long; got ${kilometres(length)} km. Split it.`,
        );
}
