// Measures the ground, so that the sea and the woods can suit it.
import type { Ground } from "../../core/ground/ground.js";
import { windowOver } from "../../core/heightfield/lattice.js";
import { RECORD, type PlacementRule } from "../../core/scatter/placement.js";
import type { TerrainContext } from "../../terrain/plugin.js";

/** Heights are metres in the terrain's space. */
export interface Survey {
    /** The height of the sea's surface where the ground has a sea, and otherwise of the lowest ground. */
    floor: number;
    summit: number;
    /** Whether the ground goes below 0 as a seabed does. */
    hasSea: boolean;
}

/** A seabed is at least this share of the ground, and this many metres deep. Less than that is a pit, or noise round 0. */
const SEA_SHARE = 0.01;
const SEA_DEPTH = 0.5;
/** Ground with less than this share above 0 is a map whose heights happen to be negative, and is not drowned. */
const LAND_SHARE = 0.01;
/** Stray spikes are left out of the summit, as they are for the default snow line. */
const SUMMIT_SHARE = 0.998;
/** The metres across, and the samples along a side, of what is measured of a world that is too large to measure whole. */
const GENERATED_WIDTH = 24_000;
const BLOCKS_WIDTH = 3000;
const STEPS = 48;

export async function surveyAsync({ ground, generator, lifetime }: TerrainContext): Promise<Survey> {
    const heights = sorted(await (ground.sampleHeightsAsync?.() ?? sampleBlocksAsync(ground, lifetime)));
    const isVast = generator && ground.heights && (ground.area?.width ?? Infinity) > GENERATED_WIDTH;
    const hasSea = showsSea(heights) || Boolean(isVast && showsSea(sorted(await sampleWidelyAsync(ground))));
    const floor = hasSea ? 0 : (heights[0] ?? 0);
    return { floor, summit: Math.max(heights[Math.floor(heights.length * SUMMIT_SHARE)] ?? 0, floor), hasSea };
}

function sorted(heights: Float32Array): Float32Array {
    return heights.filter(Number.isFinite).sort();
}

function showsSea(heights: Float32Array): boolean {
    const at = (share: number): number => heights[Math.floor(heights.length * share)];
    return at(SEA_SHARE) < -SEA_DEPTH && at(1 - LAND_SHARE) > 0;
}

/** The middle of a generated world may lie far from its nearest sea. */
function sampleWidelyAsync({ heights }: Ground): Promise<Float32Array> {
    const { lattice } = heights!;
    const stride = Math.ceil(GENERATED_WIDTH / STEPS / lattice.cellX);
    const size = STEPS * stride;
    const startOf = (last: number): number => Math.floor(((last === Infinity ? 0 : last) - size) / 2);
    const square = { column: startOf(lattice.lastColumn), row: startOf(lattice.lastRow), size };
    return heights!.readHeightsAsync(windowOver(lattice, square, stride, 0), true);
}

/** Blocks have no heights to read, so this asks where objects would stand on them. */
async function sampleBlocksAsync(ground: Ground, signal: AbortSignal): Promise<Float32Array> {
    const anywhere = { range: [-Infinity, Infinity], blend: 0 } as const;
    const rule: PlacementRule = {
        key: 0,
        density: (STEPS / BLOCKS_WIDTH) ** 2,
        soilShares: undefined,
        slope: anywhere,
        height: anywhere,
        clumps: undefined,
        scale: [1, 1],
        yaw: [0, 0],
        tilt: 0,
    };
    const area = { x: -BLOCKS_WIDTH / 2, z: -BLOCKS_WIDTH / 2, width: BLOCKS_WIDTH, depth: BLOCKS_WIDTH };
    const { records } = await ground.placeAsync({ rule, area, tier: 0, isTop: true }, signal);
    return records.filter((_, at) => at % RECORD.size === RECORD.position + 1);
}
