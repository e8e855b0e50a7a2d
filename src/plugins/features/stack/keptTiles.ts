// The two ways in which fields keep finished heights, behind one interface.
import type { ExactTile, GeneratedField } from "../../../core/heightfield/generatedField.js";
import {
    EDIT_TILE,
    editsIn,
    forEachInTiles,
    rangeOf,
    rangeOfTile,
    windowOf,
    type SampleRange,
    type TilePlace,
} from "../../../core/heightfield/heightEdits.js";
import type { EditableField } from "../../../core/heightfield/heightField.js";
import type { SampleWindow, Samples } from "../../../core/heightfield/lattice.js";
import { keyOfTile, tileOfKey } from "../../../core/tileKeys.js";

/** The result of composing one tile. The arrays are views of larger ones. */
export interface ComposedTile {
    heights: Float32Array;
    levelled: Uint8Array;
    /** The farthest that the layers have moved a sample. */
    depth: number;
}

export interface KeptTiles<Tile = unknown> {
    readonly bytes: number;
    /** Adds the tiles that have any of these samples. */
    collect(range: SampleRange, tiles: Set<Tile>): void;
    /** Ranges that together hold all of these samples that are not kept. */
    unkeptIn(range: SampleRange): SampleRange[];
    rangeOf(tile: Tile): SampleRange;
    /** Neither array may be changed. */
    readSource(tile: Tile): Float32Array;
    readShown(tile: Tile): Float32Array;
    /** False if its heights are sure to be those of the source and the sculpting alone. */
    mayHaveLayers(tile: Tile): boolean;
    show(tile: Tile, composed: ComposedTile): void;
    clearBeds(samples: Samples, area: SampleWindow): void;
}

export function rangeOfKey(key: number): SampleRange {
    const [tileX, tileZ] = tileOfKey(key);
    const left = tileX * EDIT_TILE;
    const near = tileZ * EDIT_TILE;
    return { left, right: left + EDIT_TILE - 1, near, far: near + EDIT_TILE - 1 };
}

/** Gives the heights of a tile that the lattice's edge cuts short a whole tile's layout, with NaN for the rest. */
export function padTile(heights: Float32Array, across: number): Float32Array {
    if (heights.length === EDIT_TILE ** 2) return heights;
    const tile = new Float32Array(EDIT_TILE ** 2).fill(NaN);
    for (let row = 0; row * across < heights.length; row++)
        tile.set(heights.subarray(row * across, (row + 1) * across), row * EDIT_TILE);
    return tile;
}

/** A field that is in memory whole. Its tiles are those of the sculpting, by key. */
export class GridTiles implements KeptTiles<number> {
    /** The tiles that layers have changed. */
    private readonly _layered = new Map<number, TilePlace & { levelled: Uint8Array }>();

    public constructor(private readonly _field: EditableField) {}

    /** The field keeps four more bytes for each sample of these tiles. */
    public get bytes(): number {
        return 5 * EDIT_TILE ** 2 * this._layered.size;
    }

    public collect({ left, right, near, far }: SampleRange, keys: Set<number>): void {
        for (let tileZ = Math.floor(near / EDIT_TILE); tileZ <= far / EDIT_TILE; tileZ++) {
            for (let tileX = Math.floor(left / EDIT_TILE); tileX <= right / EDIT_TILE; tileX++) keys.add(keyOfTile(tileX, tileZ));
        }
    }

    public unkeptIn(): SampleRange[] {
        return [];
    }

    public rangeOf(key: number): SampleRange {
        return rangeOfKey(key);
    }

    public readSource(key: number): Float32Array {
        const range = this._rangeOnLattice(key);
        return padTile(this._field.readBelow(range), range.right - range.left + 1);
    }

    public readShown(key: number): Float32Array {
        const area = windowOf(this._rangeOnLattice(key));
        return padTile(this._field.readWindow!(area).heights, area.columns.length);
    }

    public mayHaveLayers(key: number): boolean {
        return this._layered.has(key);
    }

    public show(key: number, { heights, levelled, depth }: ComposedTile): void {
        const range = this._rangeOnLattice(key);
        if (depth > 0) this._layered.set(key, { column: range.left, row: range.near, levelled: levelled.slice() });
        else this._layered.delete(key);
        this._field.showTile!(key, range, heights, depth > 0);
    }

    public clearBeds({ smoothing, flow, sediment }: Samples, area: SampleWindow): void {
        for (const values of [smoothing, flow, sediment]) {
            if (!values) continue;
            forEachInTiles(this._layered, area, (at, { levelled }, inTile) => {
                if (levelled[inTile] === 1) values[at] = 0;
            });
        }
    }

    private _rangeOnLattice(key: number): SampleRange {
        const { left, near } = rangeOfKey(key);
        return rangeOfTile({ column: left, row: near }, this._field.lattice);
    }
}

/** Ground that is generated or fetched keeps only the tiles that are exact. */
export class ExactTiles implements KeptTiles<ExactTile> {
    public readonly bytes = 0;

    public constructor(private readonly _field: GeneratedField) {}

    public collect(range: SampleRange, tiles: Set<ExactTile>): void {
        const { minX, maxX, minZ, maxZ } = this._field.exactCells;
        this._field.forEachTileIn(overlapOf(range, { left: minX, right: maxX, near: minZ, far: maxZ }), (tile) =>
            tiles.add(tile),
        );
    }

    public unkeptIn(range: SampleRange): SampleRange[] {
        const tiles = new Set<ExactTile>();
        this.collect(range, tiles);
        let unkept = [range];
        for (const tile of tiles) unkept = unkept.flatMap((part) => without(part, rangeOf(tile.window)));
        return unkept;
    }

    public rangeOf(tile: ExactTile): SampleRange {
        return rangeOf(tile.window);
    }

    public readSource(tile: ExactTile): Float32Array {
        return tile.below ?? tile.heights;
    }

    public readShown(tile: ExactTile): Float32Array {
        return tile.heights;
    }

    public mayHaveLayers(tile: ExactTile): boolean {
        return tile.below !== undefined;
    }

    public show(tile: ExactTile, { heights, depth }: ComposedTile): void {
        const isSculpted = editsIn(this._field.edits, rangeOf(tile.window)).size > 0;
        this._field.showExactTile(tile, heights, depth === 0 && !isSculpted);
    }

    /** It has neither terraces nor traces of erosion. */
    public clearBeds(): void {}
}

function overlapOf(a: SampleRange, b: SampleRange): SampleRange {
    return {
        left: Math.max(a.left, b.left),
        right: Math.min(a.right, b.right),
        near: Math.max(a.near, b.near),
        far: Math.min(a.far, b.far),
    };
}

/** Up to four ranges that hold the cells of one range which another does not. */
function without(range: SampleRange, hole: SampleRange): SampleRange[] {
    const overlap = overlapOf(range, hole);
    if (!hasCells(overlap)) return [range];
    const parts = [
        { ...range, far: overlap.near },
        { ...overlap, left: range.left, right: overlap.left },
        { ...overlap, left: overlap.right, right: range.right },
        { ...range, near: overlap.far },
    ];
    return parts.filter(hasCells);
}

function hasCells({ left, right, near, far }: SampleRange): boolean {
    return right > left && far > near;
}
