// Deflate (RFC 1951) and zlib (RFC 1950), with the size of the result known beforehand. The libraries' own calls go on for as
// long as the data asks, which can be a thousand times its length.
import { Inflate } from "fflate";

/** Deflate cannot shrink anything by more than this. */
export const BEST_DEFLATE_RATIO = 1032;
/** Twice the longest stored block, which yields nothing until all of it has come. */
const LONGEST_SILENCE = 2 ** 17;
const ZLIB_HEADER = 2;
const DEFLATE_METHOD = 8;

/** The first `most` bytes that raw deflate data holds, or all of them if there are fewer. */
export function inflateAtMost(data: Uint8Array, most: number): Uint8Array {
    const output = new Uint8Array(Math.min(most, BEST_DEFLATE_RATIO * data.length));
    let written = 0;
    let silence = 0;
    const stream = new Inflate((piece) => {
        const kept = piece.subarray(0, output.length - written);
        output.set(kept, written);
        written += kept.length;
        if (kept.length > 0) silence = 0;
    });
    // A step's length bounds how far it can overshoot.
    const step = Math.min(Math.max(most >>> 6, 256), 2 ** 14);
    for (let at = 0; at < data.length && written < most && silence < LONGEST_SILENCE; at += step) {
        silence += step;
        stream.push(data.subarray(at, at + step));
    }
    return output.subarray(0, written);
}

/** The same for data with zlib's header. */
export function unzlibAtMost(data: Uint8Array, most: number): Uint8Array {
    if ((data[0] & 15) !== DEFLATE_METHOD || (256 * data[0] + data[1]) % 31 !== 0) throw new Error("a zlib header is wrong");
    return inflateAtMost(data.subarray(ZLIB_HEADER), most);
}
