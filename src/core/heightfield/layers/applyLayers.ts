// Lays the layers of features over a window of heights. The window is cut into small blocks, and each block visits only the layers
// whose boxes touch it, so the cost follows the ground that the layers cover.
import type { Lattice, SampleWindow } from "../lattice.js";
import { segmentsOf, type BedSegment } from "./bedSegments.js";
import { ChannelCutter } from "./channelLayer.js";
import type { HeightLayer, StampLayer } from "./heightLayer.js";
import { BedLayerer, type BedInBlock, type Block } from "./layBed.js";
import { pressAt } from "./stampLayer.js";

/** A block is about this many metres wide, but holds at most `MAX_BLOCK_SIDE` samples along a side. */
const BLOCK_METRES = 8;
const MAX_BLOCK_SIDE = 8;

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
    const block = emptyBlock(heights, levelled);
    const list = new LayerRuns(layers);
    for (const [key, indices] of layersByBlock(layers, xs, zs, side)) {
        fillBlock(block, xs, zs, (key % blocksAcross) * side, Math.floor(key / blocksAcross) * side, side);
        list.layOver(block, indices);
    }
}

/** The layers, with the pieces of each bed joined into a run. */
class LayerRuns {
    private readonly _runs: Int32Array;
    private readonly _segments: (BedSegment[] | undefined)[];
    private readonly _layerer = new BedLayerer();

    public constructor(private readonly _layers: readonly HeightLayer[]) {
        this._segments = new Array(_layers.length).fill(undefined);
        this._runs = new Int32Array(_layers.length);
        for (let at = 1; at < _layers.length; at++) {
            const previous = _layers[at - 1];
            const layer = _layers[at];
            const isSameBed = previous.kind === "bed" && layer.kind === "bed" && previous.group === layer.group;
            this._runs[at] = this._runs[at - 1] + (isSameBed ? 0 : 1);
        }
    }

    /** `indices` tell which of the layers touch the block, in rising order. */
    public layOver(block: Block, indices: readonly number[]): void {
        const earlier: BedInBlock[] = [];
        let bed: BedSegment[][] = [];
        let cutter: ChannelCutter | undefined;
        for (let at = 0; at < indices.length; at++) {
            const index = indices[at];
            const layer = this._layers[index];
            if (layer.kind === "stamp") {
                layStamp(block, layer);
                continue;
            }
            if (layer.kind === "channel") {
                cutter ??= new ChannelCutter(block);
                cutter.cut(layer);
                continue;
            }
            this._segments[index] ??= segmentsOf(layer);
            bed.push(this._segments[index]);
            if (at + 1 < indices.length && this._runs[indices[at + 1]] === this._runs[index]) continue;
            this._layerer.lay(block, bed, earlier);
            earlier.push(bed);
            bed = [];
        }
    }
}

/** The indices of the layers that touch each block. Blocks are numbered row by row. */
function layersByBlock(layers: readonly HeightLayer[], xs: Float64Array, zs: Float64Array, side: number): Map<number, number[]> {
    const blocksAcross = Math.ceil(xs.length / side);
    const blocks = new Map<number, number[]>();
    layers.forEach(({ box }, index) => {
        const left = countBelow(xs, box.minX);
        const right = countBelow(xs, box.maxX + 1e-6) - 1;
        const near = countBelow(zs, box.minZ);
        const far = countBelow(zs, box.maxZ + 1e-6) - 1;
        if (left > right || near > far) return;
        for (let row = Math.floor(near / side); row * side <= far; row++) {
            for (let column = Math.floor(left / side); column * side <= right; column++) {
                const indices = blocks.get(row * blocksAcross + column);
                if (indices) indices.push(index);
                else blocks.set(row * blocksAcross + column, [index]);
            }
        }
    });
    return blocks;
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
    const most = MAX_BLOCK_SIDE * MAX_BLOCK_SIDE;
    const places = { indices: new Int32Array(most), xs: new Float64Array(most), zs: new Float64Array(most) };
    return { ...places, count: 0, centreX: 0.5, centreZ: 0.5, radius: 0.5, heights, levelled };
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
