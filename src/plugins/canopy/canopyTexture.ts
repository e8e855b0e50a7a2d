// The canopy's one texture has four quarters of two half floats each.
// - Three are shadow levels, from fine to coarse. Red is the height of the top of the trees' shadow, so that anything lower is
//   shaded, on any slope. Green is how much of the sky the crowns hide.
// - The fourth is the far cover, which repeats over the ground. Red is the area of crowns over each square metre, and green is the
//   part of that area which has the lighter of two colours.
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Engine } from "@babylonjs/core/Engines/engine.js";
import type { RenderTargetWrapper } from "@babylonjs/core/Engines/renderTargetWrapper.js";

export const LEVEL_COUNT = 3;
/** Tiles along a side of the far cover. */
export const COVER_TILES = 10;
/** The share of a quarter's side that those tiles fill. The rest has room for the last tile's shared edge. */
export const COVER_SHARE = 700 / 704;

export class CanopyTexture {
    public readonly target: RenderTargetWrapper;
    /** Texels along a side of a tile of the far cover, without the edge that it shares with the next. */
    public readonly tileTexels: number;

    public constructor(
        private readonly _engine: Engine,
        /** Texels along a side of a quarter: 704 or 352. */
        public readonly side: number,
    ) {
        this.tileTexels = Math.round((side * COVER_SHARE) / COVER_TILES);
        this.target = _engine.createRenderTargetTexture(2 * side, {
            type: Constants.TEXTURETYPE_HALF_FLOAT,
            format: Constants.TEXTUREFORMAT_RG,
            samplingMode: Constants.TEXTURE_BILINEAR_SAMPLINGMODE,
            generateDepthBuffer: false,
            generateMipMaps: false,
            label: "canopy",
        });
    }

    public get bytes(): number {
        return 4 * (2 * this.side) ** 2;
    }

    /** Writes a tile of the far cover, with the first row and column of the tiles after it. */
    public writeCover(column: number, row: number, texels: Uint16Array): void {
        const { side, tileTexels } = this;
        const placeOf = (index: number): number => side + tileTexels * (index - COVER_TILES * Math.floor(index / COVER_TILES));
        this._engine.updateTextureData(
            this.target.texture!,
            texels,
            placeOf(column),
            placeOf(row),
            tileTexels + 1,
            tileTexels + 1,
        );
    }

    public dispose(): void {
        this.target.dispose();
    }
}
