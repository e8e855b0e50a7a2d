import type { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { bytesOfPage, type Page } from "../core/tree/chunkData.js";
import { createByteTexture } from "../material/byteTextures.js";
import type { PageOnGpu } from "../material/chunkShading.js";
import { noteRelease } from "../babylon/bindGroups.js";

/** A page, with textures of its own while it is in use. */
export class PageTextures<Layer extends string> implements PageOnGpu<Layer> {
    public readonly textures = {} as Record<Layer, RawTexture>;
    private _isUploaded = false;

    public constructor(
        public readonly page: Page<Layer>,
        private readonly _scene: Scene,
        private readonly _totals: { pageBytes: number },
    ) {}

    public upload(): void {
        if (this._isUploaded) return;
        this._isUploaded = true;
        this._totals.pageBytes += bytesOfPage(this.page);
        for (const layer of Object.keys(this.page.images) as Layer[]) {
            const { pixels, ...shape } = this.page.images[layer];
            const channels = pixels.length / (shape.columns * shape.rows);
            this.textures[layer] = createByteTexture(`terrain ${layer} page`, pixels, { ...shape, channels }, this._scene);
        }
    }

    public refresh(): void {
        if (!this._isUploaded) return;
        for (const layer of Object.keys(this.textures) as Layer[]) this.textures[layer].update(this.page.images[layer].pixels);
    }

    public release(): void {
        if (!this._isUploaded) return;
        this._isUploaded = false;
        this._totals.pageBytes -= bytesOfPage(this.page);
        for (const texture of Object.values<RawTexture>(this.textures)) texture.dispose();
        noteRelease(this._scene.getEngine());
    }
}
