// gzip (RFC 1952), with the limit and the checksums that fflate leaves to its caller.
import { Gunzip } from "fflate";
import { crcOf } from "../checksum.js";
import { headOf } from "../heightmapFile.js";

const HEADER_BYTES = 10;
const TRAILER_BYTES = 8;
const HAS_EXTRA_FIELD = 4;
const HAS_NAME = 8;
/** Each step unpacks to at most about a thousand times this. */
const STEP = 2 ** 15;
/** A member that was cut short claims any size, so a large claim is believed only once the data has grown as it says. */
const GROWTH_THAT_CONFIRMS = 200;

/** The name that the file had when it was packed, or "". */
export function nameInGzip(bytes: Uint8Array): string {
    const hasNameFirst = (bytes[3] & (HAS_NAME | HAS_EXTRA_FIELD)) === HAS_NAME;
    return hasNameFirst ? headOf(bytes.subarray(HEADER_BYTES)).split("\0")[0] : "";
}

/** The unpacked file, or undefined if it is longer than `most` bytes. Throws if it is damaged. */
export function gunzipAtMost(padded: Uint8Array, most: number): Uint8Array | undefined {
    // Tape tools and some servers pad a file with zeros. Its last field, the size, may end in three zeros of its own.
    let contentEnd = padded.length;
    while (padded[contentEnd - 1] === 0) contentEnd--;
    const bytes = padded.subarray(0, contentEnd + 3);
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const claimedSize = view.getUint32(bytes.length - 4, true);
    const pieces: Uint8Array[] = [];
    let size = 0;
    const stream = new Gunzip((piece) => {
        pieces.push(piece);
        size += piece.length;
    });
    // A file may be several members in a row, each with a checksum of its own.
    const ends: { packed: number; unpacked: number }[] = [];
    stream.onmember = (packed) => ends.push({ packed, unpacked: size });
    for (let at = 0; at < bytes.length; at += STEP) {
        stream.push(bytes.subarray(at, at + STEP), at + STEP >= bytes.length);
        if (size > most || (claimedSize > most && size > GROWTH_THAT_CONFIRMS * (at + STEP))) return undefined;
    }
    const lastSize = size - (ends.at(-1)?.unpacked ?? 0);
    const zerosInSize = Math.floor(Math.clz32(lastSize) / 8);
    const isEmptyLast = lastSize === 0 && padded.length - contentEnd >= TRAILER_BYTES;
    if (!isEmptyLast) ends.push({ packed: contentEnd + zerosInSize, unpacked: size });

    const file = new Uint8Array(size);
    let written = 0;
    for (const piece of pieces) {
        file.set(piece, written);
        written += piece.length;
    }
    let start = 0;
    for (const { packed, unpacked } of ends) {
        const crc = view.getUint32(packed - TRAILER_BYTES, true);
        if (crcOf(file.subarray(start, unpacked)) !== crc) throw new Error("its checksum is wrong");
        start = unpacked;
    }
    return file;
}
