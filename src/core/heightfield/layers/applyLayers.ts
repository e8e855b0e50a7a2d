// Lays the layers of features over a window of heights. The window is cut into small blocks, and each block visits only the layers
// whose boxes touch it, so the cost follows the ground that the layers cover.
import type { Lattice, SampleWindow } from "../lattice.js";
import { bedPiece } from "./bedPieces.js";
import { SegmentTable, type PackedPiece } from "./bedSegments.js";
import { MAX_BLOCK_SIDE } from "./blockBanks.js";
import { CHANNEL, ChannelCutter, type ChannelLayer } from "./channelLayer.js";
import type { BedLayer, HeightLayer, StampLayer } from "./heightLayer.js";
import { BedLayerer, type Block } from "./layBed.js";
import { pressAt } from "./stampLayer.js";

/** A block is about this many metres wide, but holds at most `MAX_BLOCK_SIDE` samples along a side. */
const BLOCK_METRES = 16;

// A typed array is slow to make, and many windows are small, so all blocks share these.
const blockIndices = new Int32Array(MAX_BLOCK_SIDE * MAX_BLOCK_SIDE);
const blockXs = new Float64Array(blockIndices.length);
const blockZs = new Float64Array(blockIndices.length);
const table = new SegmentTable();
const layerer = new BedLayerer(table);

/** Lays layers over a window's heights, in place and in order. Sets `levelled` to 1 for each sample that a bed has moved. */
export function applyLayers(
    heights: Float32Array,
    area: SampleWindow,
    lattice: Lattice,
    layers: readonly HeightLayer[],
    levelled?: Uint8Array,
): void {
    const xs = area.columns.map((column) => lattice.originX + column * lattice.cellX);
    const zs = area.rows.map((row) => lattice.originZ + row * lattice.cellZ);
    const step = area.stride * Math.max(lattice.cellX, lattice.cellZ);
    const side = Math.min(Math.max(Math.round(BLOCK_METRES / step), 1), MAX_BLOCK_SIDE);
    const blocksAcross = Math.ceil(xs.length / side);
    const { firsts, entries } = layersByBlock(layers, xs, zs, side);
    if (entries.length === 0) return;
    const block = emptyBlock(heights, levelled);
    const runs = runsOf(layers);
    table.clear();
    const packed = layers.map((): PackedPiece | undefined => undefined);
    const pieces: PackedPiece[] = [];
    for (let key = 0; key < firsts.length; key++) {
        if (firsts[key] < 0) continue;
        fillBlock(block, xs, zs, (key % blocksAcross) * side, Math.floor(key / blocksAcross) * side, side);
        let cutter: ChannelCutter | undefined;
        for (let entry = firsts[key], start = 0, end = 0; entry >= 0; entry = entries[entry + 1]) {
            const index = entries[entry];
            const layer = layers[index];
            if (layer.kind === "stamp") {
                layStamp(block, layer);
                continue;
            }
            packed[index] ??= table.add(layer.kind === "bed" ? layer : keptBedOf(layer));
            if (layer.kind === "channel") {
                cutter ??= new ChannelCutter(block);
                cutter.cut(layer);
                pieces[end++] = packed[index];
                start = end;
                continue;
            }
            pieces[end++] = packed[index];
            const next = entries[entry + 1];
            if (next >= 0 && runs[entries[next]] === runs[index]) continue;
            layerer.lay(block, pieces, start, end);
            start = end;
        }
    }
}

/** The outline of a river's water, as a bed that is never laid. It keeps the banks of later roads and sites from damming the river. */
function keptBedOf({ stations }: ChannelLayer): BedLayer {
    const outline = [];
    for (let at = 0; at < stations.length; at += CHANNEL.size) {
        const place = { x: stations[at + CHANNEL.x], y: 0, z: stations[at + CHANNEL.z] };
        outline.push({ ...place, halfWidth: stations[at + CHANNEL.halfWidth], reach: stations[at + CHANNEL.reach] });
    }
    return bedPiece(outline, { cut: 0, fill: 0, margin: 0, rounding: 0, isKept: true });
}

/** Numbers the layers so that the pieces of one bed, and only they, have the same number. */
function runsOf(layers: readonly HeightLayer[]): Int32Array {
    const runs = new Int32Array(layers.length);
    for (let at = 1; at < layers.length; at++) {
        const previous = layers[at - 1];
        const layer = layers[at];
        const isSameBed = previous.kind === "bed" && layer.kind === "bed" && previous.group === layer.group;
        runs[at] = runs[at - 1] + (isSameBed ? 0 : 1);
    }
    return runs;
}

/** A linked list for each block, of the layers that touch it in rising order. -1 ends a list. */
interface BlockLists {
    /** The offset of each block's first entry, row by row. */
    readonly firsts: Int32Array;
    /** Each entry is a layer's index, and then the offset of the next entry. */
    readonly entries: number[];
}

function layersByBlock(layers: readonly HeightLayer[], xs: Float64Array, zs: Float64Array, side: number): BlockLists {
    const blocksAcross = Math.ceil(xs.length / side);
    const firsts = new Int32Array(blocksAcross * Math.ceil(zs.length / side)).fill(-1);
    const entries: number[] = [];
    for (let index = layers.length - 1; index >= 0; index--) {
        const { box } = layers[index];
        const left = countBelow(xs, box.minX);
        const right = countBelow(xs, box.maxX + 1e-6) - 1;
        const near = countBelow(zs, box.minZ);
        const far = countBelow(zs, box.maxZ + 1e-6) - 1;
        if (left > right || near > far) continue;
        for (let row = Math.floor(near / side); row * side <= far; row++) {
            for (let column = Math.floor(left / side); column * side <= right; column++) {
                entries.push(index, firsts[row * blocksAcross + column]);
                firsts[row * blocksAcross + column] = entries.length - 2;
            }
        }
    }
    return { firsts, entries };
}

/** How many of some rising values are less than `limit`. */
function countBelow(values: Float64Array, limit: number): number {
    let low = 0;
    let high = values.length;
    while (low < high) {
        const middle = (low + high) >> 1;
        if (values[middle] < limit) low = middle + 1;
        else high = middle;
    }
    return low;
}

function emptyBlock(heights: Float32Array, levelled: Uint8Array | undefined): Block {
    return {
        indices: blockIndices,
        xs: blockXs,
        zs: blockZs,
        count: 0,
        centreX: 0.5,
        centreZ: 0.5,
        radius: 0.5,
        heights,
        levelled,
    };
}

function fillBlock(block: Block, xs: Float64Array, zs: Float64Array, left: number, near: number, side: number): void {
    const right = Math.min(left + side, xs.length) - 1;
    const far = Math.min(near + side, zs.length) - 1;
    block.count = 0;
    for (let row = near; row <= far; row++) {
        for (let column = left; column <= right; column++) {
            block.indices[block.count] = row * xs.length + column;
            block.xs[block.count] = xs[column];
            block.zs[block.count] = zs[row];
            block.count++;
        }
    }
    const width = xs[right] - xs[left];
    const depth = zs[far] - zs[near];
    block.centreX = xs[left] + width / 2;
    block.centreZ = zs[near] + depth / 2;
    // The extra millimetre allows for rounding, so that no segment is wrongly skipped.
    block.radius = Math.sqrt(width * width + depth * depth) / 2 + 1e-3;
}

function layStamp({ indices, xs, zs, count, heights }: Block, stamp: StampLayer): void {
    const press = { weight: 0.5, height: 0.5 };
    for (let sample = 0; sample < count; sample++) {
        const below = heights[indices[sample]];
        if (!pressAt(stamp, xs[sample], zs[sample], below, press)) continue;
        heights[indices[sample]] = below + press.weight * (stamp.mode === "add" ? press.height : press.height - below);
    }
}
