import type { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { bytesOfPage, type Page } from "../core/tree/chunkData.js";
import { createByteTexture } from "../material/byteTextures.js";
import type { PageOnGpu } from "../material/chunkShading.js";
import { noteRelease } from "../babylon/bindGroups.js";
import { useSpareTextureUnit } from "../babylon/materials.js";

/** A page leaves the GPU when nothing has been drawn with it for this long. */
const KEEP_MS = 1000;

/** The pages of one terrain that are on the GPU. Most pages lie behind the camera or behind hills, and are not among them. */
export class UploadedPages extends Set<PageTextures<string>> {
    /** When the present frame began. */
    public frameTime = 0;

    public get bytes(): number {
        return [...this].reduce((sum, { page }) => sum + bytesOfPage(page), 0);
    }

    /** Ages are measured up to the last frame, so that a pause in rendering frees nothing. */
    public startFrame(): void {
        this.forEach(this._releaseIfUnused, this);
        this.frameTime = performance.now();
    }

    private _releaseIfUnused(page: PageTextures<string>): void {
        if (page.usedAt < this.frameTime - KEEP_MS) page.release();
    }
}

/** A page, with textures of its own while it is in use. */
export class PageTextures<Layer extends string> implements PageOnGpu<Layer> {
    /** When the last frame that used it began. */
    public usedAt = 0;
    public revision = 0;
    private _textures: Record<Layer, RawTexture> | undefined;

    public constructor(
        public readonly page: Page<Layer>,
        private readonly _scene: Scene,
        private readonly _uploaded: UploadedPages,
    ) {}

    /** Reading this puts the page on the GPU, if it is not there. */
    public get textures(): Record<Layer, RawTexture> {
        this.usedAt = this._uploaded.frameTime;
        this._textures ??= this._upload();
        return this._textures;
    }

    public refresh(): void {
        this.revision++;
        for (const layer in this._textures) this._textures[layer as Layer].update(this.page.images[layer as Layer].pixels);
    }

    public release(): void {
        if (!this._uploaded.delete(this)) return;
        for (const texture of Object.values<RawTexture>(this._textures!)) texture.dispose();
        this._textures = undefined;
        noteRelease(this._scene.getEngine());
    }

    private _upload(): Record<Layer, RawTexture> {
        const textures = {} as Record<Layer, RawTexture>;
        useSpareTextureUnit(this._scene.getEngine());
        for (const layer in this.page.images) {
            const { pixels, ...shape } = this.page.images[layer];
            const channels = pixels.length / (shape.columns * shape.rows);
            textures[layer] = createByteTexture(`terrain ${layer} page`, pixels, { ...shape, channels }, this._scene);
        }
        this._uploaded.add(this);
        return textures;
    }
}
