import { unzlibSync, zlibSync } from "fflate";
import { decompressB44 } from "hdrify/dist/exr/decompressB44.js";
import { decompressDwa } from "hdrify/dist/exr/decompressDwa.js";
import { decompressPiz } from "hdrify/dist/exr/decompressPiz.js";
import { decompressPxr24 } from "hdrify/dist/exr/decompressPxr24.js";
import { decompressRleBlock } from "hdrify/dist/exr/decompressRle.js";
import { decompressZip } from "hdrify/dist/exr/decompressZip.js";
import type { ExrChannel } from "hdrify/dist/exr/exrTypes.js";

export const UINT = 0;
export const HALF = 1;

export type Decompress = (
    data: Uint8Array,
    width: number,
    channels: ExrChannel[],
    dataSize: number,
    height: number,
) => Uint8Array;

/** Rows in a block, and the codec, by compression number. */
export const CODECS: [number, Decompress][] = [
    [1, (data) => data],
    [1, (data, width, channels, _, height) => decompressRleBlock(data, width * height * pixelBytes(channels))],
    [1, decompressZip],
    [16, decompressZip],
    [32, decompressPiz],
    [16, decompressAnyPxr24],
    [32, decompressB44],
    [32, decompressB44],
    [32, decompressDwa],
    [256, decompressDwa],
];

export function pixelBytes(channels: ExrChannel[]): number {
    return channels.reduce((sum, { pixelType }) => sum + (pixelType === HALF ? 2 : 4), 0);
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
    if ((width * height * halves) % 2 === 0) return decompressPxr24(data, width, channels, dataSize, height);
    const rows = unzlibSync(data);
    const twice = new Uint8Array(2 * rows.length);
    twice.set(rows);
    return decompressPxr24(zlibSync(twice, { level: 0 }), width, channels, dataSize, 2 * height);
}
