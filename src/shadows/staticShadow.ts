import type { ThinEngine } from "@babylonjs/core/Engines/thinEngine.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { HeightField } from "../core/heightfield/heightField.js";
import type { Sun } from "../core/light/sweep.js";
import { placeLevel, sizeOfLevel, sweepStrides, tilesOf, type SweepLevel } from "../core/light/sweepLevels.js";
import { TerrainError } from "../core/terrainError.js";
import type { Point } from "../core/tree/view.js";
import { createByteTexture } from "../material/byteTextures.js";
import type { TerrainSpace } from "../rendering/terrainSpace.js";
import { moved } from "../workers/messages.js";
import type { SweepImages, SweepWorker } from "../workers/sweep.worker.js";
import { openPoolAsync, type WorkerPool } from "../workers/workerPool.js";
import { writeRow, writeValues } from "./shadowUniforms.js";
import { SWEEP_ROW } from "./sunLight.js";

/** The sun must turn by this many radians before the shadow is baked again. */
const LEAST_TURN = 2e-4;
const FADE_MS = 300;
const ROWS_PER_UPLOAD = 128;
const TILES_AT_ONCE = 4;

/**
 * A heightfield's shadow on itself and on all above it, swept in a worker. The texture has two halves. A new bake goes into the
 * one not in use, a strip at a time, and is then faded in.
 */
export class StaticShadow {
    private readonly _lifetime = new AbortController();
    private readonly _pool: Promise<WorkerPool<SweepWorker>>;
    private readonly _strides: number[];
    private readonly _slot: { columns: number; rows: number };
    private readonly _rows = new Float32Array(4 * SWEEP_ROW.count);
    private readonly _toSun = new Vector3();
    private _texture: RawTexture;
    private _levels: SweepLevel[] = [];
    /** What the last bake was asked for; undefined if it must be done again regardless. */
    private _asked: { sun: Sun; levels: SweepLevel[] } | undefined;
    private _isBaking = false;
    private _incoming: { images: SweepImages; level: number; row: number } | undefined;
    /** What each half holds, without its pixels. */
    private _halves: (SweepImages | undefined)[] = [];
    private _newer = 0;
    private _fadeStart = -Infinity;
    private _fade = 1;
    private _rowsRenderId = -1;

    public constructor(
        private readonly _field: HeightField,
        viewDistance: number,
        private readonly _space: TerrainSpace,
        private readonly _scene: Scene,
        private readonly _onError: (error: TerrainError) => void,
    ) {
        this._strides = sweepStrides(_field.lattice, viewDistance);
        this._slot = sizeOfLevel(_field.lattice, { stride: this._strides.at(-1)!, tileX: 0, tileZ: 0 });
        this._texture = this._createTexture();
        this._pool = openPoolAsync(import("../workers/embedded/sweep.js"), this._lifetime.signal, 1);
        this._pool.catch(() => {});
    }

    public get isSettled(): boolean {
        return !this._isBaking && !this._incoming && this._fade === 1;
    }

    public get bytes(): number {
        return this._slot.columns * this._strides.length * this._slot.rows * 2 * 4;
    }

    /** Once a frame. `direction` is the light's, `sunSize` is in radians, and the eye is in the terrain's space. */
    public update(direction: Vector3, sunSize: number, eye: Point | undefined, deadline: number): void {
        this._fade = Math.min((performance.now() - this._fadeStart) / FADE_MS, 1);
        while (this._incoming && this._fade === 1) {
            this._uploadStrip(this._incoming);
            if (performance.now() > deadline) break;
        }
        if (this._isBaking || this._incoming) return;

        let hasMoved = false;
        for (let index = 0; index < this._strides.length; index++) {
            const level =
                eye || !this._levels[index]
                    ? placeLevel(this._field.lattice, this._strides[index], eye?.x ?? 0, eye?.z ?? 0, this._levels[index])
                    : this._levels[index];
            this._levels[index] = level;
            hasMoved ||= level !== this._asked?.levels[index];
        }
        const toSun = Vector3.TransformNormalToRef(direction, this._space.toLocal, this._toSun).normalize().negateInPlace();
        const last = this._asked?.sun;
        const hasTurned =
            !last ||
            last.size !== sunSize ||
            Math.abs(toSun.x - last.x) + Math.abs(toSun.y - last.y) + Math.abs(toSun.z - last.z) > LEAST_TURN;
        if ((!hasMoved && !hasTurned) || !(toSun.lengthSquared() > 0)) return;
        // The first bake is of the coarsest level alone, so that shadows show soon.
        const levels = this._levels.slice(0, this._halves[this._newer] ? undefined : 1);
        void this._bakeAsync((this._asked = { sun: { x: toSun.x, y: toSun.y, z: toSun.z, size: sunSize }, levels }));
    }

    /** After a context loss. */
    public restore(): void {
        this._texture.dispose();
        this._texture = this._createTexture();
        this._halves = [];
        this._asked = this._incoming = undefined;
    }

    public bind(effect: Effect): void {
        if (this._rowsRenderId !== this._scene.getRenderId()) this._writeRows();
        effect.setArray4("terrainSweep", this._rows as unknown as number[]);
        effect.setTexture("terrainSweepMap", this._texture);
    }

    public dispose(): void {
        this._lifetime.abort();
        this._texture.dispose();
    }

    private _createTexture(): RawTexture {
        const size = {
            columns: this._slot.columns * this._strides.length,
            rows: this._slot.rows * 2,
            channels: 4,
            hasMips: false,
        };
        return createByteTexture("terrain static shadow", null, size, this._scene);
    }

    private async _bakeAsync({ sun, levels }: { sun: Sun; levels: SweepLevel[] }): Promise<void> {
        const { lattice } = this._field;
        this._isBaking = true;
        try {
            const pool = await this._pool;
            // One job, so that it starts afresh if the worker dies and its tiles are lost.
            const images = await pool.runAsync(async (worker) => {
                const kept = await worker.keepOnly(lattice, levels);
                const missing = levels.flatMap((level) => tilesOf(lattice, level)).filter(({ key }) => !kept.includes(key));
                const feedAsync = async (): Promise<void> => {
                    for (let tile = missing.pop(); tile; tile = missing.pop()) {
                        await worker.setTile(tile.key, moved(await this._field.readHeightsAsync(tile.window)));
                    }
                };
                await Promise.all(Array.from({ length: TILES_AT_ONCE }, feedAsync));
                return worker.sweep(lattice, levels, sun);
            });
            this._incoming = { images, level: 0, row: 0 };
        } catch (error) {
            this._asked = { sun, levels: [...this._levels] };
            if (!this._lifetime.signal.aborted) this._onError(TerrainError.From(error, "The static shadow could not be baked"));
        }
        this._isBaking = false;
    }

    private _uploadStrip(incoming: NonNullable<StaticShadow["_incoming"]>): void {
        const half = 1 - this._newer;
        const { images } = incoming;
        const { pixels, columns, rows } = images.levels[incoming.level];
        const count = Math.min(ROWS_PER_UPLOAD, rows - incoming.row);
        const strip = pixels.subarray(4 * columns * incoming.row, 4 * columns * (incoming.row + count));
        const [left, top] = [incoming.level * this._slot.columns, half * this._slot.rows + incoming.row];
        (this._scene.getEngine() as ThinEngine).updateTextureData(
            this._texture.getInternalTexture()!,
            strip,
            left,
            top,
            columns,
            count,
        );
        incoming.row += count;
        if (incoming.row < rows) return;
        incoming.row = 0;
        if (++incoming.level < images.levels.length) return;

        this._halves[half] = { ...images, levels: images.levels.map((level) => ({ ...level, pixels: new Uint8Array() })) };
        [this._newer, this._fadeStart, this._fade, this._incoming] = [half, performance.now(), 0, undefined];
    }

    private _writeRows(): void {
        const rows = this._rows;
        this._rowsRenderId = this._scene.getRenderId();
        // Positions are measured from the finest level, which keeps them small.
        const { x = 0, z = 0 } = this._halves[this._newer]?.levels.at(-1) ?? {};
        for (let axis = 0; axis < 3; axis++) {
            writeRow(
                rows,
                SWEEP_ROW.place + axis,
                this._space.toLocal,
                axis,
                1,
                axis === 0 ? -x : axis === 2 ? -z : 0,
                this._scene.floatingOriginOffset as Vector3,
            );
        }
        writeValues(rows, SWEEP_ROW.blend, this._fade, 0, 0, 0);
        const { width, height } = this._texture.getSize();
        for (let age = 0; age < 2; age++) {
            const half = (this._newer + age) % 2;
            const { levels = [], low = 0, high = 1 } = this._halves[half] ?? {};
            let row = SWEEP_ROW.bakes + age * SWEEP_ROW.perBake;
            writeValues(rows, row++, levels.length, low, high - low, (levels.at(-1)?.stepX ?? 1) / 2);
            for (let index = levels.length - 1; index >= 0; index--) {
                const level = levels[index];
                const [across, down] = [level.stepX * (level.columns - 1), level.stepZ * (level.rows - 1)];
                writeValues(rows, row++, 1 / across, 1 / down, (x - level.x) / across, (z - level.z) / down);
                const [left, top] = [index * this._slot.columns + 0.5, half * this._slot.rows + 0.5];
                writeValues(rows, row++, (level.columns - 1) / width, (level.rows - 1) / height, left / width, top / height);
            }
        }
    }
}
