import { boxesTouch } from "../../../core/box.js";
import type { Point } from "../../../core/point.js";
import { TerrainError } from "../../../core/terrainError.js";
import type { ChunkData } from "../../../core/tree/chunkData.js";
import type { GroundBox } from "../../../terrain/groundChangeNotifier.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import { bakeWindowAsync, type WaterLevels } from "./bakeWindow.js";
import { boundsOf, WINDOW_REACH, WINDOW_RIM, WINDOW_SIZE, type FieldLayout, type FieldWindow } from "./fieldLayout.js";
import { rasterizeChunksAsync } from "./rasterizeChunks.js";
import { readSamplesAsync } from "./readSamples.js";

/** A window is read again once the camera is this many texels from its middle, which is well before its slack runs out. */
const DRIFT = 20;
/** A new chunk that is narrower than this many texels adds no detail that a window could hold. */
const LEAST_CHUNK_TEXELS = 24;
const SLACK = WINDOW_SIZE / 2 - WINDOW_REACH - WINDOW_RIM;

interface Slot {
    readonly stride: number;
    /** Undefined until its first bake. */
    window: FieldWindow | undefined;
    /** The ground under the window. Undefined if it has changed since it was read. */
    heights: Float32Array | undefined;
    isStale: boolean;
    /** The chunks that the heights came from, on ground that has no grid of heights. */
    chunks: ChunkData[];
}

/** The water's depth, level and distance from the shore round one camera. It bakes one window at a time, the coarsest first. */
export class WaterField {
    /** Where the camera is, in the finest texels. */
    public column = 0.5;
    public row = 0.5;
    /** This window and all coarser ones cover their reach round the camera. It is the count of windows if there is none. */
    public finestWindow: number;
    /** The windows that wait for a bake, or are being baked. */
    public pending = 0;
    private readonly _slots: Slot[];
    private _isDisposed = false;
    private _lastBaked = Infinity;
    private _treeRevision = -1;
    /** Counts the changes to the ground, so that a bake can tell whether its heights may be kept. */
    private _groundChanges = 0;
    /** The ground that the bake under way covers, and whether something there has changed since it began. */
    private _baking: { bounds: GroundBox; isOutdated: boolean } | undefined;

    public constructor(
        private readonly _context: TerrainContext,
        public readonly layout: FieldLayout,
        private readonly _water: WaterLevels,
        private readonly _onBaked: (index: number, texels: Uint16Array) => void,
    ) {
        this.finestWindow = layout.windowCount;
        this._slots = Array.from({ length: layout.windowCount }, (_, index) => ({
            stride: 2 ** index,
            window: undefined,
            heights: undefined,
            isStale: true,
            chunks: [],
        }));
    }

    /** `view` is the camera, in the terrain's space. */
    public follow(view: Readonly<Point>): void {
        this.column = (view.x - this.layout.originX) / this.layout.texelX;
        this.row = (view.z - this.layout.originZ) / this.layout.texelZ;
        if (!this._context.ground.heights) this._followChunks();
        this._advance();
    }

    /** Bakes again what touches a box of the terrain's space, or everything. */
    public invalidate(hasGroundChanged: boolean, box?: GroundBox): void {
        if (hasGroundChanged) this._groundChanges++;
        if (this._baking && (!box || boxesTouch(box, this._baking.bounds))) this._baking.isOutdated = true;
        for (const slot of this._slots) {
            if (!slot.window || (box && !boxesTouch(box, boundsOf(this.layout, slot.window)))) continue;
            slot.isStale = true;
            if (hasGroundChanged) slot.heights = undefined;
        }
    }

    public dispose(): void {
        this._isDisposed = true;
    }

    private _advance(): void {
        const slots = this._slots;
        let next = -1;
        this.pending = this._baking ? 1 : 0;
        this.finestWindow = slots.length;
        for (let index = slots.length - 1; index >= 0; index--) {
            const slot = slots[index];
            const drift = this._driftOf(slot);
            if (drift <= SLACK && this.finestWindow === index + 1) this.finestWindow = index;
            if (!slot.isStale && drift <= DRIFT) continue;
            this.pending++;
            // Windows take turns, or a brush or a tide would keep the coarsest one busy for ever.
            if (next < 0 || (next >= this._lastBaked && index < this._lastBaked)) next = index;
        }
        if (this.pending === 0) this._lastBaked = slots.length;
        if (next >= 0 && !this._baking) void this._bakeAsync(next);
    }

    private _coversAll(slot: Slot): boolean {
        return this.layout.span !== undefined && slot === this._slots.at(-1);
    }

    /** How far the camera is from a window's middle, in its texels. */
    private _driftOf(slot: Slot): number {
        const { window, stride } = slot;
        if (!window) return Infinity;
        if (this._coversAll(slot)) return 0;
        const across = this.column / stride - window.column - WINDOW_SIZE / 2;
        const along = this.row / stride - window.row - WINDOW_SIZE / 2;
        return Math.max(Math.abs(across), Math.abs(along));
    }

    private _placeWindow(slot: Slot): FieldWindow {
        const { stride } = slot;
        if (this._driftOf(slot) <= DRIFT) return slot.window!;
        if (this._coversAll(slot)) return { stride, column: -WINDOW_RIM, row: -WINDOW_RIM };
        const column = Math.round(this.column / stride) - WINDOW_SIZE / 2;
        const row = Math.round(this.row / stride) - WINDOW_SIZE / 2;
        return { stride, column, row };
    }

    private async _bakeAsync(index: number): Promise<void> {
        const slot = this._slots[index];
        const window = this._placeWindow(slot);
        const baking = { bounds: boundsOf(this.layout, window), isOutdated: false };
        const groundChanges = this._groundChanges;
        this._baking = baking;
        this._lastBaked = index;
        const kept = window === slot.window ? slot.heights : undefined;
        const heights = kept ?? (await this._readHeightsAsync(slot, window));
        try {
            const texels = await bakeWindowAsync(heights, this.layout, window, this._water);
            if (!this._isDisposed) this._onBaked(index, texels);
        } catch (error) {
            this._report(error);
        }
        slot.window = window;
        slot.heights = groundChanges === this._groundChanges ? heights : undefined;
        slot.isStale = baking.isOutdated;
        this._baking = undefined;
        if (!this._isDisposed) this._advance();
    }

    /** Ground that cannot be read counts as deep water, until the window next moves. */
    private async _readHeightsAsync(slot: Slot, window: FieldWindow): Promise<Float32Array> {
        const { heights } = this._context.ground;
        if (!heights) {
            slot.chunks = this._chunksUnder(window);
            return rasterizeChunksAsync(slot.chunks, this.layout, window);
        }
        try {
            return await readSamplesAsync(heights, this.layout, window);
        } catch (error) {
            this._report(error);
            return new Float32Array(WINDOW_SIZE ** 2).fill(NaN);
        }
    }

    private _report(error: unknown): void {
        if (!this._isDisposed) this._context.onError(TerrainError.From(error, "The water's shore could not be found"));
    }

    private _chunksUnder(window: FieldWindow): ChunkData[] {
        const bounds = boundsOf(this.layout, window);
        const chosen = this._context.renderer.tree.selection.chosen.toArray();
        return chosen.flatMap(({ chunk }) => (chunk && boxesTouch(chunk.data.bounds, bounds) ? [chunk.data] : []));
    }

    /** Once streaming pauses, reads again each window in which a chunk that may hold a shore has been replaced. */
    private _followChunks(): void {
        const { tree } = this._context.renderer;
        if (tree.revision === this._treeRevision || !tree.isSettled || this._baking) return;
        this._treeRevision = tree.revision;
        const { seaLevel, bodies } = this._water;
        const mayHoldShore = ({ bounds }: ChunkData): boolean =>
            (bounds.minY <= seaLevel && bounds.maxY >= seaLevel) || bodies.touching(bounds).length > 0;
        for (const slot of this._slots) {
            if (!slot.window) continue;
            const known = new Set(slot.chunks);
            const leastWidth = LEAST_CHUNK_TEXELS * slot.stride * this.layout.texelX;
            const matters = (chunk: ChunkData): boolean =>
                chunk.bounds.maxX - chunk.bounds.minX >= leastWidth && mayHoldShore(chunk);
            const isNew = (chunk: ChunkData): boolean => !known.has(chunk) && (known.size === 0 || matters(chunk));
            if (!this._chunksUnder(slot.window).some(isNew)) continue;
            slot.isStale = true;
            slot.heights = undefined;
        }
    }
}
