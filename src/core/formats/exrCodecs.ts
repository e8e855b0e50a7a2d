import { zlibSync } from "fflate";
import { decompressB44 } from "hdrify/dist/exr/decompressB44.js";
import { decompressDwa } from "hdrify/dist/exr/decompressDwa.js";
import { decompressPiz } from "hdrify/dist/exr/decompressPiz.js";
import { decompressPxr24 } from "hdrify/dist/exr/decompressPxr24.js";
import { decompressRleBlock } from "hdrify/dist/exr/decompressRle.js";
import { applyExrPredictor, reorderExrPixels } from "hdrify/dist/exr/exrDsp.js";
import type { ExrChannel } from "hdrify/dist/exr/exrTypes.js";
import { BEST_DEFLATE_RATIO, unzlibAtMost } from "./inflate.js";

export const UINT = 0;
export const HALF = 1;

export type Decompress = (
    data: Uint8Array,
    width: number,
    channels: ExrChannel[],
    dataSize: number,
    height: number,
) => Uint8Array;

/** DWA keeps one half of each 8 × 8 floats, and deflates that. */
const BEST_DWA_RATIO = 128 * BEST_DEFLATE_RATIO;
/** Eleven 64-bit fields: the version, nine sizes, and whether the AC coefficients are deflated. */
const DWA_FIELDS = 11;

/** Rows in a block, the codec, and the most bytes that one stored byte can stand for, by compression number. */
export const CODECS: [number, Decompress, number][] = [
    [1, (data) => data, 1],
    [1, (data, width, channels, _, height) => decompressRleBlock(data, width * height * pixelBytes(channels)), 64],
    [1, decompressZip, BEST_DEFLATE_RATIO],
    [16, decompressZip, BEST_DEFLATE_RATIO],
    [32, decompressPiz, 1024],
    [16, decompressAnyPxr24, (BEST_DEFLATE_RATIO * 4) / 3],
    [32, decompressB44, 11],
    [32, decompressB44, 11],
    [32, decompressCheckedDwa, BEST_DWA_RATIO],
    [256, decompressCheckedDwa, BEST_DWA_RATIO],
];

export function pixelBytes(channels: ExrChannel[]): number {
    return channels.reduce((sum, { pixelType }) => sum + (pixelType === HALF ? 2 : 4), 0);
}

/** hdrify inflates without limit. */
function unzlibWithin(data: Uint8Array, most: number): Uint8Array {
    const plain = unzlibAtMost(data, most + 1);
    if (plain.length > most) throw tooLarge();
    return plain;
}

function tooLarge(): Error {
    return new Error("a block is larger than the header says");
}

function decompressZip(data: Uint8Array, width: number, channels: ExrChannel[], _: number, height: number): Uint8Array {
    const differences = unzlibWithin(data, width * height * pixelBytes(channels));
    const plain = new Uint8Array(differences.length);
    applyExrPredictor(differences);
    reorderExrPixels(plain, differences);
    return plain;
}

function decompressCheckedDwa(
    data: Uint8Array,
    width: number,
    channels: ExrChannel[],
    dataSize: number,
    height: number,
): Uint8Array {
    const view = new DataView(data.buffer, data.byteOffset, data.length);
    const fields = Array.from({ length: DWA_FIELDS }, (_, index) => Number(view.getBigUint64(8 * index, true)));
    // Pixels are coded in squares of 8, and run lengths can make data longer.
    const most = 2 * (width + 7) * (height + 7) * pixelBytes(channels);
    if (fields.some((size) => size > most)) throw tooLarge();
    let at = 8 * DWA_FIELDS + (fields[0] < 2 ? 0 : view.getUint16(8 * DWA_FIELDS, true));
    fields.slice(2, 6).forEach((size, stream) => {
        const isHuffman = stream === 1 && fields[10] === 0;
        if (size > 0 && !isHuffman) unzlibWithin(data.subarray(at, at + size), most);
        at += size;
    });
    return decompressDwa(data, width, channels, dataSize, height);
}

/** hdrify's codec needs whole, aligned 32-bit words, which halves at the usual odd sizes (1009, 1025) do not make. */
function decompressAnyPxr24(
    data: Uint8Array,
    width: number,
    channels: ExrChannel[],
    dataSize: number,
    height: number,
): Uint8Array {
    const halves = channels.filter(({ pixelType }) => pixelType === HALF).length;
    if (width % 2 === 1 && halves > 0 && halves < channels.length)
        throw new Error("PXR24 with mixed channel types; save it as ZIP");
    const rows = unzlibWithin(data, width * height * pixelBytes(channels));
    if ((width * height * halves) % 2 === 0)
        return decompressPxr24(zlibSync(rows, { level: 0 }), width, channels, dataSize, height);
    const twice = new Uint8Array(2 * rows.length);
    twice.set(rows);
    return decompressPxr24(zlibSync(twice, { level: 0 }), width, channels, dataSize, 2 * height);
}
