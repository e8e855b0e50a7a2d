// An area is a named polygon that rules, scatter and grass can keep to. It changes no height, and so needs no solver.
import { checkOptionNames } from "../../../../core/optionNames.js";
import { checkNumber, describe } from "../../../../core/settings.js";
import { TerrainError } from "../../../../core/terrainError.js";
import { areValidPoints, boxAround, describePoint, type Place } from "../../geometry/points.js";
import { checkPolygon, edgesOf, readPolygon } from "../../geometry/polygon.js";
import type { FeatureKind, Spec } from "../../model/featureKind.js";
import type { AreaOptions } from "../../model/featureOptions.js";

export interface AreaSpec extends Spec {
    readonly kind: "area";
    readonly name: string;
    readonly points: readonly Place[];
    readonly edge: number;
}

const DEFAULT_EDGE = 2;
const MAX_EDGE = 1000;

export const AREA: FeatureKind<AreaOptions, AreaSpec> = {
    read(options, frame) {
        checkOptionNames("An area", options, ["kind", "name", "isEnabled", "points", "edge"]);
        const { name, edge = DEFAULT_EDGE } = options;
        if (typeof name !== "string" || name === "")
            throw new TerrainError(`An area needs a name, by which rules and scatter know it; got ${describe(name)}.`);
        checkNumber("edge", edge, 0, MAX_EDGE);
        return { kind: "area", name, points: readPolygon(options.points, frame), edge: edge / frame.levelScale };
    },

    describe({ name, points, edge }, frame) {
        return { kind: "area", name, points: points.map((point) => describePoint(point, frame)), edge: edge * frame.levelScale };
    },

    checkSaved({ name, points, edge }) {
        if (typeof name !== "string" || !areValidPoints(points, 3) || !(Number.isFinite(edge) && edge >= 0))
            throw new TerrainError("A saved area is damaged.");
        checkPolygon(points);
    },

    piecesOf({ name, points, edge }) {
        return {
            layers: [],
            marks: [{ box: boxAround(points, 0), role: "area", shape: "polygon", numbers: edgesOf(points), name, edge }],
        };
    },

    surroundingsOf: () => [],
};
