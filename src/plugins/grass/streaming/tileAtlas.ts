import type { ThinEngine } from "@babylonjs/core/Engines/thinEngine.js";
import type { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { noteRelease } from "../../../babylon/bindGroups.js";
import { createByteTexture } from "../../../material/byteTextures.js";
import { TILE_BYTES, TILE_COLUMNS, TILE_TEXELS } from "../baking/tileLayout.js";

/** This many tiles fit across the least texture size of WebGL2. */
const SLOTS_ACROSS = 12;
/** The texture grows by this many rows of tiles at a time. */
const ROWS_ADDED = 4;

/** One texture with a slot for each tile. It keeps the pixels, to upload them again when it grows or the context was lost. */
export class TileAtlas {
    public readonly columns = SLOTS_ACROSS * TILE_COLUMNS;
    public rows = 0;
    public texture!: RawTexture;
    private readonly _slots: (Uint8Array | undefined)[] = [];

    public constructor(private readonly _scene: Scene) {
        this._resize(TILE_TEXELS);
    }

    public get bytes(): number {
        return 4 * this.columns * this.rows + TILE_BYTES * this._slots.filter(Boolean).length;
    }

    /** The first texel of a slot. */
    public static LeftOf(slot: number): number {
        return (slot % SLOTS_ACROSS) * TILE_COLUMNS;
    }

    public static TopOf(slot: number): number {
        return Math.floor(slot / SLOTS_ACROSS) * TILE_TEXELS;
    }

    /** Returns the tile's slot, or -1 if the texture is full and as large as the device allows. */
    public add(pixels: Uint8Array): number {
        const free = this._slots.indexOf(undefined);
        const slot = free < 0 ? this._slots.length : free;
        if (TileAtlas.TopOf(slot) >= this.rows) {
            const rows = this.rows + ROWS_ADDED * TILE_TEXELS;
            if (rows > this._scene.getEngine().getCaps().maxTextureSize) return -1;
            this._resize(rows);
        }
        this._slots[slot] = pixels;
        this._upload(slot);
        return slot;
    }

    public remove(slot: number): void {
        this._slots[slot] = undefined;
    }

    public uploadAll(): void {
        for (let slot = 0; slot < this._slots.length; slot++) this._upload(slot);
    }

    public dispose(): void {
        this.texture.dispose();
        noteRelease(this._scene.getEngine());
    }

    private _resize(rows: number): void {
        if (this.rows > 0) this.dispose();
        this.rows = rows;
        const shape = { columns: this.columns, rows, channels: 4, hasMips: false };
        this.texture = createByteTexture("terrain grass tiles", null, shape, this._scene);
        this.uploadAll();
    }

    private _upload(slot: number): void {
        const pixels = this._slots[slot];
        if (!pixels) return;
        const engine = this._scene.getEngine() as ThinEngine;
        const texture = this.texture.getInternalTexture()!;
        engine.updateTextureData(texture, pixels, TileAtlas.LeftOf(slot), TileAtlas.TopOf(slot), TILE_COLUMNS, TILE_TEXELS);
    }
}
