// While a brush or a feature is dragged, the same few nodes are built again and again, and most of that time would go on generating
// their source. So a worker keeps what it has generated for edits, in tiles. Nothing depends on its being there.
import { generateWindow, type Generator } from "../generate.js";
import type { Lattice, SampleWindow } from "../lattice.js";
import { cutTile } from "./cutTile.js";

/** Samples along the side of a tile, at any stride. */
const TILE = 32;
/** 8 MB. */
const MAX_TILES = 2048;

/** The part of a window's columns, or of its rows, that lies in one tile. */
interface Span {
    /** The tile's index along this axis. */
    tile: number;
    /** The first sample's place in the tile and in the window, and how many there are. */
    inTile: number;
    inWindow: number;
    count: number;
}

export class GeneratedCache {
    /** The least recently used first. */
    private readonly _tiles = new Map<string, Float32Array>();

    public constructor(private readonly _generator: Generator) {}

    /** Gives what `generateWindow` would. The window's samples must be at multiples of its stride, or on the lattice's far edge. */
    public read(lattice: Lattice, area: SampleWindow): Float32Array {
        const across = area.columns.length;
        const heights = new Float32Array(across * area.rows.length);
        const columnSpans = spansOf(area.columns, area.stride);
        for (const rows of spansOf(area.rows, area.stride)) {
            const tiles = this._readRow(lattice, area.stride, columnSpans[0].tile, columnSpans.length, rows.tile);
            columnSpans.forEach((columns, index) => copySpans(tiles[index], columns, rows, heights, across));
        }
        for (const key of this._tiles.keys()) {
            if (this._tiles.size <= MAX_TILES) break;
            this._tiles.delete(key);
        }
        return heights;
    }

    /** Tiles that lie side by side. Generators are faster on long rows, so all from the first missing to the last are made at once. */
    private _readRow(lattice: Lattice, stride: number, firstX: number, count: number, tileZ: number): Float32Array[] {
        const keys = Array.from({ length: count }, (_, index) => `${stride} ${firstX + index} ${tileZ}`);
        const first = keys.findIndex((key) => !this._tiles.has(key));
        if (first >= 0) {
            const missing = keys.slice(first, keys.findLastIndex((key) => !this._tiles.has(key)) + 1);
            const columns = samplesOf(firstX + first, missing.length, stride, lattice.lastColumn);
            const rows = samplesOf(tileZ, 1, stride, lattice.lastRow);
            const strip = generateWindow(this._generator, lattice, { stride, columns, rows });
            missing.forEach((key, index) => this._tiles.set(key, cutTile(strip, columns.length, index, TILE)));
        }
        return keys.map((key) => {
            const tile = this._tiles.get(key)!;
            this._tiles.delete(key);
            this._tiles.set(key, tile);
            return tile;
        });
    }
}

function copySpans(tile: Float32Array, columns: Span, rows: Span, heights: Float32Array, across: number): void {
    const { count } = columns;
    for (let row = 0; row < rows.count; row++) {
        const from = (rows.inTile + row) * TILE + columns.inTile;
        const to = (rows.inWindow + row) * across + columns.inWindow;
        for (let step = 0; step < count; step++) heights[to + step] = tile[from + step];
    }
}

/** A short last step counts as a whole one. */
function spansOf(samples: Float64Array, stride: number): Span[] {
    const spans: Span[] = [];
    const first = Math.ceil(samples[0] / stride);
    for (let inWindow = 0; inWindow < samples.length;) {
        const tile = Math.floor((first + inWindow) / TILE);
        // As an integer, it makes a faster index.
        const inTile = (first + inWindow - tile * TILE) | 0;
        const count = Math.min(TILE - inTile, samples.length - inWindow);
        spans.push({ tile, inTile, inWindow, count });
        inWindow += count;
    }
    return spans;
}

/** Those beyond the lattice repeat its last sample. */
function samplesOf(firstTile: number, tiles: number, stride: number, last: number): Float64Array {
    return new Float64Array(tiles * TILE).map((_, step) => Math.min((firstTile * TILE + step) * stride, last));
}
