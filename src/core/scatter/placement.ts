import type { Range } from "../soil/rules.js";
import type { Area } from "../soil/soilPlan.js";
import type { MarkFields } from "../soil/markField.js";
import type { MarkRule } from "./markRule.js";
import { Box, type Extent } from "../box.js";

/** A range, and how far beyond it objects thin out to none. */
export interface Band {
    range: Range;
    blend: number;
}

/** All that decides where a layer's objects stand, as plain data. Lengths are in the terrain's own space. */
export interface PlacementRule {
    /** 32 bits. */
    key: number;
    /** Candidates a square metre. */
    density: number;
    /** For each soil, the share of candidates kept on it. Undefined keeps all, without asking for the soil. */
    soilShares: number[] | undefined;
    slope: Band;
    height: Band;
    clumps: (Band & { size: number; key: number }) | undefined;
    /** Left out, features count for nothing. */
    marks?: MarkRule;
    scale: Range;
    /** Radians. */
    yaw: Range;
    tilt: number;
    /** Keeps objects off the trees of a voxel world, whose leaves may have the same soil as its turf. */
    avoidsFoliage?: boolean;
}

/** Asks for the objects of one tier whose feet are in an area, its far edges left out. */
export interface PlacementRequest {
    rule: PlacementRule;
    area: Area;
    tier: number;
    /** Takes in all higher tiers too. */
    isTop: boolean;
    /** The features round the area that the rule asks about, if there are any. */
    marks?: MarkFields;
}

/** Where each value is in an object's record. */
export const RECORD = {
    /** The object's three axes, scaled. */
    axes: 0,
    /** The foot. X and z are measured from the corner of the request's area, which keeps them precise. */
    position: 9,
    /** From 0 to 1, evenly spread. Thinning drops the highest first. */
    rank: 12,
    /** From 0 to 1, and unrelated to all else. */
    shade: 13,
    size: 14,
} as const;

export interface Placed {
    records: Float32Array;
    /** Of the feet, measured as in the records. */
    bounds: Extent;
}

export function boxOver({ x, z, width, depth }: Area): Box {
    return new Box(x, 0, z, x + width, 0, z + depth);
}

/** The part of an area that is over a box. Where there is none, a side is not positive. */
export function within(area: Area, { minX, minZ, maxX, maxZ }: Extent): Area {
    const x = Math.max(area.x, minX);
    const z = Math.max(area.z, minZ);
    return { x, z, width: Math.min(area.x + area.width, maxX) - x, depth: Math.min(area.z + area.depth, maxZ) - z };
}

/** Joins the records of the parts of one request. */
export function joinRecords(parts: Float32Array[]): Placed {
    const records = new Float32Array(parts.reduce((sum, part) => sum + part.length, 0));
    parts.reduce((at, part) => (records.set(part, at), at + part.length), 0);
    const bounds = new Box();
    const foot = new Box();
    for (let at = RECORD.position; at < records.length; at += RECORD.size) {
        foot.minX = records[at];
        foot.maxX = records[at];
        foot.minY = records[at + 1];
        foot.maxY = records[at + 1];
        foot.minZ = records[at + 2];
        foot.maxZ = records[at + 2];
        bounds.include(foot);
    }
    return { records, bounds };
}
