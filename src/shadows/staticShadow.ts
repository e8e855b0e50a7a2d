import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { HeightField } from "../core/heightfield/heightField.js";
import type { SampleWindow } from "../core/heightfield/lattice.js";
import type { Sun } from "../core/light/sweep.js";
import { placeLevel, sizeOfLevel, sweepStrides, tilesOf, type SweepLevel, type SweepTile } from "../core/light/sweepLevels.js";
import { TerrainError } from "../core/terrainError.js";
import { changeTouches, type GroundChange } from "../core/groundChange.js";
import { Box } from "../core/box.js";
import { Retries, TransientError } from "../core/retries.js";
import type { ChunkData } from "../core/tree/chunkData.js";
import type { Point } from "../core/point.js";
import type { TerrainSpace } from "../scene/terrainSpace.js";
import { moved } from "../workers/messages.js";
import type { SweepTiles, SweepWorker } from "../workers/sweep.worker.js";
import { openPoolAsync, type WorkerPool } from "../workers/workerPool.js";
import type { BakedShadow } from "../material/bakedShadow.js";
import { SweepTexture } from "./sweepTexture.js";

/** The sun must turn, or grow, by this many radians before the shadow is baked again. */
const LEAST_TURN = 2e-4;
const TILES_AT_ONCE = 4;

/** A heightfield's shadow on itself and on all above it. It is swept again, in a worker, when the sun turns or the camera travels. */
export class StaticShadow implements BakedShadow {
    public readonly kind = "sweep";
    private readonly _texture: SweepTexture;
    private readonly _lifetime = new AbortController();
    private readonly _pool: Promise<WorkerPool<SweepWorker>>;
    private readonly _strides: number[];
    private readonly _toSun = new Vector3();
    /** In the terrain's space. */
    private readonly _sun: Sun = { x: 0.5, y: 0.5, z: 0.5, size: 0.5 };
    private readonly _levels: SweepLevel[] = [];
    /** What the last bake was asked for; undefined if it must be done again regardless. */
    private _lastRequest: { sun: Sun; levels: SweepLevel[] } | undefined;
    private _isBaking = false;
    /** The heights of the last bake, kept for the next. */
    private _tiles: SweepTiles = {};
    /** Where those heights are out of date. */
    private readonly _edited: GroundChange[] = [];
    /** Those that a bake has taken on. They stay until one succeeds. */
    private _unbaked: GroundChange[] = [];
    private readonly _retries = new Retries<this>(
        () => {
            this._lastRequest = undefined;
        },
        () => this._isBaking,
    );

    public constructor(
        private readonly _field: HeightField,
        viewDistance: number,
        private readonly _space: TerrainSpace,
        scene: Scene,
        private readonly _onError: (error: TerrainError) => void,
        workersUrl?: string | URL,
    ) {
        this._strides = sweepStrides(_field.lattice, viewDistance);
        const largest = sizeOfLevel(_field.lattice, { stride: this._strides.at(-1)!, tileX: 0, tileZ: 0 });
        this._texture = new SweepTexture(largest, this._strides.length, _space, scene);
        this._pool = openPoolAsync("sweep", { signal: this._lifetime.signal, workersUrl }, 1);
        this._pool.catch(() => {});
    }

    public get isSettled(): boolean {
        return !this._isBaking && this._edited.length === 0 && this._texture.isSettled;
    }

    public get bytes(): number {
        return this._texture.bytes;
    }

    public update(direction: Vector3, sunSize: number, eye: Point | undefined, deadline: number): void {
        this._texture.isShown = this._space.isEnabled;
        this._texture.update(deadline);
        if (this._isBaking || this._texture.isUploading || !(direction.lengthSquared() > 0)) return;
        const hasMoved = this._placeLevels(eye);
        const hasTurned = this._placeSun(direction, sunSize);
        if (!hasMoved && !hasTurned && this._edited.length === 0) return this._texture.shrink();
        // The first bake is of the coarsest level alone, so that shadows show soon.
        this._lastRequest = { sun: { ...this._sun }, levels: this._levels.slice(0, this._texture.isEmpty ? 1 : undefined) };
        void this._bakeAsync(this._lastRequest.sun, this._lastRequest.levels);
    }

    public takesTwoReads(chunk: ChunkData): boolean {
        return this._texture.takesTwoReads(chunk.bounds);
    }

    public bind(effect: Effect, chunk?: ChunkData): void {
        this._texture.bind(effect, chunk?.bounds);
    }

    public invalidate(change: GroundChange): void {
        if (change.kind === "shape" || change.kind === "replaced") this._edited.push(change);
    }

    public restore(): void {
        this._texture.restore();
        this._lastRequest = undefined;
    }

    public dispose(): void {
        this._lifetime.abort();
        this._retries.forget(this);
        this._texture.dispose();
    }

    /** Returns whether the levels differ from those last baked. */
    private _placeLevels(eye: Point | undefined): boolean {
        const levels = this._levels;
        let hasMoved = false;
        for (let index = 0; index < this._strides.length; index++) {
            if (eye || !levels[index]) {
                levels[index] = placeLevel(this._field.lattice, this._strides[index], eye?.x ?? 0, eye?.z ?? 0, levels[index]);
            }
            hasMoved ||= levels[index] !== this._lastRequest?.levels[index];
        }
        return hasMoved;
    }

    /** Returns whether the sun differs from the one last baked. */
    private _placeSun(direction: Vector3, size: number): boolean {
        const { toLocal } = this._space;
        const local = Vector3.TransformNormalToRef(direction, toLocal, this._toSun);
        const length = local.length();
        const level = Math.sqrt(direction.x ** 2 + direction.z ** 2);
        const sun = this._sun;
        sun.x = -local.x / length;
        sun.y = -local.y / length;
        sun.z = -local.z / length;
        // A terrain that is stretched upwards sees a lower sun, whose disc is squashed by as much.
        sun.size = level > 1e-6 ? (size * toLocal.m[5] * Math.sqrt(local.x ** 2 + local.z ** 2)) / (level * length ** 2) : 0;
        const last = this._lastRequest?.sun;
        if (!last) return true;
        const turn = Math.abs(sun.x - last.x) + Math.abs(sun.y - last.y) + Math.abs(sun.z - last.z);
        return turn + Math.abs(sun.size - last.size) > LEAST_TURN;
    }

    /** A tile that was moved to a worker, and never came back, is left empty. */
    private async _readMissingAsync(wanted: SweepTile[], tiles: SweepTiles): Promise<void> {
        const missing = wanted.filter(({ key }) => !tiles[key]?.length);
        const readAsync = async (): Promise<void> => {
            for (let tile = missing.pop(); tile; tile = missing.pop())
                tiles[tile.key] = await this._field.readHeightsAsync(tile.window);
        };
        await Promise.all(Array.from({ length: TILES_AT_ONCE }, readAsync));
    }

    private async _bakeAsync(sun: Sun, levels: SweepLevel[]): Promise<void> {
        const { lattice } = this._field;
        this._unbaked = this._unbaked.concat(this._edited.splice(0));
        const edited = this._unbaked;
        const isEdited = ({ columns, rows }: SampleWindow): boolean => {
            const [minX, maxX] = [columns[0], columns.at(-1)!].map((column) => lattice.originX + column * lattice.cellX);
            const [minZ, maxZ] = [rows[0], rows.at(-1)!].map((row) => lattice.originZ + row * lattice.cellZ);
            const area = new Box(minX, 0, minZ, maxX, 0, maxZ);
            return edited.some((change) => changeTouches(change, area));
        };
        this._isBaking = true;
        try {
            const pool = await this._pool;
            const wanted = levels.flatMap((level) => tilesOf(lattice, level));
            const unchanged = wanted.filter((tile) => !isEdited(tile.window));
            this._tiles = Object.fromEntries(unchanged.map(({ key }) => [key, this._tiles[key]]));
            await this._readMissingAsync(wanted, this._tiles);
            const { tiles, ...images } = await pool.runAsync(
                async (worker) => {
                    // If this is a second attempt, the tiles were lost with the worker that died.
                    await this._readMissingAsync(wanted, this._tiles);
                    return worker.sweep(lattice, levels, sun, moved({ ...this._tiles }));
                },
                { priority: "background" },
            );
            this._tiles = tiles;
            this._texture.receive(images);
            this._unbaked = [];
            this._retries.forget(this);
            this._retries.succeeded(this);
        } catch (error) {
            this._lastRequest = { sun, levels: [...this._levels] };
            if (this._lifetime.signal.aborted) return;
            if (error instanceof TransientError) this._retries.failed(this);
            this._onError(TerrainError.From(error, "The static shadow could not be baked"));
        } finally {
            this._isBaking = false;
        }
    }
}
