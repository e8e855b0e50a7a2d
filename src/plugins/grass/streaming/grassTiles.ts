import { Box } from "../../../core/box.js";
import { changeTouches, type GroundChange } from "../../../core/groundChange.js";
import type { Point } from "../../../core/point.js";
import { Retries, TransientError } from "../../../core/retries.js";
import type { MarkRule } from "../../../core/scatter/markRule.js";
import { reachOfChange } from "../../../core/scatter/markShares.js";
import type { SoilPlan } from "../../../core/soil/soilPlan.js";
import { TerrainError } from "../../../core/terrainError.js";
import { keyOfTile } from "../../../core/tileKeys.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import { JOBS_AT_ONCE, TileBaker } from "../baking/tileBaker.js";
import { cellOf, TOP_HEIGHT, withBorder, type BakedTile } from "../baking/tileLayout.js";
import type { GrassSettings } from "../settings.js";
import { findPage, isGroundNear } from "./drawnGround.js";
import { Tile } from "./tile.js";
import { TileAtlas } from "./tileAtlas.js";
import { TileGrid } from "./tileGrid.js";

/** The tiles are listed again when a camera has moved this many world metres. */
const LISTING_STEP = 2;
/** Tiles are baked this many world metres beyond the range, and dropped at twice that. */
const MARGIN = 6;
const GROWTH_MS = 400;
/** Slope and curvature are measured across this many cells, so an edit changes the soils that far from it. */
const EDIT_REACH = 6;

/** Keeps baked tiles round the cameras, and bakes them again when the ground changes. */
export class GrassTiles {
    public grid: TileGrid;
    public readonly atlas: TileAtlas;
    /** The nearest first. */
    public tiles: Tile[] = [];
    /** Goes up whenever what is to be drawn changes. */
    public revision = 0;
    private readonly _lifetime = new AbortController();
    private readonly _baker: TileBaker;
    private readonly _retries = new Retries<Tile>(
        (tile) => Object.assign(tile, { isStale: true }),
        (tile) => tile.isBaking,
    );
    /** Where the cameras that are near the ground were when the tiles were last listed, and the range then. */
    private _listedFrom: Point[] = [];
    private _listedRange = 0;
    private _plan: SoilPlan | undefined;
    private _variation: number;
    /** The lakes and rivers that the tiles are baked with. */
    private _jobs = 0;
    private _treeRevision = -1;
    private _wasTreeBusy = false;
    private _lastUpdate = 0;

    public constructor(
        private readonly _context: TerrainContext,
        private readonly _grass: {
            readonly settings: GrassSettings;
            readonly soils: readonly string[];
            readonly markRule: MarkRule;
        },
    ) {
        const { ground, shading, node, origin } = _context;
        this.grid = new TileGrid(ground, shading.space.scale);
        this.atlas = new TileAtlas(node.getScene());
        this._baker = new TileBaker(ground, { signal: this._lifetime.signal, workersUrl: origin.options.workersUrl });
        this._variation = shading.settings.variation;
    }

    public get pending(): number {
        let count = 0;
        for (let index = 0; index < this.tiles.length; index++) {
            const tile = this.tiles[index];
            if (tile.isStale || tile.isBaking || tile.growth < 1) count++;
        }
        return count;
    }

    public get bytes(): number {
        return this.atlas.bytes;
    }

    /** Past the deadline it starts no new job, unless no job is running. */
    public update(views: readonly Readonly<Point>[], deadline: number): void {
        const { node, shading } = this._context;
        const { settings, soils } = this._grass;
        this._followScale();
        if (shading.settings.variation !== this._variation) this.invalidate({ kind: "rules", boxes: [] });
        const canGrow = node.isEnabled() && settings.density > 0 && soils.length > 0;
        const range = canGrow ? settings.range : 0;
        if (range !== this._listedRange || this._haveViewsMoved(views)) this._listTiles(views, range);
        this._followPages();
        const now = performance.now();
        this._grow(now - this._lastUpdate);
        this._lastUpdate = now;
        if (this._jobs === 0 || now < deadline) this._startJobs();
    }

    public invalidate(change: GroundChange): void {
        const { ground, shading } = this._context;
        this._plan = undefined;
        this._variation = shading.settings.variation;
        if (change.kind === "shape" || change.kind === "replaced") this._baker.forgetShape();
        if (change.kind === "replaced") this._restart();
        const cell = Math.max(ground.cellSize?.x ?? 1, ground.cellSize?.z ?? 1);
        const reach = EDIT_REACH * cell + reachOfChange(change, this._grass.markRule);
        const box = new Box();
        for (const tile of this.tiles) tile.isStale ||= changeTouches(change, box.copyFrom(tile.box).grow(reach));
        // Sculpting can move the outline of a mesh.
        this._listedRange = -1;
    }

    public dispose(): void {
        this._lifetime.abort();
        this._restart();
        this.atlas.dispose();
    }

    /** Blades keep their size in the world, so a new scale needs a new grid. Turning a terrain changes its scale by rounding. */
    private _followScale(): void {
        const { scale } = this._context.shading.space;
        const old = this.grid.scale;
        const change = Math.abs(scale.x / old.x - 1) + Math.abs(scale.y / old.y - 1) + Math.abs(scale.z / old.z - 1);
        if (change > 1e-4 && scale.x * scale.y * scale.z > 0) this._restart();
    }

    private _restart(): void {
        const { ground, shading } = this._context;
        for (const tile of this.tiles) this._drop(tile);
        this.tiles = [];
        this.grid = new TileGrid(ground, shading.space.scale);
        this._listedRange = -1;
    }

    private _isNearGround(view: Readonly<Point>): boolean {
        const { range } = this._grass.settings;
        return isGroundNear(this._context.renderer.tree.roots, view, range + MARGIN, this.grid.scale);
    }

    private _haveViewsMoved(views: readonly Readonly<Point>[]): boolean {
        const { scale } = this.grid;
        let count = 0;
        for (let index = 0; index < views.length; index++) {
            const view = views[index];
            if (!this._isNearGround(view)) continue;
            const old = this._listedFrom[count++];
            if (!old || Math.abs(view.x - old.x) * scale.x + Math.abs(view.z - old.z) * scale.z > LISTING_STEP) return true;
        }
        return count !== this._listedFrom.length;
    }

    private _listTiles(views: readonly Readonly<Point>[], range: number): void {
        this._listedFrom = views.filter((view) => this._isNearGround(view)).map(({ x, y, z }) => ({ x, y, z }));
        this._listedRange = range;
        const kept = new Map<number, Tile>();
        for (const tile of this.tiles) {
            tile.distance = this._distanceTo(tile.column, tile.row);
            if (range > 0 && tile.distance <= range + 2 * MARGIN) kept.set(keyOfTile(tile.column, tile.row), tile);
            else this._drop(tile);
        }
        if (range > 0) for (const view of this._listedFrom) this._addTilesRound(view, range + MARGIN, kept);
        this.tiles = [...kept.values()].sort((a, b) => a.distance - b.distance);
    }

    private _addTilesRound({ x, z }: Point, metres: number, tiles: Map<number, Tile>): void {
        const { grid } = this;
        const { area } = this._context.ground;
        const reachX = metres / grid.scale.x;
        const reachZ = metres / grid.scale.z;
        const left = grid.columnAt(Math.max(x - reachX, area?.x ?? -Infinity));
        const near = grid.rowAt(Math.max(z - reachZ, area?.z ?? -Infinity));
        const endX = Math.min(x + reachX, area ? area.x + area.width : Infinity);
        const endZ = Math.min(z + reachZ, area ? area.z + area.depth : Infinity);
        for (let row = near; grid.originZ + row * grid.depth < endZ; row++) {
            for (let column = left; grid.originX + column * grid.width < endX; column++) {
                const distance = this._distanceTo(column, row);
                if (distance > metres || tiles.has(keyOfTile(column, row))) continue;
                tiles.set(keyOfTile(column, row), Object.assign(new Tile(column, row, grid.areaOf(column, row)), { distance }));
            }
        }
    }

    private _distanceTo(column: number, row: number): number {
        let least = Infinity;
        for (const view of this._listedFrom) least = Math.min(least, this.grid.distanceTo(column, row, view));
        return least;
    }

    private _drop(tile: Tile): void {
        tile.isDropped = true;
        this._retries.forget(tile);
        if (tile.baked) this._show(tile, undefined);
    }

    /** The open sky is known only from the ground's pages, which get finer as they load and are baked again after an edit. */
    private _followPages(): void {
        const { tree } = this._context.renderer;
        const mayHaveChanged = this._wasTreeBusy || tree.revision !== this._treeRevision;
        this._wasTreeBusy = tree.pending > 0;
        this._treeRevision = tree.revision;
        if (!mayHaveChanged || !this._context.ground.heights) return;
        for (let index = 0; index < this.tiles.length; index++) {
            const tile = this.tiles[index];
            if ((tile.baked || tile.isBaking) && this._pageUnder(tile) !== tile.page) tile.isStale = true;
        }
    }

    private _pageUnder({ area }: Tile): Tile["page"] {
        return findPage(this._context.renderer.tree.roots, area.x + area.width / 2, area.z + area.depth / 2);
    }

    private _grow(milliseconds: number): void {
        for (let index = 0; index < this.tiles.length; index++) {
            const tile = this.tiles[index];
            if (tile.growth === 1) continue;
            tile.growth = Math.min(tile.growth + milliseconds / GROWTH_MS, 1);
            this.revision++;
        }
    }

    private _startJobs(): void {
        for (let index = 0; index < this.tiles.length && this._jobs < JOBS_AT_ONCE; index++) {
            const tile = this.tiles[index];
            if (tile.isStale && !tile.isBaking) void this._bakeAsync(tile);
        }
    }

    /** If the ground changes meanwhile, the result is still shown, since it is newer than the last. The tile is then baked again. */
    private async _bakeAsync(tile: Tile): Promise<void> {
        const { soils, onError } = this._context;
        const isGrassy = soils.names.map((name) => this._grass.soils.includes(name));
        this._plan ??= soils.createPlan(false);
        this._jobs++;
        tile.isStale = false;
        tile.isBaking = true;
        tile.page = this._pageUnder(tile);
        try {
            const { markRule } = this._grass;
            const marks = soils.marks?.cutForPlants(markRule, withBorder(tile.area), cellOf(tile.area));
            const request = { area: tile.area, isGrassy, heightScale: this.grid.scale.y, markRule, marks };
            const baked = await this._baker.bakeAsync(request, this._plan, tile.page);
            if (tile.isDropped) return;
            this._retries.succeeded(tile);
            if (baked && !tile.hasBeenBaked && tile.distance < this._listedRange) tile.growth = 0;
            tile.hasBeenBaked = true;
            this._show(tile, baked);
        } catch (error) {
            if (tile.isDropped) return;
            if (error instanceof TransientError) this._retries.failed(tile);
            onError(error instanceof TransientError ? error : TerrainError.From(error, "Grass could not be grown"));
        } finally {
            tile.isBaking = false;
            this._jobs--;
            this._startJobs();
        }
    }

    private _show(tile: Tile, baked: BakedTile | undefined): void {
        if (tile.slot >= 0) this.atlas.remove(tile.slot);
        tile.slot = baked ? this.atlas.add(baked.pixels) : -1;
        tile.baked = tile.slot >= 0 ? baked : undefined;
        this.revision++;
        if (!baked) return;
        tile.box.minY = baked.baseHeight;
        tile.box.maxY = baked.baseHeight + TOP_HEIGHT * baked.heightStep;
    }
}
