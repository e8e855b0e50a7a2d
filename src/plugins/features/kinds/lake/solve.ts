// Finds a lake's basin, and the level that the basin can hold.
import type { Solver } from "../../model/solver.js";
import { inTenths } from "../banks.js";
import { findPoolsAsync, type Pool } from "./findPools.js";
import { FloodRange } from "./floodRange.js";
import type { LakeSolution, LakeSpec } from "./lake.js";
import { maskOf } from "./sampleMask.js";

/** A hollow that is shallower than this is no basin, unless the lake's own level was asked for. */
const LEAST_DEPTH = 0.05;
/** The hollow that the centre lies in is the lake if it is at least this deep, and has this many samples. */
const OWN_DEPTH = 0.5;
const OWN_SAMPLES = 25;
/** Otherwise, hollows that hold less than this share of the greatest one's water are puddles on the way down to the lake. */
const PUDDLE_SHARE = 0.05;

const LIMITS: Record<Exclude<Pool["limit"], "level">, string> = {
    pass: "the basin spills over its rim",
    radius: "the water would reach beyond the lake's radius",
    edge: "the water would run out through a hole, or over the terrain's edge",
    size: "the lake would cover more than four million samples",
};

export const solveLakeAsync: Solver<LakeSpec, LakeSolution> = async (spec, { ground }) => {
    const { lattice } = ground;
    const column = Math.round((spec.center.x - lattice.originX) / lattice.cellX);
    const row = Math.round((spec.center.z - lattice.originZ) / lattice.cellZ);
    const range = new FloodRange(ground, spec);
    const level = spec.level ?? Infinity;
    const pool = choosePool(await findPoolsAsync(range, column, row, level), level);
    if (pool && pool.floor < level) return { level: pool.level, mask: maskOf(pool, lattice), warnings: warningsOf(pool, spec) };

    const height = range.heightAt(column, row);
    let cause = "there is no basin at its centre, or downhill of it within its radius. Move it, or dig a hollow for it.";
    if (pool) cause = `its level is ${inTenths(pool.floor - level)} below the floor of its basin.`;
    if (Number.isNaN(height)) cause = "its centre is in a hole, or beyond the terrain's edge.";
    const mask = maskOf({ columns: [], rows: [] }, lattice);
    return { level: spec.level ?? (height || 0), mask, warnings: [`The lake has no water: ${cause}`] };
};

function choosePool(allPools: Pool[], level: number): Pool | undefined {
    const pools = allPools.filter((pool) => pool.limit === "level" || pool.level - pool.floor >= LEAST_DEPTH);
    const greatest = pools.reduce((volume, pool) => Math.max(volume, pool.volume), 0);
    const isOwn = (pool: Pool): boolean =>
        pool.holdsSeed && pool.floor < level && pool.level - pool.floor >= OWN_DEPTH && pool.rows.length >= OWN_SAMPLES;
    return pools.find((pool) => isOwn(pool) || pool.volume >= PUDDLE_SHARE * greatest);
}

function warningsOf(pool: Pool, { level }: LakeSpec): string[] {
    if (level !== undefined) return pool.level < level ? [describeLowering(pool, level)] : [];
    if (pool.limit !== "radius" && pool.limit !== "size") return [];
    return [`The lake does not fill its basin, since ${LIMITS[pool.limit]}.`];
}

export function describeLowering({ level, limit }: Pick<Pool, "level" | "limit">, wanted: number): string {
    const cause = LIMITS[limit === "level" ? "pass" : limit];
    return `The lake's level is lowered by ${inTenths(wanted - level)} to its spill height, since ${cause} above that.`;
}
