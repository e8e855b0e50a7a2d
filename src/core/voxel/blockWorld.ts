// The built-in world of blocks: the built-in landscape at a third of its size, with ledges, tunnels and woods. Every column is a pure
// function of its place, so any part can be made alone and at any step.
import { createRandom, ease, hash, HASH_TO_UNIT } from "../generation/arithmetic.js";
import { createLandscape, type LandscapeParams } from "../generation/landscape.js";
import { valueNoise } from "../generation/valueNoise.js";
import { AIR, type ColumnGenerator } from "./volume.js";

/** Raised whenever a seed's blocks change, since saved edits lie over them. */
export const BLOCK_WORLD_VERSION = 1;

const [STONE, DIRT, GRASS, SAND, SNOW, GRAVEL, WOOD, LEAVES, NEEDLES] = [1, 2, 3, 4, 5, 6, 7, 8, 9];
/** The greatest id that the world uses. */
export const BLOCK_WORLD_IDS = NEEDLES;
const DEFAULTS = { featureSize: 560, relief: 170 };
const [TREE_LINE, SNOW_LINE] = [78, 118];
/** Heights about which the tunnels run. All are above the sea. */
const TUNNELS = [13, 40, 72];
/** Blocks from one ledge of a cliff to the next, and how far one can jut out. */
const [LEDGE, OVERHANG] = [5, 8];
/** One tree at most stands in each square of this side, and no crown reaches farther than half of it. */
const PLOT = 7;
const CACHE_SIDE = 128;

/** Remembers one result for each place in a square, so that neighbouring columns need not ask again. */
function cached(compute: (i: number, j: number, step: number) => number): typeof compute {
    const entries = new Float64Array(4 * CACHE_SIDE ** 2).fill(NaN);
    return (i, j, step) => {
        const at = 4 * ((i & (CACHE_SIDE - 1)) + CACHE_SIDE * (j & (CACHE_SIDE - 1)));
        if (entries[at] !== i || entries[at + 1] !== j || entries[at + 2] !== step) {
            entries[at + 3] = compute(i, j, step);
            entries[at] = i;
            entries[at + 1] = j;
            entries[at + 2] = step;
        }
        return entries[at + 3];
    };
}

export function createBlockWorld(seed: number, params: LandscapeParams = {}): ColumnGenerator {
    const landscape = createLandscape(seed, Infinity, { ...DEFAULTS, ...params });
    const key = Math.floor(createRandom(seed)() * 0x20000000);
    const noise = (x: number, z: number, size: number, layer: number): number => valueNoise(x / size, z / size, key + layer);
    const heightOf = cached((i, j, step) => {
        const [x, z] = [(i + 0.5) * step, (j + 0.5) * step];
        const height = landscape(x, z, step);
        return height + ease(height / 9) * (5 + 6 * noise(x, z, 90, 0) + 2 * noise(z, x, 31, 1));
    });
    const slopeOf = (i: number, j: number, step: number): number => {
        const [across, down] = [heightOf(i - 1, j, step) - heightOf(i, j, step), heightOf(i, j - 1, step) - heightOf(i, j, step)];
        return Math.sqrt(across * across + down * down) / step;
    };
    /** Half the height of a tunnel over a place, or 0; and the height of its middle. */
    const tunnelReach = (x: number, z: number, level: number): number => {
        const room = ease(4 * noise(x, z, 60, 10 + level) - 2);
        const off = noise(0.8 * x + 0.6 * z, 0.8 * z - 0.6 * x, 110, 20 + level) / (0.045 + 0.1 * room);
        return off * off < 1 ? (2.8 + 3 * room) * Math.sqrt(1 - off * off) : 0;
    };
    const tunnelMiddle = (x: number, z: number, level: number): number => TUNNELS[level] + 5 * noise(x, z, 45, 30 + level);

    const treeX = (i: number, j: number): number => i * PLOT + 1 + ((hash(i, j, key) >>> 8) % (PLOT - 2));
    const treeZ = (i: number, j: number): number => j * PLOT + 1 + ((hash(i, j, key) >>> 16) % (PLOT - 2));
    /** The height at which a plot's tree stands, or NaN if it has none. */
    const treeFoot = cached((i, j, step) => {
        const [x, z] = [treeX(i, j), treeZ(i, j)];
        if (hash(j, i, key + 1) * HASH_TO_UNIT + 0.5 > 0.015 + 0.8 * ease(3 * noise(x, z, 170, 2) + noise(x, z, 40, 3)))
            return NaN;
        const [u, v] = [Math.floor(x / step), Math.floor(z / step)];
        const height = Math.round(heightOf(u, v, step));
        const isUndermined = TUNNELS.some((middle, level) => Math.abs(middle - height) < 12 && tunnelReach(x, z, level) > 0);
        return height > 4 && height < TREE_LINE + 12 * noise(x, z, 50, 4) && !isUndermined && slopeOf(u, v, step) < 0.9
            ? height
            : NaN;
    });

    return (left, bottom, near, step, column) => {
        const i = Math.floor(left / step);
        const j = Math.floor(near / step);
        const x = left + (step >> 1);
        const z = near + (step >> 1);
        /** The first cell whose middle is at this height or above. */
        const cellAt = (y: number): number => Math.min(Math.max(Math.ceil((y - bottom) / step - 0.5), 0), column.length);
        const height = Math.round(heightOf(i, j, step));
        const slope = slopeOf(i, j, step);
        const overhang = OVERHANG * ease((slope - 1) / 0.8);
        if (bottom > height + overhang + 16 + step) return;

        column.fill(STONE, 0, cellAt(height - overhang));
        for (let cell = cellAt(height - overhang), end = cellAt(height + overhang); cell < end; cell++) {
            const y = bottom + (cell + 0.5) * step;
            const ledge = Math.floor(y / LEDGE);
            const share = y / LEDGE - ledge;
            if (y < height + overhang * (noise(x, z, 16, 64 + ledge) * (1 - share) + noise(x, z, 16, 65 + ledge) * share))
                column[cell] = STONE;
        }
        const wander = noise(x, z, 23, 5) + 0.4 * noise(x, z, 5, 6);
        const isSnowy = height > SNOW_LINE + 12 * wander;
        const isStony = slope > (isSnowy ? 1.7 : 1.15 - 0.7 * ease((height - TREE_LINE) / 35)) + 0.2 * wander;
        const top = isStony
            ? STONE
            : isSnowy
              ? SNOW
              : height < 3 + wander
                ? SAND
                : height > TREE_LINE + 24 + 12 * wander
                  ? GRAVEL
                  : GRASS;
        const topCell = Math.ceil((height - bottom) / step - 0.5) - 1;
        if (top !== STONE && column[topCell] === STONE) {
            column.fill(top === GRASS ? DIRT : top, cellAt(height - 3), topCell);
            column[topCell] = top;
        }
        for (let level = 0; level < TUNNELS.length && step <= 2 && height > TUNNELS[level]; level++) {
            const reach = tunnelReach(x, z, level);
            if (reach > 0)
                column.fill(AIR, cellAt(tunnelMiddle(x, z, level) - 0.7 * reach), cellAt(tunnelMiddle(x, z, level) + reach));
        }

        const grow = (from: number, to: number, id: number): void => {
            for (let cell = cellAt(from), end = cellAt(to); cell < end; cell++)
                if (column[cell] === AIR || id === WOOD) column[cell] = id;
        };
        for (let corner = 0; corner < 4 && height > 0 && height < TREE_LINE + 20; corner++) {
            const plotX = Math.floor(x / PLOT - 0.5) + (corner & 1);
            const plotZ = Math.floor(z / PLOT - 0.5) + (corner >> 1);
            const away = Math.sqrt((x - treeX(plotX, plotZ)) ** 2 + (z - treeZ(plotX, plotZ)) ** 2);
            const foot = away < 3.3 ? treeFoot(plotX, plotZ, step) : NaN;
            if (Number.isNaN(foot)) continue;
            const dice = hash(plotX, plotZ, key + 2) >>> 16;
            const isConifer = foot > 22 + (dice % 29);
            const crown = foot + (isConifer ? 8 + (dice % 5) : 5 + (dice % 3));
            const depth = isConifer ? 0 : 0.85 * Math.sqrt(10.9 - away * away) - (hash(x | 0, z | 0, key) & 1) * 0.6;
            const [from, to] = isConifer ? [foot + 2.5, crown + 2 - 3.3 * away] : [crown - 0.8 * depth, crown + depth];
            // From afar a trunk is too thin to show, and the crown stands on the ground.
            grow(step > 1 && away < 1.5 * step ? height : from, to, isConifer ? NEEDLES : LEAVES);
            if (away === 0 && step === 1) grow(foot, crown - 2, WOOD);
        }
    };
}
