// Encodes a small picture as a PNG. A canvas is not used, since a browser that resists fingerprinting adds noise to it.
import { zlibSync } from "fflate";
import { crcOf } from "../core/formats/checksum.js";

const SIGNATURE = [0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a];
/** Eight bits, RGB, and the default compression, filters and order. */
const FORMAT = [8, 2, 0, 0, 0];

const bigEndian = (value: number): number[] => [24, 16, 8, 0].map((shift) => (value >>> shift) & 255);

function chunkOf(type: string, body: Iterable<number>): number[] {
    const content = Uint8Array.from([...new TextEncoder().encode(type), ...body]);
    return [...bigEndian(content.length - type.length), ...content, ...bigEndian(crcOf(content))];
}

/** A data URL of the square of `side` pixels in the middle of an RGBA image, without its alpha. */
export function toPngUrl(pixels: Uint8Array, width: number, height: number, side: number): string {
    const corner = ((height - side) / 2) * width + (width - side) / 2;
    // Each row starts with a zero, for no filter.
    const rowBytes = 1 + 3 * side;
    const rows = new Uint8Array(side * rowBytes);
    for (let y = 0; y < side; y++) {
        for (let x = 0; x < side; x++) {
            const from = 4 * (corner + y * width + x);
            rows.set(pixels.subarray(from, from + 3), y * rowBytes + 1 + 3 * x);
        }
    }
    const header = chunkOf("IHDR", [...bigEndian(side), ...bigEndian(side), ...FORMAT]);
    const file = [...SIGNATURE, ...header, ...chunkOf("IDAT", zlibSync(rows)), ...chunkOf("IEND", [])];
    const text = file.map((byte) => String.fromCharCode(byte)).join("");
    return `data:image/png;base64,${btoa(text)}`;
}
