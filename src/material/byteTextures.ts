import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { ThinEngine } from "@babylonjs/core/Engines/thinEngine.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { RawTexture2DArray } from "@babylonjs/core/Materials/Textures/rawTexture2DArray.js";
import type { Scene } from "@babylonjs/core/scene.js";

const FORMATS: Record<number, number> = {
    1: Constants.TEXTUREFORMAT_R,
    2: Constants.TEXTUREFORMAT_RG,
    4: Constants.TEXTUREFORMAT_RGBA,
};

export interface ByteTextureOptions {
    columns: number;
    rows: number;
    /** Bytes a texel: 1, 2 or 4. */
    channels: number;
    repeats?: boolean;
    /** No mips and no filtering. */
    isData?: boolean;
    hasMips?: boolean;
}

/** A texture of ours, hidden from the Inspector's list. Babylon keeps `pixels`, and uploads them again after a context loss. */
export function createByteTexture(
    name: string,
    pixels: Uint8Array | null,
    options: ByteTextureOptions,
    scene: Scene,
): RawTexture {
    const { columns, rows, channels, repeats = false, isData = false, hasMips = !isData } = options;
    const filtered = hasMips ? Constants.TEXTURE_TRILINEAR_SAMPLINGMODE : Constants.TEXTURE_BILINEAR_SAMPLINGMODE;
    const sampling = isData ? Constants.TEXTURE_NEAREST_SAMPLINGMODE : filtered;
    const texture = new RawTexture(pixels, columns, rows, FORMATS[channels], scene, hasMips, false, sampling);
    configure(texture, name, repeats);
    return texture;
}

/** The same for square RGBA layers, which repeat and have mips. */
export function createLayeredTexture(name: string, pixels: Uint8Array, layers: number, scene: Scene): BaseTexture {
    const side = Math.sqrt(pixels.length / (4 * layers));
    const texture = new RawTexture2DArray(pixels, side, side, layers, FORMATS[4], scene);
    configure(texture, name, true);
    return texture;
}

function configure(texture: BaseTexture, name: string, repeats: boolean): void {
    texture.name = name;
    texture.anisotropicFilteringLevel = 1;
    texture.reservedDataStore = { hidden: true };
    if (!repeats) return;
    texture.wrapU = Constants.TEXTURE_WRAP_ADDRESSMODE;
    texture.wrapV = Constants.TEXTURE_WRAP_ADDRESSMODE;
}

/** A repeating texture whose mips are written by hand. `RawTexture.updateMipLevel` ignores the level on WebGL2. */
export class MippedTexture {
    public readonly texture: RawTexture;

    public constructor(
        name: string,
        private readonly _options: ByteTextureOptions,
        private readonly _scene: Scene,
    ) {
        this.texture = createByteTexture(name, null, { ..._options, repeats: true }, _scene);
        Object.assign(this.texture.getInternalTexture()!, { generateMipMaps: false, useMipMaps: true });
    }

    public get bytes(): number {
        return Math.ceil((this._options.columns * this._options.rows * this._options.channels * 4) / 3);
    }

    /** The rectangle is in texels of level 0. */
    public write(
        level: number,
        pixels: Uint8Array,
        left = 0,
        top = 0,
        columns = this._options.columns,
        rows = this._options.rows,
    ): void {
        const width = Math.max(columns >> level, 1);
        const height = Math.max(rows >> level, 1);
        const engine = this._scene.getEngine() as ThinEngine;
        engine.updateTextureData(
            this.texture.getInternalTexture()!,
            pixels,
            left >> level,
            top >> level,
            width,
            height,
            0,
            level,
        );
    }

    /** Fills each level from `first` to the end of the chain with one byte. */
    public fillLevels(first: number, byteFor: (level: number) => number): void {
        const { columns, rows, channels } = this._options;
        for (let level = first; Math.max(columns, rows) >> level > 0; level++) {
            // WebGL reads rows that start on multiples of four bytes.
            const rowBytes = 4 * Math.ceil((Math.max(columns >> level, 1) * channels) / 4);
            this.write(level, new Uint8Array(rowBytes * Math.max(rows >> level, 1)).fill(byteFor(level)));
        }
    }
}
