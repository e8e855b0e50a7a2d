import type { ThinEngine } from "@babylonjs/core/Engines/thinEngine.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Extent } from "../core/box.js";
import { paddedWidth, SWEEP_PLANES } from "../core/light/sweepLevels.js";
import { createByteTexture } from "../material/byteTextures.js";
import type { TerrainSpace } from "../scene/terrainSpace.js";
import type { SweepImages } from "../workers/sweep.worker.js";
import { UniformRows, writeRow, writeValues } from "./shadowUniforms.js";
import { SWEEP_ROW } from "../material/sunLight.js";

const FADE_MS = 300;
const ROWS_PER_UPLOAD = 256;
/** A megabyte. The old bake shows meanwhile, so a new one need not take all of a frame's budget. */
const UPLOADS_PER_FRAME = 4;
/** The shares of its width over which a level fades out, and by which the coarsest reaches beyond its edge. */
const FADING_EDGE = 1 / 12;
const OVERHANG = 0.008;
const NO_BAKE: SweepImages = { low: 0, high: 1, levels: [] };

/** A texture with room for one bake or for two, one above the other. Each bake is a row of levels. */
interface Store {
    texture: RawTexture;
    bakes: SweepImages[];
    /** The index of the newer bake. */
    newer: number;
}

/**
 * The static shadow on the GPU. A new bake is uploaded beside the one on show, a strip at a time, and is then faded in. When no
 * other follows, it moves to a texture of half the size.
 */
export class SweepTexture {
    /** False while the terrain is hidden, when it must shade nothing. */
    public isShown = true;
    private readonly _rows: UniformRows;
    private _shown: Store;
    /** What is shown next, once each of the uploads has been run. */
    private _next: Store | undefined;
    private _uploads: (() => void)[] = [];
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
        this._shown = this._createStore([NO_BAKE]);
    }

    public get isEmpty(): boolean {
        return this._newest === NO_BAKE;
    }

    /** Whether a new bake is on its way to being shown. */
    public get isUploading(): boolean {
        return this._next !== undefined && this._next.bakes.length > 1;
    }

    public get isSettled(): boolean {
        return !this._next && this._shown.bakes.length === 1;
    }

    public get bytes(): number {
        const { width, height } = this._shown.texture.getSize();
        return width * height;
    }

    public receive(images: SweepImages): void {
        this._cancelNext();
        const { texture, bakes, newer } = this._shown;
        if (bakes.length === 1) {
            this._next = this._createStore([bakes[0], images]);
            return;
        }
        this._next = { texture, bakes: newer === 0 ? [bakes[0], images] : [images, bakes[1]], newer: 1 - newer };
        this._queueUploads(texture, images, 1 - newer);
    }

    /** Call while no bake is due, to free the room that the older one takes. */
    public shrink(): void {
        if (this._shown.bakes.length > 1) this._next ??= this._createStore([this._newest]);
    }

    /** Once a frame. */
    public update(deadline: number): void {
        this._fade = Math.min((performance.now() - this._fadeStart) / FADE_MS, 1);
        const next = this._next;
        // Until the fade ends, both halves of the texture on show are being read.
        if (!next || (next.texture === this._shown.texture && this._fade < 1)) return;
        for (let count = 0; count < UPLOADS_PER_FRAME; count++) {
            this._uploads.pop()?.();
            if (performance.now() > deadline) break;
        }
        if (this._uploads.length > 0 || this._fade < 1) return;
        if (this.isUploading) {
            this._fadeStart = performance.now();
            this._fade = 0;
        }
        if (next.texture !== this._shown.texture) this._shown.texture.dispose();
        this._shown = next;
        this._next = undefined;
    }

    /** After a context loss. */
    public restore(): void {
        this.dispose();
        this._shown = this._createStore([NO_BAKE]);
    }

    /** Whether two reads give the light everywhere within `bounds`: of two levels, or of one level in each bake. */
    public takesTwoReads(bounds: Extent): boolean {
        const olderReads = this._shown.bakes.length > 1 ? countReads(this._older, bounds) : 0;
        return this.isShown && countReads(this._newest, bounds) + olderReads <= 2;
    }

    /** `bounds`, in the terrain's space, enclose the receiver. The lookup then starts at the finest level that reaches it. */
    public bind(effect: Effect, bounds?: Extent): void {
        const newerRow = SWEEP_ROW.bakes + 1 + 2 * finestLevel(this._newest, bounds);
        const olderRow = SWEEP_ROW.bakes + SWEEP_ROW.perBake + 1 + 2 * finestLevel(this._older, bounds);
        this._rows.bind(effect);
        effect.setFloat3("terrainSweepStart", newerRow, olderRow, this._fade < 1 ? olderRow : newerRow - 2);
        effect.setTexture("terrainSweepMap", this._shown.texture);
    }

    public dispose(): void {
        this._cancelNext();
        this._shown.texture.dispose();
    }

    private get _newest(): SweepImages {
        return this._shown.bakes[this._shown.newer];
    }

    private get _older(): SweepImages {
        return this._shown.bakes[1 - this._shown.newer] ?? NO_BAKE;
    }

    private _cancelNext(): void {
        if (this._next?.texture !== this._shown.texture) this._next?.texture.dispose();
        this._next = undefined;
        this._uploads = [];
    }

    /** The last of `bakes` is the newer. */
    private _createStore(bakes: SweepImages[]): Store {
        const columns = paddedWidth(this._slot.columns) * this._levelCount;
        const rows = SWEEP_PLANES * this._slot.rows * bakes.length;
        const texture = createByteTexture(
            "terrain static shadow",
            null,
            { columns, rows, channels: 1, hasMips: false },
            this._scene,
        );
        bakes.forEach((bake, half) => this._queueUploads(texture, bake, half));
        return { texture, bakes, newer: bakes.length - 1 };
    }

    private _queueUploads(texture: RawTexture, { levels }: SweepImages, half: number): void {
        const engine = this._scene.getEngine() as ThinEngine;
        levels.forEach(({ pixels, columns, rows }, index) => {
            const width = paddedWidth(columns);
            const left = index * paddedWidth(this._slot.columns);
            const top = half * SWEEP_PLANES * this._slot.rows;
            for (let row = 0; row < SWEEP_PLANES * rows; row += ROWS_PER_UPLOAD) {
                const strip = pixels.subarray(width * row, width * (row + ROWS_PER_UPLOAD));
                this._uploads.push(() => {
                    // The host may have disposed every texture of the scene.
                    const target = texture.getInternalTexture();
                    if (target) engine.updateTextureData(target, strip, left, top + row, width, strip.length / width);
                });
            }
        });
    }

    private _writeRows(rows: Float32Array): void {
        // Positions are measured from the finest level, which keeps them small.
        const finest = this._newest.levels.at(-1);
        const x = finest?.x ?? 0;
        const z = finest?.z ?? 0;
        const eye = this._scene.floatingOriginOffset as Vector3;
        writeRow(rows, SWEEP_ROW.place, this._space.toLocal, 0, 1, -x, eye);
        writeRow(rows, SWEEP_ROW.place + 1, this._space.toLocal, 1, 1, 0, eye);
        writeRow(rows, SWEEP_ROW.place + 2, this._space.toLocal, 2, 1, -z, eye);
        writeValues(rows, SWEEP_ROW.blend, this._fade, 1 / this._shown.texture.getSize().height, 0, 0);
        this._writeBake(rows, SWEEP_ROW.bakes, this._shown.newer, x, z);
        this._writeBake(rows, SWEEP_ROW.bakes + SWEEP_ROW.perBake, 1 - this._shown.newer, x, z);
    }

    private _writeBake(rows: Float32Array, first: number, half: number, x: number, z: number): void {
        const { width, height } = this._shown.texture.getSize();
        const { levels, low, high } = (this.isShown && this._shown.bakes[half]) || NO_BAKE;
        writeValues(rows, first, low, high - low, (levels.at(-1)?.stepX ?? 1) / 2, 0);
        for (let index = 0; index < this._levelCount; index++) {
            const row = first + 1 + 2 * index;
            const level = levels[index];
            // Every point lies outside a level that is missing.
            writeValues(rows, row, 0, 0, -1, -1);
            if (!level) continue;
            const across = level.stepX * (level.columns - 1);
            const down = level.stepZ * (level.rows - 1);
            writeValues(rows, row, 1 / across, 1 / down, (x - level.x) / across, (z - level.z) / down);
            const left = index * paddedWidth(this._slot.columns) + 0.5;
            const top = half * SWEEP_PLANES * this._slot.rows + 0.5;
            writeValues(rows, row + 1, (level.columns - 1) / width, (level.rows - 1) / height, left / width, top / height);
        }
    }
}

/** The index of the finest level that overlaps `bounds`, or else of the coarsest, which is 0. */
function finestLevel({ levels }: SweepImages, bounds: Extent | undefined): number {
    let index = Math.max(levels.length - 1, 0);
    while (bounds && index > 0 && !isInside(levels[index], bounds.maxX, bounds.minX, bounds.maxZ, bounds.minZ, 0)) index--;
    return index;
}

/** How many levels of a bake light some of `bounds`. It is infinite if they leave a part unlit. */
function countReads(bake: SweepImages, bounds: Extent): number {
    const finest = finestLevel(bake, bounds);
    for (let index = finest; bake.levels[index]; index--) {
        const inset = index > 0 ? FADING_EDGE : -OVERHANG;
        if (isInside(bake.levels[index], bounds.minX, bounds.maxX, bounds.minZ, bounds.maxZ, inset)) return finest - index + 1;
    }
    return Infinity;
}

/** Whether `left` and `near` lie past a level's start, and `right` and `far` before its end, by `inset` of its width. */
function isInside(
    level: SweepImages["levels"][0],
    left: number,
    right: number,
    near: number,
    far: number,
    inset: number,
): boolean {
    const width = level.stepX * (level.columns - 1);
    const depth = level.stepZ * (level.rows - 1);
    const least = Math.min((left - level.x) / width, (near - level.z) / depth);
    const most = Math.max((right - level.x) / width, (far - level.z) / depth);
    return least > inset && most < 1 - inset;
}
