import type { GeoTIFFImage } from "geotiff";
import { channelOf, isBlank, isCutOut, unpremultiplied, withHoles } from "./alpha.js";
import type { ReadOptions } from "./options.js";
import { alphaFromKey, rasterFromPixels, type Pixels } from "./pixels.js";
import { turnNorthUp } from "./placement.js";
import { checkGridSize, damaged, unreadable, type Raster, type Samples } from "./raster.js";
import { asLevelsIfStretched } from "./stretch.js";
import { readBands } from "./tiffBands.js";
import { openImage, readGeoKeys, UNSIGNED } from "./tiffDirectory.js";
import { withoutLaterUnits } from "./tiffFirstReader.js";
import { placementOf } from "./tiffPlacement.js";
import { checkSupported } from "./tiffSupport.js";
import { meaningOf } from "./tiffUnits.js";
import { isNormalised } from "./toHeightGrid.js";
import { unknownHeightUnit } from "./unitNames.js";

const RGB = 2;
const PALETTE = 3;
/** Kinds of extra sample. */
const PREMULTIPLIED_ALPHA = 1;
const ALPHA = 2;

/** The samples of an image, and what the file says of their transparency. */
interface Bands {
    /** One channel, or interleaved RGB or RGBA. */
    data: Samples;
    alpha?: Samples;
    /** The internal mask, which is 0 in holes. */
    mask?: Samples;
}

/** Reads the first image of a TIFF or BigTIFF: its first band, or its colour if it is a picture. */
export async function decodeGeoTiff(bytes: Uint8Array, fileName: string, options: ReadOptions): Promise<Raster> {
    const { isFirstReader } = options;
    try {
        const { image, maskImage } = await openImage(bytes, isFirstReader);
        const columns = image.getWidth();
        const rows = image.getHeight();
        checkGridSize(columns, rows);
        checkSupported(image, maskImage, fileName);
        const keys = isFirstReader ? withoutLaterUnits(readGeoKeys(image)) : readGeoKeys(image);
        const placement = placementOf(image, keys, isFirstReader);
        const declared = image.fileDirectory.getValue("GDAL_NODATA");
        const noData = declared ? parseFloat(declared) : undefined;

        const photometric = image.fileDirectory.getValue("PhotometricInterpretation");
        if (photometric === PALETTE && !options.encoding) {
            throw unreadable(fileName, `it has a colour palette. Set encoding to "red" to take its indices as heights`, [
                "encoding",
            ]);
        }
        const unsignedBits = image.getSampleFormat() === UNSIGNED ? image.getBitsPerSample() : undefined;
        const hasPixelDepth = unsignedBits !== undefined && unsignedBits <= 16;
        const isPacked = options.encoding !== undefined && options.encoding !== "red";
        const channels = hasPixelDepth && image.getSamplesPerPixel() >= 3 && (photometric === RGB || isPacked) ? 3 : 1;
        const alphaBand = isFirstReader || options.encoding === "red" ? undefined : alphaBandOf(image);
        const fill = isFirstReader ? noData : (noData ?? options.noData);
        const bands = await readChannels(bytes, image, channels, alphaBand?.band, fill);
        if (maskImage) bands.mask = await readBands(bytes, maskImage, [0], 0);

        let raster: Raster;
        let unknownUnit: string | undefined;
        // Terrain editors export pictures: unsigned levels with no place on Earth.
        if (channels > 1 || isPacked || (hasPixelDepth && !placement)) {
            const fullScale = 2 ** image.getBitsPerSample() - 1;
            const stride = bands.data.length / (columns * rows);
            const alpha = bands.alpha ?? bands.mask;
            const pixels = { data: bands.data, alpha, columns, rows, channels: stride, fullScale } as Pixels;
            if (channels > 1 && noData !== undefined && options.noData === undefined) {
                pixels.alpha ??= alphaFromKey(pixels, [noData, noData, noData]);
            }
            raster = { noData: channels > 1 ? undefined : noData, ...rasterFromPixels(pixels, fileName, options) };
        } else {
            const stated = await meaningOf(image, keys, placement !== undefined, isFirstReader);
            unknownUnit = stated.unknownUnit;
            raster = { values: bands.data, columns, rows, meaning: stated.meaning, noData };
        }
        raster.values = cutHoles(raster, bands, !isPacked && alphaBand?.isPremultiplied === true);
        if (placement) turnNorthUp(raster, placement);
        raster = asLevelsIfStretched({ ...raster, cell: placement?.cell }, unsignedBits, options);
        if (unknownUnit) checkUnitIsSettled(unknownUnit, raster, fileName, options);
        return raster;
    } catch (error) {
        throw damaged(fileName, "TIFF", error);
    }
}

function alphaBandOf(image: GeoTIFFImage): { band: number; isPremultiplied: boolean } | undefined {
    const count = image.getSamplesPerPixel();
    // Some writers of RGBA leave the tag out.
    const isRgba = count === 4 && image.fileDirectory.getValue("PhotometricInterpretation") === RGB;
    const kinds = Array.from(image.fileDirectory.getValue("ExtraSamples") ?? (isRgba ? [ALPHA] : []));
    const index = kinds.findIndex((kind) => kind === ALPHA || kind === PREMULTIPLIED_ALPHA);
    const band = count - kinds.length + index;
    return index >= 0 && band > 0 ? { band, isPremultiplied: kinds[index] === PREMULTIPLIED_ALPHA } : undefined;
}

/** Reads the first `channels` bands, and the alpha band if there is one. */
async function readChannels(
    bytes: Uint8Array,
    image: GeoTIFFImage,
    channels: number,
    alphaBand?: number,
    noData?: number,
): Promise<Bands> {
    const wanted = [0, 1, 2].slice(0, channels);
    if (alphaBand === undefined) return { data: await readBands(bytes, image, wanted, noData) };
    const all = await readBands(bytes, image, [...wanted, alphaBand], noData);
    return { data: channels > 1 ? all : channelOf(all, 2, 0), alpha: channelOf(all, channels + 1, channels) };
}

function cutHoles({ values, meaning }: Raster, { alpha, mask }: Bands, isPremultiplied: boolean): Samples {
    let heights = values;
    if (alpha && (isCutOut(alpha) || (meaning.kind !== "levels" && isBlank(values, alpha)))) {
        heights = isPremultiplied ? unpremultiplied(values, alpha) : withHoles(values, alpha);
    }
    return mask ? withHoles(heights, mask) : heights;
}

/** A unit does not matter to values that the user's range maps. */
function checkUnitIsSettled(unit: string, { meaning, values }: Raster, fileName: string, options: ReadOptions): void {
    if (meaning.kind === "levels" || options.heightUnit !== undefined) return;
    if (meaning.kind === "float" && options.maxHeight !== undefined && (meaning.origin === "file" || isNormalised(values)))
        return;
    throw unknownHeightUnit(fileName, unit);
}
