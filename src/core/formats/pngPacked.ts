import { decode } from "fast-png";
import { unzlibSync, zlibSync } from "fflate";

/** First column, first row, column step and row step of each pass. */
const ADAM7 = [
    [0, 0, 8, 8],
    [4, 0, 8, 8],
    [0, 4, 4, 8],
    [2, 0, 4, 4],
    [0, 2, 2, 4],
    [1, 0, 2, 2],
    [0, 1, 1, 2],
];
const INTERLACE_BYTE = 28;
const HEADER_END = 33;

/** Reads a PNG of 1, 2 or 4 bits into one byte a pixel. `compressed` holds the bodies of its IDAT chunks. */
export function readPackedPng(
    bytes: Uint8Array,
    compressed: Uint8Array[],
    columns: number,
    rows: number,
    depth: number,
): Uint8Array {
    const values = new Uint8Array(columns * rows);
    const unpack = (packed: ArrayLike<number>, [left, top, stepX, stepY]: number[]): void => {
        for (let y = top, bit = 0; y < rows; y += stepY, bit = Math.ceil(bit / 8) * 8) {
            for (let x = left; x < columns; x += stepX, bit += depth) {
                values[y * columns + x] = (packed[bit >>> 3] >> (8 - depth - (bit & 7))) & ((1 << depth) - 1);
            }
        }
    };
    if (bytes[INTERLACE_BYTE] === 0) {
        unpack(decode(bytes, { checkCrc: true }).data, [0, 0, 1, 1]);
        return values;
    }

    // fast-png de-interlaces whole bytes only. Each pass is a plain image in itself, so it gets them one by one.
    let filtered = unzlibSync(concat(compressed));
    for (const pass of ADAM7) {
        const width = Math.ceil((columns - pass[0]) / pass[2]);
        const height = Math.ceil((rows - pass[1]) / pass[3]);
        if (width <= 0 || height <= 0) continue;
        const size = height * (1 + Math.ceil((width * depth) / 8));
        if (size > filtered.length) throw new Error("the pixels end early");
        unpack(decode(plainPng(bytes, width, height, filtered.subarray(0, size))).data, pass);
        filtered = filtered.subarray(size);
    }
    return values;
}

/** A PNG with the depth of `original`, without interlacing or valid checksums. */
function plainPng(original: Uint8Array, width: number, height: number, filtered: Uint8Array): Uint8Array {
    const body = zlibSync(filtered, { level: 0 });
    const text = new TextEncoder();
    const png = concat([original.subarray(0, HEADER_END), text.encode("sizeIDAT"), body, text.encode("csum\0\0\0\0IENDcsum")]);
    const view = new DataView(png.buffer);
    view.setUint32(16, width);
    view.setUint32(20, height);
    view.setUint8(INTERLACE_BYTE, 0);
    view.setUint32(HEADER_END, body.length);
    return png;
}

function concat(parts: Uint8Array[]): Uint8Array {
    const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
    let offset = 0;
    for (const part of parts) {
        whole.set(part, offset);
        offset += part.length;
    }
    return whole;
}
