import type { ThinEngine } from "@babylonjs/core/Engines/thinEngine.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { createByteTexture } from "../material/byteTextures.js";
import type { TerrainSpace } from "../scene/terrainSpace.js";
import type { SweepImages } from "../workers/sweep.worker.js";
import { UniformRows, writeRow, writeValues } from "./shadowUniforms.js";
import { SWEEP_ROW } from "../material/sunLight.js";

const FADE_MS = 300;
const ROWS_PER_UPLOAD = 64;
/** A megabyte. The old bake shows meanwhile, so a new one need not take all of a frame's budget. */
const UPLOADS_PER_FRAME = 4;
const NO_BAKE: SweepImages = { low: 0, high: 1, levels: [] };

/**
 * The static shadow on the GPU: a row of levels, twice over. A new bake goes into the half not in use, a strip at a time, and is
 * then faded in.
 */
export class SweepTexture {
    /** False while the terrain is hidden, when it must shade nothing. */
    public isShown = true;
    private readonly _rows: UniformRows;
    private _texture: RawTexture;
    private _incoming: { images: SweepImages; level: number; row: number } | undefined;
    /** What each half holds, without its pixels. */
    private _halves = [NO_BAKE, NO_BAKE];
    private _newer = 0;
    private _fadeStart = -Infinity;
    private _fade = 1;

    /** `slot` is the size of the largest level. */
    public constructor(
        private readonly _slot: { columns: number; rows: number },
        private readonly _levelCount: number,
        private readonly _space: TerrainSpace,
        private readonly _scene: Scene,
    ) {
        this._rows = new UniformRows("terrainSweep", SWEEP_ROW.count, _scene, (rows) => this._writeRows(rows));
        this._texture = this._createTexture();
    }

    public get isEmpty(): boolean {
        return this._halves[this._newer] === NO_BAKE;
    }

    public get isUploading(): boolean {
        return this._incoming !== undefined;
    }

    public get isFading(): boolean {
        return this._fade < 1;
    }

    public get bytes(): number {
        return this._slot.columns * this._levelCount * this._slot.rows * 2 * 4;
    }

    public receive(images: SweepImages): void {
        this._incoming = { images, level: 0, row: 0 };
    }

    /** Once a frame. */
    public update(deadline: number): void {
        this._fade = Math.min((performance.now() - this._fadeStart) / FADE_MS, 1);
        for (let count = 0; count < UPLOADS_PER_FRAME && this._incoming && this._fade === 1; count++) {
            this._uploadStrip(this._incoming);
            if (performance.now() > deadline) break;
        }
    }

    /** After a context loss. */
    public restore(): void {
        this._texture.dispose();
        this._texture = this._createTexture();
        this._halves = [NO_BAKE, NO_BAKE];
        this._incoming = undefined;
    }

    public bind(effect: Effect): void {
        this._rows.bind(effect);
        effect.setTexture("terrainSweepMap", this._texture);
    }

    public dispose(): void {
        this._texture.dispose();
    }

    private _createTexture(): RawTexture {
        const size = { columns: this._slot.columns * this._levelCount, rows: this._slot.rows * 2, channels: 4, hasMips: false };
        return createByteTexture("terrain static shadow", null, size, this._scene);
    }

    private _uploadStrip(incoming: NonNullable<SweepTexture["_incoming"]>): void {
        const half = 1 - this._newer;
        const { images } = incoming;
        const { pixels, columns, rows } = images.levels[incoming.level];
        const count = Math.min(ROWS_PER_UPLOAD, rows - incoming.row);
        const strip = pixels.subarray(4 * columns * incoming.row, 4 * columns * (incoming.row + count));
        const left = incoming.level * this._slot.columns;
        const top = half * this._slot.rows + incoming.row;
        const engine = this._scene.getEngine() as ThinEngine;
        // The host may have disposed every texture of the scene.
        const texture = this._texture.getInternalTexture();
        if (texture) engine.updateTextureData(texture, strip, left, top, columns, count);
        incoming.row += count;
        if (incoming.row < rows) return;
        incoming.row = 0;
        if (++incoming.level < images.levels.length) return;

        this._halves[half] = { ...images, levels: images.levels.map((level) => ({ ...level, pixels: new Uint8Array() })) };
        this._newer = half;
        this._fadeStart = performance.now();
        this._fade = 0;
        this._incoming = undefined;
    }

    private _writeRows(rows: Float32Array): void {
        // Positions are measured from the finest level, which keeps them small.
        const finest = this._halves[this._newer].levels.at(-1);
        const x = finest?.x ?? 0;
        const z = finest?.z ?? 0;
        const eye = this._scene.floatingOriginOffset as Vector3;
        writeRow(rows, SWEEP_ROW.place, this._space.toLocal, 0, 1, -x, eye);
        writeRow(rows, SWEEP_ROW.place + 1, this._space.toLocal, 1, 1, 0, eye);
        writeRow(rows, SWEEP_ROW.place + 2, this._space.toLocal, 2, 1, -z, eye);
        writeValues(rows, SWEEP_ROW.blend, this._fade, 0, 0, 0);
        this._writeBake(rows, SWEEP_ROW.bakes, this._newer, x, z);
        this._writeBake(rows, SWEEP_ROW.bakes + SWEEP_ROW.perBake, 1 - this._newer, x, z);
    }

    private _writeBake(rows: Float32Array, row: number, half: number, x: number, z: number): void {
        const { width, height } = this._texture.getSize();
        const { levels, low, high } = this.isShown ? this._halves[half] : NO_BAKE;
        writeValues(rows, row++, levels.length, low, high - low, (levels.at(-1)?.stepX ?? 1) / 2);
        for (let index = levels.length - 1; index >= 0; index--) {
            const level = levels[index];
            const across = level.stepX * (level.columns - 1);
            const down = level.stepZ * (level.rows - 1);
            writeValues(rows, row++, 1 / across, 1 / down, (x - level.x) / across, (z - level.z) / down);
            const left = index * this._slot.columns + 0.5;
            const top = half * this._slot.rows + 0.5;
            writeValues(rows, row++, (level.columns - 1) / width, (level.rows - 1) / height, left / width, top / height);
        }
    }
}
