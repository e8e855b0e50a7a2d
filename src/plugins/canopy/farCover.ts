// Keeps the tiles of the far cover filled round the camera.
import { planOver, windowRound } from "../../core/heightfield/chunkJobs.js";
import type { EditableField } from "../../core/heightfield/heightField.js";
import { PageGrid } from "../../core/heightfield/pageGrid.js";
import { changeTouches, type GroundChange } from "../../core/groundChange.js";
import type { Point } from "../../core/point.js";
import { Retries, TransientError } from "../../core/retries.js";
import { reachOfChange } from "../../core/scatter/markShares.js";
import { boxOver } from "../../core/scatter/placement.js";
import { TerrainError } from "../../core/terrainError.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import { openPoolAsync, type WorkerPool } from "../../workers/workerPool.js";
import type { CanopyWorker } from "./canopy.worker.js";
import { COVER_TILES, type CanopyTexture } from "./canopyTexture.js";
import type { CoverLayer } from "./coverJob.js";

/** The least width of a texel, and the farthest that the cover reaches from a camera, in metres. */
const FINEST_TEXEL = 12;
const MAX_REACH = 40_000;
/** Tiles from the camera within which all have their place in the texture. */
const REACH_IN_TILES = COVER_TILES / 2 - 0.5;

interface CoverTile {
    column: number;
    row: number;
    grid: PageGrid;
    isWanted: boolean;
}

export class FarCover {
    /** Metres along x and z after which the texture repeats. */
    public readonly period: { x: number; z: number };
    /** Where the middle of the first texel lies. */
    public readonly origin: { x: number; z: number };
    /** Metres from the camera at which it ends. Infinity if it holds the whole terrain. */
    public readonly reach: number;
    private readonly _cellsPerTexel: number;
    private readonly _lifetime = new AbortController();
    private readonly _retries = new Retries<CoverTile>(
        (tile) => this._want(tile),
        (tile) => tile === this._loading,
    );
    private _pool: Promise<WorkerPool<CanopyWorker>> | undefined;
    private _layers: CoverLayer[] = [];
    /** The nearest first. */
    private _tiles: CoverTile[] = [];
    private _loading: CoverTile | undefined;
    private _wantedCount = 0;
    private _firstColumn = NaN;
    private _firstRow = NaN;

    public constructor(
        private readonly _context: TerrainContext,
        private readonly _field: EditableField,
        private readonly _texture: CanopyTexture,
    ) {
        const { originX, originZ, cellX, cellZ, lastColumn, lastRow } = _field.lattice;
        const cell = Math.min(cellX, cellZ);
        const cellsInView = (2 * Math.min(_context.ground.chunks.viewDistance, MAX_REACH)) / cell;
        const cellsAcross = Math.max(lastColumn, lastRow);
        const texelsAcross = 2 * REACH_IN_TILES * _texture.tileTexels;
        const least = Math.max(Math.min(cellsAcross, cellsInView) / texelsAcross, FINEST_TEXEL / cell);
        this._cellsPerTexel = least > 1 ? Math.ceil(least) : 2 ** Math.ceil(Math.log2(least));
        const cellsPerPeriod = COVER_TILES * _texture.tileTexels * this._cellsPerTexel;
        this.period = { x: cellsPerPeriod * cellX, z: cellsPerPeriod * cellZ };
        this.origin = { x: originX, z: originZ };
        const holdsAll = cellsAcross <= texelsAcross * this._cellsPerTexel;
        this.reach = holdsAll ? Infinity : (texelsAcross * this._cellsPerTexel * cell) / 2;
    }

    public get pending(): number {
        return (this._layers.length > 0 ? this._wantedCount : 0) + Number(this._loading !== undefined);
    }

    /** With no layers, it waits for some. */
    public setLayers(layers: CoverLayer[]): void {
        this._layers = layers;
        this.invalidate();
    }

    /** Measures the tiles that a change touches again, or all of them. Each keeps its old texels until then. */
    public invalidate(change?: GroundChange): void {
        const reaches = change?.isOfMarks ? this._layers.map(({ rule }) => reachOfChange(change, rule.marks) + FINEST_TEXEL) : [];
        const reach = Math.max(0, ...reaches);
        for (const tile of this._tiles)
            if (!change || changeTouches(change, boxOver(tile.grid.area).grow(reach))) this._want(tile);
    }

    public update(eye: Readonly<Point>): void {
        const { period, origin } = this;
        const follows = this.reach < Infinity;
        const column = follows ? Math.round(COVER_TILES * ((eye.x - origin.x) / period.x - 0.5)) : 0;
        const row = follows ? Math.round(COVER_TILES * ((eye.z - origin.z) / period.z - 0.5)) : 0;
        if (column !== this._firstColumn || row !== this._firstRow) this._layOut(column, row, eye);
        this._startNext();
    }

    public dispose(): void {
        this._lifetime.abort();
        for (const tile of this._tiles) this._retries.forget(tile);
    }

    private _want(tile: CoverTile): void {
        if (tile.isWanted || !this._tiles.includes(tile)) return;
        tile.isWanted = true;
        this._wantedCount++;
    }

    private _layOut(firstColumn: number, firstRow: number, eye: Readonly<Point>): void {
        this._firstColumn = firstColumn;
        this._firstRow = firstRow;
        const old = this._tiles;
        const isKept = ({ column, row }: CoverTile): boolean =>
            Math.min(column - firstColumn, row - firstRow) >= 0 && Math.max(column - firstColumn, row - firstRow) < COVER_TILES;
        // A new tile takes the place of an old one, whose woods must not show there meanwhile.
        const empty = new Uint16Array(2 * (this._texture.tileTexels + 1) ** 2);
        for (const tile of old) if (!isKept(tile)) this._texture.writeCover(tile.column, tile.row, empty);

        this._tiles = old.filter(isKept);
        for (let index = 0; index < COVER_TILES ** 2; index++) {
            const column = firstColumn + (index % COVER_TILES);
            const row = firstRow + Math.floor(index / COVER_TILES);
            if (!old.some((tile) => tile.column === column && tile.row === row)) this._addTile(column, row);
        }
        const distanceTo = ({ grid }: CoverTile): number =>
            Math.hypot(grid.x(grid.size / 2) - eye.x, grid.z(grid.size / 2) - eye.z);
        this._tiles.sort((a, b) => distanceTo(a) - distanceTo(b));
        this._wantedCount = this._tiles.filter((tile) => tile.isWanted).length;
    }

    private _addTile(column: number, row: number): void {
        const { lattice } = this._field;
        const { tileTexels } = this._texture;
        const cells = tileTexels * this._cellsPerTexel;
        if (Math.min(column, row) < lattice.first) return;
        if (column * cells >= lattice.lastColumn || row * cells >= lattice.lastRow) return;
        const half = this._cellsPerTexel / 2;
        const square = { column: column * cells - half, row: row * cells - half, size: cells + 2 * half };
        this._tiles.push({ column, row, grid: new PageGrid(lattice, square, tileTexels + 1, 0), isWanted: true });
    }

    /** One tile at a time, so that the cover never holds up the ground. */
    private _startNext(): void {
        if (this._loading || this._wantedCount === 0 || this._layers.length === 0 || this._lifetime.signal.aborted) return;
        void this._loadAsync(this._tiles.find((tile) => tile.isWanted)!);
    }

    private async _loadAsync(tile: CoverTile): Promise<void> {
        const { signal } = this._lifetime;
        tile.isWanted = false;
        this._wantedCount--;
        this._loading = tile;
        try {
            const texels = await this._measureAsync(tile.grid);
            this._retries.succeeded(tile);
            if (!signal.aborted && this._tiles.includes(tile)) this._texture.writeCover(tile.column, tile.row, texels);
        } catch (error) {
            if (signal.aborted) return;
            if (error instanceof TransientError) this._retries.failed(tile);
            this._context.onError(TerrainError.From(error, "Far woods could not be measured"));
        } finally {
            this._loading = undefined;
            this._startNext();
        }
    }

    private async _measureAsync(grid: PageGrid): Promise<Uint16Array> {
        const { soils, origin } = this._context;
        const { lattice, square, size: texels } = grid;
        const owner = { signal: this._lifetime.signal, workersUrl: origin.options.workersUrl };
        this._pool ??= openPoolAsync<CanopyWorker>("canopy", owner, 1);
        const pool = await this._pool;
        const window = windowRound(grid, Math.max(this._cellsPerTexel, 1));
        const samples = this._field.readWindow?.(window) ?? { heights: await this._field.readHeightsAsync(window) };
        const plan = planOver({ ...soils.createPlan(false), colorMap: undefined }, grid);
        const texel = grid.cellsPerTexel * Math.min(lattice.cellX, lattice.cellZ);
        // Interpolation spreads the cover by about half a texel, so it keeps that much farther from roads and sites.
        const marks = this._layers.map(({ rule: { marks } }) => {
            const clearance = (marks?.clearance ?? 0) + FINEST_TEXEL / 2;
            return marks && soils.marks?.cutForPlants({ ...marks, clearance }, grid.area, texel);
        });
        const job = { layers: this._layers, marks, plan, lattice, square, texels, window, samples };
        return pool.runAsync((worker) => worker.measureCover(job), { priority: "background" });
    }
}
