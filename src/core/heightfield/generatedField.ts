import type { Hold } from "../exactSurface.js";
import { TerrainError } from "../terrainError.js";
import { Box } from "../tree/box.js";
import type { HeightField } from "./heightField.js";
import { measureRanges, readRange, type HeightRanges } from "./heightRanges.js";
import { windowOver, type Lattice, type SampleWindow } from "./lattice.js";

const TILE_LEVEL = 6;
const TILE_CELLS = 1 << TILE_LEVEL;
/** A hold covers this many cells more than its radius, and is laid out again when it has moved that far. */
const SLACK_CELLS = 16;
/** A hold of this radius takes 280 MB. */
const MAX_RADIUS_CELLS = 4096;
/** Tiles asked of the workers at once, so that a wide hold does not stall the picture. */
const TILES_AT_ONCE = 4;
const KEY_SPAN = 2 ** 26;

interface Tile {
    key: number;
    window: SampleWindow;
    heights?: Float32Array;
    ranges?: HeightRanges;
    holders: number;
    done: Promise<void>;
    finish(error?: TerrainError): void;
}

export type GenerateAsync = (samples: SampleWindow) => Promise<Float32Array>;

/** Generated ground. Only the tiles that something holds are exact, and in memory. */
export class GeneratedField implements HeightField {
    private readonly _tiles = new Map<number, Tile>();
    private readonly _waiting = new Set<Tile>();
    /** The waiting tiles of each hold, the nearest last. Holds take turns, so that a wide one starves no other. */
    private readonly _queues: Tile[][] = [];
    private _exactCells: Box | undefined;
    private _generating = 0;

    public constructor(
        public readonly lattice: Lattice,
        public readonly readHeightsAsync: GenerateAsync,
        private readonly _onError: (error: TerrainError) => void,
    ) {}

    /** A world that is no larger than the limit can be held whole. */
    public get maxHoldRadius(): number {
        return this.lattice.lastColumn > 2 * MAX_RADIUS_CELLS ? MAX_RADIUS_CELLS * this.lattice.cellX : Infinity;
    }

    public get exactCells(): Box {
        if (this._exactCells) return this._exactCells;
        const box = (this._exactCells = new Box());
        for (const { window: area, ranges } of this._tiles.values()) {
            const [least, greatest] = ranges?.at(-1)!.ranges ?? [];
            if (ranges)
                box.include(new Box(area.columns[0], least, area.rows[0], area.columns.at(-1), greatest, area.rows.at(-1)));
        }
        return box;
    }

    /** Blocks larger than a tile have no range of their own, and a tile that is not exact has an empty one. */
    public readRange(level: number, column: number, row: number, range: Float64Array): void {
        const tileX = Math.floor(column / TILE_CELLS);
        const tileZ = Math.floor(row / TILE_CELLS);
        const ranges = level > TILE_LEVEL ? undefined : this._tiles.get(tileZ * KEY_SPAN + tileX)?.ranges;
        if (ranges) return readRange(ranges, level, column - tileX * TILE_CELLS, row - tileZ * TILE_CELLS, range);
        range[1] = level > TILE_LEVEL ? Infinity : -Infinity;
        range[0] = -range[1];
    }

    public readCell(column: number, row: number, corners: Float64Array): boolean {
        const tileX = Math.floor(column / TILE_CELLS);
        const tileZ = Math.floor(row / TILE_CELLS);
        const tile = this._tiles.get(tileZ * KEY_SPAN + tileX);
        if (!tile?.heights) return false;
        const across = tile.window.columns.length;
        const at = (row - tileZ * TILE_CELLS) * across + column - tileX * TILE_CELLS;
        corners[0] = tile.heights[at];
        corners[1] = tile.heights[at + 1];
        corners[2] = tile.heights[at + across];
        corners[3] = tile.heights[at + across + 1];
        return true;
    }

    public hold(): Hold {
        const slack = SLACK_CELLS * this.lattice.cellX;
        let tiles: Tile[] = [];
        let ready = Promise.resolve();
        let isReady = true;
        let wake = (): void => {};
        const laidOut = { x: NaN, z: NaN, radius: NaN };
        const take = (wanted: Tile[]): void => {
            for (const tile of tiles) this._release(tile);
            tiles = wanted;
            isReady = false;
            wake();
            const all = Promise.all(wanted.map((tile) => tile.done));
            const replaced = new Promise<void>((resolve) => (wake = resolve));
            // A hold that moves on waits for its new place.
            ready = Promise.race([all, replaced]).then(() => (tiles === wanted ? undefined : ready));
            const markReady = (): void => void (isReady ||= tiles === wanted);
            all.then(markReady, markReady);
            ready.catch(() => {});
        };
        return {
            moveTo: (x, z, radius) => {
                const moved = Math.abs(x - laidOut.x) + Math.abs(z - laidOut.z) + Math.abs(radius - laidOut.radius);
                if (moved <= slack || !Number.isFinite(x + z)) return;
                take(this._acquireAround(x, z, radius, slack));
                Object.assign(laidOut, { x, z, radius });
            },
            whenReadyAsync: () => ready,
            get isReady() {
                return isReady;
            },
            release: () => take([]),
        };
    }

    public dispose(): void {
        for (const tile of this._tiles.values()) tile.finish();
        this._tiles.clear();
        this._waiting.clear();
    }

    private _acquireAround(x: number, z: number, radius: number, slack: number): Tile[] {
        const { originX, originZ, cellX, first, lastColumn, lastRow } = this.lattice;
        const side = TILE_CELLS * cellX;
        const [centreX, centreZ, reach] = [
            (x - originX) / side,
            (z - originZ) / side,
            (Math.min(radius, 1.05 * this.maxHoldRadius) + slack) / side,
        ];
        const span = (centre: number, last: number): number[] => [
            Math.max(Math.floor(centre - reach), first, -KEY_SPAN / 2),
            Math.min(Math.floor(centre + reach), Math.ceil(last / TILE_CELLS) - 1, KEY_SPAN / 2 - 1),
        ];
        const [[left, right], [near, far]] = [span(centreX, lastColumn), span(centreZ, lastRow)];
        const found: { tileX: number; tileZ: number; distance: number }[] = [];
        for (let tileZ = near; tileZ <= far; tileZ++) {
            for (let tileX = left; tileX <= right; tileX++) {
                const distance = Math.hypot(
                    Math.max(tileX - centreX, 0, centreX - tileX - 1),
                    Math.max(tileZ - centreZ, 0, centreZ - tileZ - 1),
                );
                if (distance <= reach) found.push({ tileX, tileZ, distance });
            }
        }
        const tiles = found.sort((a, b) => a.distance - b.distance).map(({ tileX, tileZ }) => this._acquire(tileX, tileZ));
        this._queues.unshift(tiles.filter((tile) => this._waiting.has(tile)).reverse());
        this._generateWaiting();
        return tiles;
    }

    private _acquire(tileX: number, tileZ: number): Tile {
        const key = tileZ * KEY_SPAN + tileX;
        let tile = this._tiles.get(key);
        if (!tile) {
            let finish!: Tile["finish"];
            const done = new Promise<void>((resolve, reject) => (finish = (error) => (error ? reject(error) : resolve())));
            const square = { column: tileX * TILE_CELLS, row: tileZ * TILE_CELLS, size: TILE_CELLS };
            tile = { key, window: windowOver(this.lattice, square, 1, 0), holders: 0, done, finish };
            this._tiles.set(key, tile);
            this._waiting.add(tile);
        }
        tile.holders++;
        return tile;
    }

    private _release(tile: Tile): void {
        if (--tile.holders > 0) return;
        this._tiles.delete(tile.key);
        this._exactCells = undefined;
        this._waiting.delete(tile);
    }

    private _generateWaiting(): void {
        while (this._generating < TILES_AT_ONCE && this._queues.length > 0) {
            const queue = this._queues.shift()!;
            const tile = queue.pop();
            if (queue.length > 0) this._queues.push(queue);
            if (!tile || !this._waiting.delete(tile)) continue;
            this._generating++;
            void this.readHeightsAsync(tile.window)
                .then((heights) => {
                    tile.heights = heights;
                    tile.ranges = measureRanges(heights, tile.window.columns.length, tile.window.rows.length);
                    this._exactCells = undefined;
                    tile.finish();
                })
                .catch((thrown: unknown) => {
                    const error = TerrainError.From(thrown, "Exact ground could not be generated");
                    tile.finish(error);
                    if (this._tiles.has(tile.key)) this._onError(error);
                })
                .finally(() => {
                    this._generating--;
                    this._generateWaiting();
                });
        }
    }
}
