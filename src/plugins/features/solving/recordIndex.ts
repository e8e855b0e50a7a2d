import type { Extent, Footprint } from "../../../core/box.js";
import { EDIT_TILE, rangeOver } from "../../../core/heightfield/heightEdits.js";
import type { Lattice } from "../../../core/heightfield/lattice.js";
import type { HeightLayer, StackedLayers } from "../../../core/heightfield/layers/heightLayer.js";
import { TerrainError } from "../../../core/terrainError.js";
import { keyOfTile, tileOfKey } from "../../../core/tileKeys.js";
import { PieceIndex } from "../model/pieceIndex.js";
import { isWater, type FeatureRecord } from "./featureRecord.js";

/** A limit on the pieces of all features and the tiles that they have read, together. A kilometre of road has about 100. */
const MAX_SIZE = 1_000_000;

/** One box of one feature. */
interface Part {
    readonly box: Footprint;
    readonly id: string;
    /** Its index among the feature's boxes. */
    readonly order: number;
}

/** Finds the features that have a box at a place. */
class BoxIndex {
    private readonly _index = new PieceIndex<Part>();
    private readonly _parts = new Map<string, Part[]>();

    public set(id: string, boxes: readonly Footprint[]): void {
        for (const part of this._parts.get(id) ?? []) this._index.delete(part);
        const parts = boxes.map((box, order) => ({ box, id, order }));
        for (const part of parts) this._index.add(part);
        if (parts.length > 0) this._parts.set(id, parts);
        else this._parts.delete(id);
    }

    public within(box: Footprint): Part[] {
        return this._index.within(box);
    }
}

/** Finds the features whose solvers have read a place. */
class ReaderIndex {
    private readonly _readers = new Map<number, Set<string>>();

    public replace(id: string, before: readonly number[] = [], after: readonly number[] = []): void {
        if (before === after) return;
        const kept = new Set(after);
        for (const key of before) {
            const readers = this._readers.get(key);
            if (!kept.has(key) && readers?.delete(id) && readers.size === 0) this._readers.delete(key);
        }
        for (const key of after) this._readers.set(key, (this._readers.get(key) ?? new Set<string>()).add(id));
    }

    public under(boxes: readonly Extent[], lattice: Lattice): Set<string> {
        const found = new Set<string>();
        if (this._readers.size === 0) return found;
        for (const box of boxes) {
            for (const key of this._keysUnder(box, lattice)) for (const id of this._readers.get(key) ?? []) found.add(id);
        }
        return found;
    }

    private _keysUnder(box: Extent, lattice: Lattice): number[] {
        const range = rangeOver(lattice, box);
        if (!range) return [];
        const [left, right, near, far] = [range.left, range.right, range.near, range.far].map((at) => Math.floor(at / EDIT_TILE));
        if ((right - left + 1) * (far - near + 1) > this._readers.size) {
            return [...this._readers.keys()].filter((key) => {
                const [x, z] = tileOfKey(key);
                return x >= left && x <= right && z >= near && z <= far;
            });
        }
        const keys: number[] = [];
        for (let z = near; z <= far; z++) for (let x = left; x <= right; x++) keys.push(keyOfTile(x, z));
        return keys;
    }
}

/** The records of the shown features, by id and by place. No search here looks at features that lie elsewhere. */
export class RecordIndex {
    private readonly _records = new Map<string, FeatureRecord>();
    private readonly _surroundings = new BoxIndex();
    private readonly _layers = new BoxIndex();
    private readonly _readers = new ReaderIndex();
    private readonly _shoreReaders = new ReaderIndex();
    private _size = 0;

    public constructor(public readonly lattice: Lattice | undefined) {}

    public get all(): Iterable<FeatureRecord> {
        return this._records.values();
    }

    public get(id: string): FeatureRecord | undefined {
        return this._records.get(id);
    }

    public set(id: string, record: FeatureRecord | undefined): void {
        const old = this._records.get(id);
        if (record) this._records.set(id, record);
        else this._records.delete(id);
        this._size += sizeOf(record, this.lattice) - sizeOf(old, this.lattice);
        if (old?.surroundings !== record?.surroundings) this._surroundings.set(id, record?.surroundings ?? []);
        if (old?.pieces !== record?.pieces) this._layers.set(id, record?.pieces.layers.map(({ box }) => box) ?? []);
        this._readers.replace(id, old?.reads.keys, record?.reads.keys);
        this._shoreReaders.replace(id, old?.shoreReads.keys, record?.shoreReads.keys);
    }

    public checkSize(): void {
        if (!(this._size <= MAX_SIZE))
            throw new TerrainError("A terrain's features can cover no more ground than about 10,000 km of road.");
    }

    /** The other features whose surroundings touch this one's, in the order of the list. That follows from the specs alone. */
    public near({ id, surroundings }: FeatureRecord): FeatureRecord[] {
        return this._touching([this._surroundings], surroundings, id);
    }

    /** The same, with those whose layers reach into its surroundings. */
    public reachingInto({ id, surroundings }: FeatureRecord): FeatureRecord[] {
        return this._touching([this._surroundings, this._layers], surroundings, id);
    }

    /** The reverse of `reachingInto`. */
    public reachedBy({ id, surroundings, pieces }: FeatureRecord): FeatureRecord[] {
        return this._touching([this._surroundings], [...surroundings, ...pieces.layers.map(({ box }) => box)], id);
    }

    /** The features whose solvers have read any ground under these boxes. */
    public readersUnder(boxes: readonly Extent[]): FeatureRecord[] {
        return this._recordsOf(this._readers.under(boxes, this.lattice!));
    }

    /** The same for the shores of lakes. */
    public shoreReadersUnder(boxes: readonly Extent[]): FeatureRecord[] {
        return this._recordsOf(this._shoreReaders.under(boxes, this.lattice!));
    }

    /** The layers that touch a tile, of the features that pass a test. */
    public layersInTile(key: number, isWanted: (record: FeatureRecord) => boolean): StackedLayers {
        const found = this._layers
            .within(boxOfTile(key, this.lattice!))
            .map(({ id, order }) => ({ record: this._records.get(id)!, order }))
            .filter(({ record }) => isWanted(record))
            .sort((a, b) => a.record.place - b.record.place || a.order - b.order);
        const underSculpting: HeightLayer[] = [];
        const overSculpting: HeightLayer[] = [];
        for (const { record, order } of found)
            (record.place < 0 ? underSculpting : overSculpting).push(record.pieces.layers[order]);
        return { underSculpting, overSculpting };
    }

    private _touching(indices: readonly BoxIndex[], boxes: readonly Footprint[], exceptId: string): FeatureRecord[] {
        const ids = new Set<string>();
        for (const index of indices) for (const box of boxes) for (const part of index.within(box)) ids.add(part.id);
        ids.delete(exceptId);
        return this._recordsOf(ids).sort((a, b) => a.place - b.place);
    }

    private _recordsOf(ids: Iterable<string>): FeatureRecord[] {
        return [...ids].map((id) => this._records.get(id)!);
    }
}

function sizeOf(record: FeatureRecord | undefined, lattice: Lattice | undefined): number {
    if (!record) return 0;
    const { surroundings, pieces, reads, shoreReads, shoreMarks } = record;
    let size = surroundings.length + pieces.layers.length + pieces.marks.length + reads.keys.length + shoreReads.keys.length;
    // Water is listed in every tile under its box, however few numbers a save needs to describe it.
    if (isWater(record)) for (const { box } of [...pieces.marks, ...shoreMarks]) size += countTiles(box, lattice!);
    return size;
}

function countTiles({ minX, maxX, minZ, maxZ }: Footprint, { cellX, cellZ }: Lattice): number {
    return Math.ceil((maxX - minX) / (EDIT_TILE * cellX)) * Math.ceil((maxZ - minZ) / (EDIT_TILE * cellZ));
}

/** The box of a tile's samples. */
function boxOfTile(key: number, { originX, originZ, cellX, cellZ }: Lattice): Footprint {
    const [column, row] = tileOfKey(key).map((tile) => tile * EDIT_TILE);
    return {
        minX: originX + column * cellX,
        maxX: originX + (column + EDIT_TILE - 1) * cellX,
        minZ: originZ + row * cellZ,
        maxZ: originZ + (row + EDIT_TILE - 1) * cellZ,
    };
}
