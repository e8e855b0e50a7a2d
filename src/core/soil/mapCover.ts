// Lays the soils of splat maps and tile maps.
import { BLOCK_SIDE, createValues, type PlaceBlock } from "./placeBlock.js";
import type { SoilMap } from "./soilPlan.js";
import { fill, type SoilWeights } from "./soilWeights.js";

/** A channel of a map at each place, from 0 to 1. */
const shares = createValues();
const totals = createValues();
/** Where each column and each row of the block lies in the map, in pixels from the centre of its first. */
const mapColumns = new Float64Array(BLOCK_SIDE);
const mapRows = new Float64Array(BLOCK_SIDE);
/** For each column of the block, the offset in bytes of the pixel on its left, and the weight of the pixel on its right. */
const leftPixels = new Int32Array(BLOCK_SIDE);
const rightWeights = new Float64Array(BLOCK_SIDE);

/** Lays the maps from the last to the first, and multiplies `tint`, which has an array for each of red, green and blue. */
export function layMaps(maps: SoilMap[], soils: SoilWeights, tint: Float64Array[]): void {
    const { block } = soils;
    for (let index = maps.length - 1; index >= 0; index--) {
        const map = maps[index];
        if (map.kind === "weights") continue;
        locate(map, block);
        if (map.kind === "tiles") layTiles(map, soils, tint);
        for (let channel = 3; channel >= 0 && map.kind === "layers" && soils.uncoveredPlaces > 0; channel--) {
            // As in Babylon's MixMaterial, the fourth layer is where the image is transparent.
            const isPresent = map.soils[channel] >= 0 && sample(map, channel, block, channel === 3);
            if (isPresent) soils.cover(map.soils[channel], 1, shares);
        }
    }
    if (maps.some(({ kind }) => kind === "weights")) layWeights(maps, soils);
}

/** All the maps of weights share what is uncovered, wherever any of them has some weight. */
function layWeights(maps: SoilMap[], soils: SoilWeights): void {
    const { block, uncovered } = soils;
    const { count } = block;
    const forEachChannel = (visit: (soil: number) => void): void => {
        for (const map of maps) {
            if (map.kind !== "weights") continue;
            locate(map, block);
            map.soils.forEach((soil, channel) => soil >= 0 && sample(map, channel, block) && visit(soil));
        }
    };
    fill(totals, count, 0);
    forEachChannel(() => {
        for (let at = 0; at < count; at++) totals[at] += shares[at];
    });
    forEachChannel((soil) => {
        const start = soils.startOf(soil);
        for (let at = 0; at < count; at++)
            if (totals[at] > 0) soils.weights[start + at] += (uncovered[at] * shares[at]) / totals[at];
    });
    for (let at = 0; at < count; at++) if (totals[at] > 0) uncovered[at] = 0;
}

/** Nine pixels vote for each place, weighted by a quadratic B-spline that rounds their corners. The vote is then sharpened. */
function layTiles(map: SoilMap, soils: SoilWeights, tint: Float64Array[]): void {
    const { block, uncovered } = soils;
    for (let channel = 0; channel < 3; channel++) {
        sample(map, channel, block);
        for (let at = 0; at < block.count; at++) tint[channel][at] *= shares[at];
    }
    for (let at = 0; at < block.count; at++) {
        const u = mapColumns[at % block.columns];
        const v = mapRows[Math.floor(at / block.columns)];
        const candidates = countVotes(map, u, v);
        let total = 0;
        for (let index = 0; index < candidates; index++) {
            votes[index] *= votes[index] * votes[index];
            total += votes[index];
        }
        let left = 0;
        for (let index = 0; index < candidates; index++) {
            const weight = (uncovered[at] * votes[index]) / total;
            if (voted[index] < soils.soilCount) soils.weights[soils.startOf(voted[index]) + at] += weight;
            else left += weight;
        }
        uncovered[at] = left;
    }
}

/** The alphas that nine pixels voted for, and the votes of each. */
const voted = new Uint8Array(9);
const votes = new Float64Array(9);

/** Returns the number of different alphas. */
function countVotes({ pixels, columns, rows }: SoilMap, u: number, v: number): number {
    let count = 0;
    for (let row = Math.round(v) - 1; row <= v + 1.5; row++) {
        for (let column = Math.round(u) - 1; column <= u + 1.5; column++) {
            const alpha = pixels[4 * (within(row, rows) * columns + within(column, columns)) + 3];
            let index = 0;
            while (index < count && voted[index] !== alpha) index++;
            if (index === count) votes[count++] = 0;
            voted[index] = alpha;
            votes[index] += spline(u - column) * spline(v - row);
        }
    }
    return count;
}

const within = (index: number, count: number): number => Math.min(Math.max(index, 0), count - 1);

function spline(offset: number): number {
    const distance = Math.abs(offset);
    return distance < 0.5 ? 0.75 - distance * distance : 0.5 * (1.5 - distance) ** 2;
}

function locate(map: SoilMap, { x, z, stepX, stepZ, columns, rows }: PlaceBlock): void {
    for (let column = 0; column < columns; column++) {
        mapColumns[column] = ((x + column * stepX - map.x) / map.width) * map.columns - 0.5;
        const u = within(mapColumns[column], map.columns);
        leftPixels[column] = 4 * (u | 0);
        rightWeights[column] = u - (u | 0);
    }
    for (let row = 0; row < rows; row++) mapRows[row] = ((z + row * stepZ - map.z) / map.depth) * map.rows - 0.5;
}

/** Samples a channel bilinearly into `shares`. Returns false if it is 0 throughout. */
function sample(map: SoilMap, channel: number, block: PlaceBlock, isInverted = false): boolean {
    const { pixels, columns, rows } = map;
    const flip = isInverted ? 255 : 0;
    const only = onlyValueOf(map, channel, block);
    if (only >= 0) {
        fill(shares, block.count, (only ^ flip) / 255);
        return only !== flip;
    }
    const across = block.columns;
    const lefts = leftPixels;
    const weights = rightWeights;
    const result = shares;
    for (let row = 0, at = 0; row < block.rows; row++) {
        const v = within(mapRows[row], rows);
        const down = v - (v | 0);
        const start = 4 * (v | 0) * columns + channel;
        const below = down > 0 ? 4 * columns : 0;
        for (let column = 0; column < across; column++) {
            const first = start + lefts[column];
            const u = weights[column];
            const second = u > 0 ? first + 4 : first;
            const near = pixels[first] + u * (pixels[second] - pixels[first]);
            const far = pixels[first + below] + u * (pixels[second + below] - pixels[first + below]);
            result[at++] = Math.abs(near + down * (far - near) - flip) / 255;
        }
    }
    return true;
}

/** The value of a channel in all the pixels that a block reads, or -1 if they differ. */
function onlyValueOf({ pixels, columns, rows }: SoilMap, channel: number, block: PlaceBlock): number {
    const left = leftPixels[0] + channel;
    const right = 4 * (Math.ceil(within(mapColumns[block.columns - 1], columns)) | 0) + channel;
    const firstRow = within(mapRows[0], rows) | 0;
    const lastRow = Math.ceil(within(mapRows[block.rows - 1], rows)) | 0;
    const value = pixels[4 * firstRow * columns + left];
    for (let start = 4 * firstRow * columns; start <= 4 * lastRow * columns; start += 4 * columns) {
        for (let at = start + left; at <= start + right; at += 4) if (pixels[at] !== value) return -1;
    }
    return value;
}
