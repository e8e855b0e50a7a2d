// What the main thread does with a lake's shore.
import type { Lattice } from "../../../../core/heightfield/lattice.js";
import { TerrainError } from "../../../../core/terrainError.js";
import type { GroundMark } from "../../../../core/soil/groundMark.js";
import { SOIL_EDGE } from "../bedSoil.js";
import type { LakeShore, LakeSpec } from "./lake.js";
import { boxOfMask, isSampleMask } from "./sampleMask.js";

/** A lake's marks come from its shore, and not from `piecesOf`. */
export function marksOfShore({ soil }: LakeSpec, { mask, level, outline }: LakeShore): GroundMark[] {
    if (mask.runs.length === 0) return [];
    const box = boxOfMask(mask, level);
    return [{ box, role: "water", shape: "polygon", numbers: outline, soil: soil ?? undefined, edge: SOIL_EDGE }];
}

/** Throws unless a shore from a save has the right form. */
export function checkSavedShore({ level, mask, outline }: LakeShore, lattice: Lattice): void {
    const damaged = new TerrainError("A saved lake's shore is damaged.");
    if (!Number.isFinite(level) || !isSampleMask(mask, lattice)) throw damaged;
    const { minX, maxX, minZ, maxZ } = boxOfMask(mask, level);
    const isByMask = (value: number, at: number): boolean =>
        at % 2 === 0
            ? value >= minX - lattice.cellX && value <= maxX + lattice.cellX
            : value >= minZ - lattice.cellZ && value <= maxZ + lattice.cellZ;
    if (!(outline instanceof Float64Array) || outline.length % 4 !== 0 || !outline.every(isByMask)) throw damaged;
}
