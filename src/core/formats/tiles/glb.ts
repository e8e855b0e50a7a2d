// The binary container of glTF: a header, a chunk of JSON and a chunk of data.
import { TerrainError } from "../../terrainError.js";

const MAGIC = 0x46546c67;
const JSON_CHUNK = 0x4e4f534a;
const DATA_CHUNK = 0x004e4942;
/** The number of bytes before the JSON, and the number before the data within its chunk. */
const HEADER = 20;
const CHUNK_HEADER = 8;

/** glTF's names for the types of numbers. */
export const COMPONENT = { int8: 5120, uint8: 5121, uint16: 5123, float32: 5126 } as const;
export const MESHOPT = "EXT_meshopt_compression";

export function paddedTo4(length: number): number {
    return (length + 3) & ~3;
}

/** The length of `data` must be a multiple of 4. */
export function packGlb(json: object, data: Uint8Array): Uint8Array {
    const text = new TextEncoder().encode(JSON.stringify(json));
    const textEnd = HEADER + paddedTo4(text.length);
    const bytes = new Uint8Array(textEnd + (data.length > 0 ? CHUNK_HEADER + data.length : 0));
    const view = new DataView(bytes.buffer);
    const write = (at: number, ...words: number[]): void => words.forEach((word, n) => view.setUint32(at + 4 * n, word, true));
    write(0, MAGIC, 2, bytes.length, textEnd - HEADER, JSON_CHUNK);
    bytes.fill(0x20, HEADER, textEnd).set(text, HEADER);
    if (data.length > 0) {
        write(textEnd, data.length, DATA_CHUNK);
        bytes.set(data, textEnd + CHUNK_HEADER);
    }
    return bytes;
}

/** Splits a GLB into its JSON and its binary data. `data` is a view of `bytes`, not a copy. */
export function unpackGlb(bytes: Uint8Array): { json: unknown; data: Uint8Array } {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const word = (at: number): number => view.getUint32(at, true);
    if (bytes.length < HEADER || word(0) !== MAGIC) throw new TerrainError("it is not a GLB file");
    if (word(8) > bytes.length) throw new TerrainError(`it is cut short, at ${bytes.length} of ${word(8)} bytes`);
    const textEnd = HEADER + word(12);
    if (word(4) !== 2 || word(16) !== JSON_CHUNK || textEnd > word(8)) throw new TerrainError("its header is damaged");
    return {
        json: JSON.parse(new TextDecoder().decode(bytes.subarray(HEADER, textEnd))),
        data: bytes.subarray(textEnd + CHUNK_HEADER, word(8)),
    };
}
