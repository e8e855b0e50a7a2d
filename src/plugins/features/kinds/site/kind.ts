import { checkOptionNames } from "../../../../core/optionNames.js";
import { checkNumber } from "../../../../core/settings.js";
import { TerrainError } from "../../../../core/terrainError.js";
import { check } from "../../../../core/savedChecks.js";
import { areValidPoints, boxAround, describePoint, MAX_COORDINATE, type Place } from "../../geometry/points.js";
import { edgesOf, MAX_CORNERS, readPolygon } from "../../geometry/polygon.js";
import type { FeatureKind } from "../../model/featureKind.js";
import type { SiteOptions } from "../../model/featureOptions.js";
import { areValidBanks, BANK_OPTIONS, describeBanks, inMetres, readBanks, readSoil } from "../banks.js";
import { layerOfSite, type SiteSolution, type SiteSpec } from "./site.js";

/** In the terrain's own metres. */
const MAX_SIDE = 10_000;

export const siteKind: FeatureKind<SiteOptions, SiteSpec, SiteSolution> = {
    read(options, frame) {
        checkOptionNames("A site", options, ["kind", "name", "isEnabled", "points", "y", "soil", ...BANK_OPTIONS]);
        const points = readPolygon(options.points, frame);
        if (sideOf(points) > MAX_SIDE) {
            const side = inMetres(sideOf(points) * frame.levelScale);
            throw new TerrainError(`A site can be at most ${inMetres(MAX_SIDE * frame.levelScale)} across; got ${side}.`);
        }
        const { y } = options;
        if (y !== undefined) checkNumber("y", y, -MAX_COORDINATE, MAX_COORDINATE);
        return {
            kind: "site",
            points,
            y: y === undefined ? null : frame.toLocal({ x: 0, y, z: 0 }).y,
            soil: readSoil(options.soil, ["dirt", "gravel"], frame, "The site"),
            ...readBanks(options, frame),
        };
    },

    describe: (spec, frame) => ({
        kind: "site",
        points: spec.points.map((point) => describePoint(point, frame)),
        ...(spec.y === null ? {} : { y: frame.toWorld({ x: 0, y: spec.y, z: 0 }).y }),
        soil: spec.soil,
        ...describeBanks(spec, frame),
    }),

    checkSaved(spec, solution) {
        const { points, y, soil } = spec;
        check(areValidPoints(points, 3) && points.length <= MAX_CORNERS && sideOf(points) <= MAX_SIDE, "site's points");
        check(areValidBanks(spec) && (soil === null || typeof soil === "string"), "site's options");
        check((y === null || Number.isFinite(y)) && (!solution || Number.isFinite(solution.y)), "site's heights");
        check(!solution || (solution.reach > 0 && solution.reach <= spec.reach), "site's banks");
    },

    piecesOf(spec, solution, lattice) {
        const { points, soil } = spec;
        return {
            layers: [layerOfSite(spec, solution, lattice!)],
            marks: [
                { box: boxAround(points, 0), role: "site", shape: "polygon", numbers: edgesOf(points), soil: soil ?? undefined },
            ],
        };
    },

    // A site reads the ground alone.
    surroundingsOf: () => [],

    levelOf: (_, { y }) => y,
};

function sideOf(points: readonly Place[]): number {
    const { minX, maxX, minZ, maxZ } = boxAround(points, 0);
    return Math.max(maxX - minX, maxZ - minZ);
}
