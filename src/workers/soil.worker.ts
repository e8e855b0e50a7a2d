import { expose } from "comlink";
import { readPngPixels } from "../core/formats/png.js";
import type { AtlasLayout } from "../core/soil/atlasLayout.js";
import { buildAtlasTile, type AtlasTile } from "../core/soil/atlasTile.js";
import type { BuiltInSoilName } from "../core/soil/builtIn/catalog.js";
import { packSoil, toRgba, type RgbaImage } from "../core/soil/soilImages.js";
import { TerrainError } from "../core/terrainError.js";
import { moved } from "./messages.js";
import { paintAtSize, paintingApi } from "./paintSoils.js";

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

const PNG_SIGNATURE = [0x89, 0x50, 0x4e, 0x47];
const MAX_IMAGE_SIDE = 16384;

function checkSize(columns: number, rows: number): void {
    if (Math.max(columns, rows) > MAX_IMAGE_SIDE)
        throw new Error(`it is ${columns} × ${rows}, and the limit is ${MAX_IMAGE_SIDE} a side`);
}

/** A canvas would multiply colour by alpha, which ruins maps that keep data there; so PNG, the format for those, is read by us. */
async function decodeAsync({ bytes, label }: ImageFile): Promise<RgbaImage> {
    try {
        if (PNG_SIGNATURE.every((byte, at) => bytes[at] === byte)) return toRgba(readPngPixels(bytes, label, checkSize));
        if (typeof createImageBitmap === "undefined") throw new Error("outside a browser it must be a PNG");
        const bitmap = await createImageBitmap(new Blob([bytes as BlobPart]), { colorSpaceConversion: "none" });
        const { width: columns, height: rows } = bitmap;
        checkSize(columns, rows);
        const context = new OffscreenCanvas(columns, rows).getContext("2d", { willReadFrequently: true })!;
        context.drawImage(bitmap, 0, 0);
        bitmap.close();
        return { data: new Uint8Array(context.getImageData(0, 0, columns, rows).data.buffer), columns, rows };
    } catch (error) {
        throw TerrainError.From(error, `Could not decode ${label}`);
    }
}

const api = {
    async buildTile(recipe: SoilRecipe, layout: AtlasLayout, withRoughness: boolean): Promise<AtlasTile> {
        if ("builtIn" in recipe) return paintingApi.buildTile(recipe, layout, withRoughness);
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

    paintGrain: paintingApi.paintGrain,
};

export type SoilWorker = typeof api;

expose(api);
