// The built-in world of blocks: version 1 of the landscape at half its width, with benches, ledges, tunnels and woods. Every column is a pure
// function of its place, so any part can be made alone and at any step.
import { createRandom, ease, hash, HASH_TO_UNIT, lengthOf } from "../generation/arithmetic.js";
import { createLandscape, type LandscapeParams } from "../generation/landscape.js";
import { BLOCK_WORLD_DEFAULTS } from "../generation/landscapeParams.js";
import { valueNoise } from "../generation/valueNoise.js";
import { AIR, type ColumnGenerator } from "./volume.js";

const STONE = 1;
const DIRT = 2;
const GRASS = 3;
const SAND = 4;
const SNOW = 5;
const GRAVEL = 6;
const WOOD = 7;
const LEAVES = 8;
const NEEDLES = 9;
/** The greatest id that the world uses. */
export const BLOCK_WORLD_IDS = NEEDLES;
const TREE_LINE = 92;
const SNOW_LINE = 132;
/** Heights about which the tunnels run. All are above the sea. */
const TUNNELS = [12, 38, 70];
/** Blocks under the surface at which a tunnel ends. A chunk with a cave in it is drawn, though no one may see it. */
const CAVE_DEPTH = 34;
/** Blocks from one bench of the hills to the next; from one ledge of a cliff to the next; and how far one can jut out. */
const BENCH = 24;
const LEDGE = 6;
const OVERHANG = 9;
/** One tree at most stands in each square of this side, and no crown reaches farther than half of it. */
const PLOT = 8;
/** The height of woods that are too far away for single trees. */
const CANOPY = 6;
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
    const landscape = createLandscape(seed, Infinity, { ...BLOCK_WORLD_DEFAULTS, ...params }, 1);
    const key = Math.floor(createRandom(seed)() * 0x20000000);
    const noise = (x: number, z: number, size: number, layer: number): number => valueNoise(x / size, z / size, key + layer);
    const postHeight = cached((i, j, spacing) => {
        const x = i * spacing;
        const z = j * spacing;
        const land = landscape(x, z, spacing);
        const height = land + ease(land / 8) * (8 + 7 * noise(x, z, 110, 0) + 2 * noise(z, x, 37, 1));
        // In places, slopes gather into cliffs with level ground between them.
        const bench = height / BENCH + 0.45 * noise(x, z, 75, 8);
        const share = bench - Math.floor(bench);
        const benching = ease(2.5 * noise(x, z, 120, 7) - 0.1) * ease((height - BENCH) / 8) * ease((SNOW_LINE - height) / 30);
        return height + benching * BENCH * (ease((share - 0.42) / 0.16) - share);
    });
    /** What `survey` last found. Blocks cannot show fine relief, so it is interpolated between posts. */
    const ground = { height: 0, slope: 0.5 };
    /** The square of posts that it last met, as the terms of a bilinear patch. */
    const square = { i: NaN, j: NaN, spacing: NaN, first: NaN, across: NaN, down: NaN, twist: NaN };
    const enterSquare = (i: number, j: number, spacing: number): void => {
        const first = postHeight(i, j, spacing);
        square.first = first;
        square.across = postHeight(i + 1, j, spacing) - first;
        square.down = postHeight(i, j + 1, spacing) - first;
        square.twist = postHeight(i + 1, j + 1, spacing) - first - square.across - square.down;
        square.i = i;
        square.j = j;
        square.spacing = spacing;
    };
    const survey = (x: number, z: number, step: number): void => {
        const spacing = Math.max(4, 2 * step);
        // At the middle of the cell whose least corner is given.
        const postX = (x + step / 2) / spacing;
        const postZ = (z + step / 2) / spacing;
        const i = Math.floor(postX);
        const j = Math.floor(postZ);
        if (i !== square.i || j !== square.j || spacing !== square.spacing) enterSquare(i, j, spacing);
        const { first, across, down, twist } = square;
        const u = postX - i;
        const v = postZ - j;
        ground.height = Math.round(first + u * across + v * down + u * v * twist);
        ground.slope = lengthOf(across + v * twist, down + u * twist) / spacing;
    };
    /** Half the height of a tunnel over a place, or 0; and the height of its middle. */
    const tunnelReach = (x: number, z: number, level: number): number => {
        const line = noise(0.8 * x + 0.6 * z, 0.8 * z - 0.6 * x, 130, 20 + level);
        if (Math.abs(line) > 0.13) return 0;
        const room = ease(4 * noise(x, z, 60, 10 + level) - 2);
        const off = line / (0.04 + 0.09 * room);
        return off * off < 1 ? (3 + 3 * room) * Math.sqrt(1 - off * off) : 0;
    };
    const tunnelMiddle = (x: number, z: number, level: number): number => TUNNELS[level] + 4 * noise(x, z, 55, 30 + level);

    /** The share of plots that have a tree, on the ground last surveyed. There is a glade at the origin. */
    const woodiness = (x: number, z: number): number => {
        const { height, slope } = ground;
        if (height < 5 || height > TREE_LINE + 12 || slope > 0.95) return 0;
        const patch = 2.4 * noise(x, z, 85, 2) + noise(x, z, 33, 3) + 0.6 * ease((height - 25) / 20) + 0.3;
        return (0.025 + 0.62 * ease(patch - 4 * ease((height - TREE_LINE + 14) / 26))) * ease((lengthOf(x, z) - 12) / 50);
    };
    const isConifer = (x: number, z: number, height: number): boolean => height > 44 + 26 * noise(x, z, 45, 4);
    const treeX = (i: number, j: number): number => i * PLOT + 1 + ((hash(i, j, key) >>> 8) % (PLOT - 2));
    const treeZ = (i: number, j: number): number => j * PLOT + 1 + ((hash(i, j, key) >>> 16) % (PLOT - 2));
    const diceAt = (i: number, j: number): number => hash(j, i, key + 1) * HASH_TO_UNIT + 0.5;
    /** The height at which a plot's tree stands, or 0 if it has none. */
    const treeFoot = cached((i, j, step) => {
        const x = treeX(i, j);
        const z = treeZ(i, j);
        survey(x + 0.5 - step / 2, z + 0.5 - step / 2, step);
        const { height } = ground;
        if (diceAt(i, j) >= woodiness(x, z)) return 0;
        return TUNNELS.some((middle, level) => Math.abs(middle - height) < 12 && tunnelReach(x, z, level) > 0) ? 0 : height;
    });

    // The column being made.
    let column: Uint8Array = new Uint8Array();
    let bottom = 0;
    let step = 1;
    /** The first cell whose middle is at this height or above. */
    const cellAt = (y: number): number => Math.min(Math.max(Math.ceil((y - bottom) / step - 0.5), 0), column.length);
    const grow = (from: number, to: number, id: number): void => {
        for (let cell = cellAt(from), end = cellAt(to); cell < end; cell++)
            if (column[cell] === AIR || id === WOOD) column[cell] = id;
    };

    function coverAt(x: number, z: number, height: number, slope: number): number {
        if (height > 5 && height < TREE_LINE - 20 && slope < 1) return GRASS;
        const wander = noise(x, z, 31, 5) + 0.25 * noise(x, z, 7, 6);
        if (height > SNOW_LINE + 12 * wander + 26 * (slope - 1)) return SNOW;
        if (slope > 1.35 - 0.9 * ease((height - TREE_LINE + 8) / 30) + 0.2 * wander) return STONE;
        return height < 3 + wander ? SAND : height > TREE_LINE + 22 + 10 * wander ? GRAVEL : GRASS;
    }

    /** Hard beds jut out of a cliff, and soft ones are worn back. */
    function addLedges(x: number, z: number, height: number, overhang: number): void {
        for (let cell = cellAt(height - overhang), end = cellAt(height + overhang); cell < end; cell++) {
            const y = bottom + (cell + 0.5) * step;
            const bed = Math.floor(y / LEDGE);
            const jut = (bed & 1 ? 0.55 : -0.55) + 0.45 * noise(x, z, 24, 64 + bed);
            column[cell] = y < height + overhang * jut ? STONE : AIR;
        }
    }

    /** Tunnels come out on hillsides only. From afar, only their mouths are made. */
    function digTunnels(x: number, z: number, height: number, slope: number): void {
        for (let level = 0; level < TUNNELS.length && height > TUNNELS[level] - 4; level++) {
            const reach = height < TUNNELS[level] + (step === 1 ? CAVE_DEPTH : 18) ? tunnelReach(x, z, level) : 0;
            if (reach === 0) continue;
            const middle = tunnelMiddle(x, z, level);
            const taper = ease((TUNNELS[level] + CAVE_DEPTH - height) / 4);
            const open = reach * taper * Math.max(ease((height - middle - 7) / 4), ease((slope - 0.5) / 0.25));
            column.fill(AIR, cellAt(middle - 0.7 * open), cellAt(middle + open));
        }
    }

    /** The trees of the four plots round the last column: the foot, x and z of each. */
    const grove = { i: NaN, j: NaN, step: NaN, trees: new Float64Array(12) };
    function enterGrove(left: number, near: number): void {
        for (let corner = 0; corner < 4; corner++) {
            const i = left + (corner & 1);
            const j = near + (corner >> 1);
            grove.trees[3 * corner] = treeFoot(i, j, step);
            grove.trees[3 * corner + 1] = treeX(i, j);
            grove.trees[3 * corner + 2] = treeZ(i, j);
        }
        grove.i = left;
        grove.j = near;
        grove.step = step;
    }

    function addTrees(x: number, z: number, height: number): void {
        const left = Math.floor(x / PLOT - 0.5);
        const near = Math.floor(z / PLOT - 0.5);
        if (left !== grove.i || near !== grove.j || step !== grove.step) enterGrove(left, near);
        const { trees } = grove;
        for (let corner = 0; corner < 4; corner++) {
            const i = left + (corner & 1);
            const j = near + (corner >> 1);
            const foot = trees[3 * corner];
            const away = foot === 0 ? PLOT : lengthOf(x - trees[3 * corner + 1], z - trees[3 * corner + 2]);
            if (away > 3.7) continue;
            const dice = hash(i, j, key + 2) >>> 16;
            const hasNeedles = isConifer(i * PLOT, j * PLOT, foot);
            const crown = foot + (hasNeedles ? 9 + (dice % 5) : 5 + (dice % 3));
            const depth = 0.85 * Math.sqrt(Math.max((dice & 64 ? 13.9 : 9.9) - away * away, 0));
            // From afar a trunk is too thin to show, and the crown stands on the ground.
            const from = step > 1 && away < 1.5 ? height : hasNeedles ? foot + 2 : crown - 0.6 * depth;
            if (!hasNeedles) grow(from, crown + depth, LEAVES);
            else if (away < 3) grow(from, crown + 2 - 3.3 * away, NEEDLES);
            if (away === 0 && step === 1) grow(foot, crown - 2, WOOD);
        }
    }

    return (left, least, near, cellSize, cells) => {
        survey(left, near, cellSize);
        const { height, slope } = ground;
        if (least > height + 24 + cellSize) return;
        column = cells;
        bottom = least;
        step = cellSize;
        const x = left + (step >> 1);
        const z = near + (step >> 1);
        column.fill(STONE, 0, cellAt(height));
        const overhang = step <= 2 && height < TREE_LINE + 15 ? OVERHANG * ease((slope - 1.3) / 1.2) : 0;
        if (overhang > 0) addLedges(x, z, height, overhang);
        const top = Math.ceil((height - bottom) / step - 0.5) - 1;
        const cover = coverAt(x, z, height, slope);
        if (cover !== STONE) {
            // Deep enough to cover the steps of a slope.
            const under = cover === GRASS && step === 1 && slope < 1 ? DIRT : cover;
            for (let cell = cellAt(height - 3 - step * slope), end = cellAt(height); cell < end; cell++)
                if (column[cell] === STONE) column[cell] = cell === top ? cover : under;
            if (column[top] === STONE) column[top] = cover;
        }
        if (step <= 2) {
            digTunnels(x, z, height, slope);
            if (height > 0 && height < TREE_LINE + 24) addTrees(x, z, height);
        } else if (diceAt(Math.floor(x / PLOT), Math.floor(z / PLOT)) < 1.45 * woodiness(x, z)) {
            const id = isConifer(x, z, height) ? NEEDLES : LEAVES;
            grow(height, height + CANOPY, id);
            if (column[top] === GRASS) column[top] = id;
        }
    };
}
