// A lake fills a basin. It changes no height.
import { checkOptionNames } from "../../../../core/optionNames.js";
import { checkNumber } from "../../../../core/settings.js";
import { TerrainError } from "../../../../core/terrainError.js";
import { boxAround, describePoint, isValidPoint, MAX_COORDINATE, readFeaturePoint } from "../../geometry/points.js";
import type { FeatureKind } from "../../model/featureKind.js";
import type { LakeOptions } from "../../model/featureOptions.js";
import { isBedSoil, readBedSoil } from "../bedSoil.js";
import type { LakeSolution, LakeSpec } from "./lake.js";
import { isSampleMask } from "./sampleMask.js";

const DEFAULT_RADIUS = 1000;
const LEAST_RADIUS = 0.01;
const MAX_RADIUS = 100_000;

export const LAKE: FeatureKind<LakeOptions, LakeSpec, LakeSolution> = {
    read(options, frame) {
        checkOptionNames("A lake", options, ["kind", "name", "isEnabled", "center", "level", "radius", "soil"]);
        const { level, radius = DEFAULT_RADIUS } = options;
        const { x, z } = readFeaturePoint("center", options.center, frame);
        checkNumber("radius", radius, LEAST_RADIUS, MAX_RADIUS);
        const soil = readBedSoil(options.soil, frame);
        const spec: LakeSpec = { kind: "lake", center: { x, z }, radius: radius / frame.levelScale, soil };
        if (level === undefined) return spec;
        checkNumber("level", level, -MAX_COORDINATE, MAX_COORDINATE);
        return { ...spec, level: frame.toLocal({ x: 0, y: level, z: 0 }).y };
    },

    describe({ center, level, radius, soil }, frame) {
        const options: LakeOptions = {
            kind: "lake",
            center: describePoint(center, frame),
            radius: radius * frame.levelScale,
            soil,
        };
        return level === undefined ? options : { ...options, level: frame.toWorld({ ...center, y: level }).y };
    },

    checkSaved({ center, level = 0, radius, soil }, solution, lattice) {
        const isSpec = isValidPoint(center) && Number.isFinite(level) && Number.isFinite(radius) && radius > 0 && isBedSoil(soil);
        if (!isSpec || (solution && !(Number.isFinite(solution.level) && isSampleMask(solution.mask, lattice!))))
            throw new TerrainError("A saved lake is damaged.");
    },

    piecesOf: () => ({ layers: [], marks: [] }),
    surroundingsOf: ({ center, radius }) => [boxAround([center], radius)],
    levelOf: (_spec, { level }) => level,
};
