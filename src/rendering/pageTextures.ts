import { Constants } from "@babylonjs/core/Engines/constants.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { ChunkData, Page } from "../core/tree/chunkData.js";
import type { PageBinding } from "../material/chunkShading.js";

/** A page on the GPU. Babylon keeps the pixels, and uploads them again after a context loss. */
export class PageTextures<Layer extends string> {
    private readonly _textures = {} as Record<Layer, RawTexture>;

    public constructor(
        private readonly _page: Page<Layer>,
        scene: Scene,
    ) {
        for (const layer of Object.keys(_page.images) as Layer[]) {
            const { pixels, size } = _page.images[layer];
            const texture = RawTexture.CreateRGBATexture(
                pixels,
                size,
                size,
                scene,
                true,
                false,
                Constants.TEXTURE_TRILINEAR_SAMPLINGMODE,
            );
            texture.name = `terrain ${layer} page`;
            texture.anisotropicFilteringLevel = 1;
            texture.reservedDataStore = { hidden: true };
            this._textures[layer] = texture;
        }
    }

    public bindingFor({ origin, span }: ChunkData): PageBinding<Layer> {
        const { x, z, width, depth } = this._page;
        return {
            textures: this._textures,
            frame: [span[0] / width, span[2] / depth, (origin[0] - x) / width, (origin[2] - z) / depth],
        };
    }

    public dispose(): void {
        for (const texture of Object.values<RawTexture>(this._textures)) texture.dispose();
    }
}
