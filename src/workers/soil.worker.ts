import { expose, wrap } from "comlink";
import { detectImageFormat } from "../core/formats/imageFormat.js";
import { checkImageSize } from "../core/formats/imageSize.js";
import { readPngPixels } from "../core/formats/png.js";
import type { AtlasLayout } from "../core/soil/atlasLayout.js";
import { buildAtlasTile, type AtlasTile, type SoilTexels } from "../core/soil/atlasTile.js";
import { LARGEST_PAINTING, type BuiltInSoilName } from "../core/soil/builtIn/catalog.js";
import { paintSoil } from "../core/soil/builtIn/paintSoil.js";
import { buildColorLevels } from "../core/soil/colorLevels.js";
import { toRgba } from "../core/formats/toRgba.js";
import { enlarged, packSoil, type RgbaImage } from "../core/soil/soilImages.js";
import { TerrainError } from "../core/terrainError.js";
import type { DecodeImage } from "./imageDecoders.js";
import { moved } from "./messages.js";
import { paintingApi } from "./paintSoils.js";

/** An image file, and what to call it in an error. */
export interface ImageFile {
    bytes: Uint8Array;
    label: string;
}

/** How to make one soil's textures. */
export type SoilRecipe =
    | { builtIn: BuiltInSoilName }
    | {
          albedo: ImageFile | RgbaImage | BuiltInSoilName;
          normal?: ImageFile;
          height?: ImageFile;
          roughness?: ImageFile | number;
          invertNormalY: boolean;
      };

let decodeElsewhere: DecodeImage;

/** No canvas is used: it multiplies colour by alpha, and a browser that resists fingerprinting fills it with noise. */
async function decodeAsync({ bytes, label }: ImageFile): Promise<RgbaImage> {
    try {
        const format = detectImageFormat(bytes);
        if (format === "png") return toRgba(readPngPixels(bytes, label, checkImageSize));
        return await decodeElsewhere(format, bytes);
    } catch (error) {
        throw TerrainError.From(error, `Could not decode ${label}`);
    }
}

function paintAtSize(name: BuiltInSoilName, size: number): SoilTexels {
    if (size <= LARGEST_PAINTING) return paintSoil(name, size);
    const { albedoHeight, normalRoughness } = paintSoil(name, LARGEST_PAINTING);
    return { albedoHeight: enlarged(albedoHeight, size), normalRoughness: enlarged(normalRoughness, size) };
}

const api = {
    connectDecoders(port: MessagePort): void {
        decodeElsewhere = wrap<DecodeImage>(port);
    },

    async buildTile(recipe: SoilRecipe, layout: AtlasLayout, withRoughness: boolean): Promise<AtlasTile> {
        if ("builtIn" in recipe) {
            if (layout.tileSize <= LARGEST_PAINTING) return paintingApi.buildTile(recipe, layout, withRoughness);
            return moved(buildAtlasTile(paintAtSize(recipe.builtIn, layout.tileSize), layout, withRoughness));
        }
        const { albedo, normal, height, roughness, invertNormalY } = recipe;
        const images = {
            albedo:
                typeof albedo === "string"
                    ? paintAtSize(albedo, layout.tileSize)
                    : "bytes" in albedo
                      ? await decodeAsync(albedo)
                      : albedo,
            normal: normal && (await decodeAsync(normal)),
            height: height && (await decodeAsync(height)),
            roughness: typeof roughness === "object" ? await decodeAsync(roughness) : roughness,
            invertNormalY,
        };
        return moved(buildAtlasTile(packSoil(images, layout.tileSize), layout, withRoughness));
    },

    /** Also lists the values that occur in alpha. */
    async decode(file: ImageFile): Promise<RgbaImage & { alphas: number[] }> {
        const image = await decodeAsync(file);
        const seen = new Uint8Array(256);
        for (let at = 3; at < image.data.length; at += 4) seen[image.data[at]] = 1;
        return moved({ ...image, alphas: [...seen.keys()].filter((alpha) => seen[alpha]) });
    },

    async decodeColorMap(file: ImageFile, strength: number, isTopDown: boolean): Promise<RgbaImage[]> {
        return moved(buildColorLevels(await decodeAsync(file), strength, isTopDown));
    },

    paintGrain: paintingApi.paintGrain,
};

export type SoilWorker = typeof api;

expose(api);
