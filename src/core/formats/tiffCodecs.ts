// The geotiff package's codecs take a block's word for its size, and some never return from a corrupt one. These stop at the
// size that the file's directory gives.
import { getDecoder, type BaseDecoder } from "geotiff";
import { ZSTDDecoder } from "zstddec";
import { startWasmAsync } from "../startWasm.js";
import { BEST_DEFLATE_RATIO, unzlibAtMost } from "./inflate.js";
import { readFrameSize } from "./jpegFrame.js";
import { expandLzw } from "./tiffLzw.js";

export const COMPRESSION = {
    none: 1,
    lzw: 5,
    jpeg: 7,
    deflate: 8,
    packBits: 32773,
    oldDeflate: 32946,
    lerc: 34887,
    zstd: 50000,
} as const;

/** The most bytes that one stored byte can stand for. A flat block of LERC has no such limit. */
export const BEST_RATIOS: Partial<Record<number, number>> = {
    [COMPRESSION.none]: 1,
    [COMPRESSION.lzw]: 4096,
    [COMPRESSION.jpeg]: 1024,
    [COMPRESSION.deflate]: BEST_DEFLATE_RATIO,
    [COMPRESSION.packBits]: 64,
    [COMPRESSION.oldDeflate]: BEST_DEFLATE_RATIO,
    [COMPRESSION.lerc]: Infinity,
    [COMPRESSION.zstd]: 2 ** 15,
};

/** What LERC's own output is compressed with, by the second of its parameters. */
const AFTER_LERC = [COMPRESSION.none, COMPRESSION.deflate, COMPRESSION.zstd];

/** The result may be a view of the block. */
type Expand = (block: Uint8Array) => Uint8Array | Promise<Uint8Array>;
type Parameters = BaseDecoder["parameters"] & { LercParameters?: ArrayLike<number> };

/** `size` is the length of a whole block. */
export async function codecOf(compression: number, parameters: Parameters, size: number): Promise<Expand> {
    switch (compression) {
        case COMPRESSION.none:
            return (block) => block.subarray(0, size);
        case COMPRESSION.lzw:
            return (block) => expandLzw(block, size);
        case COMPRESSION.deflate:
        case COMPRESSION.oldDeflate:
            return (block) => unzlibAtMost(block, size);
        case COMPRESSION.packBits:
            return (block) => expandPackBits(block, size);
        case COMPRESSION.zstd: {
            const zstd = new ZSTDDecoder();
            await startWasmAsync(zstd.init(), "The Zstandard decoder");
            return (block) => zstd.decode(block, size);
        }
        case COMPRESSION.jpeg: {
            const expand = await libraryCodecOf(compression, parameters);
            return (block) => {
                const { columns, rows } = readFrameSize(block);
                // A last strip may be padded to whole squares of 8 or 16 pixels.
                if (columns * (rows - 15) > size || columns > parameters.tileWidth + 15) throw tooLarge();
                return expand(block);
            };
        }
        case COMPRESSION.lerc: {
            const unwrap = await codecOf(AFTER_LERC[parameters.LercParameters?.[1] ?? 0], parameters, 2 * size + 1024);
            const expand = await libraryCodecOf(compression, { ...parameters, LercParameters: [0, 0] });
            return async (block) => expand(firstLercBlob(await unwrap(block), size));
        }
        default:
            throw new Error("its compression is unknown");
    }
}

async function libraryCodecOf(compression: number, parameters: Parameters): Promise<Expand> {
    const codec = await getDecoder(compression, parameters);
    return async (block) => new Uint8Array(await codec.decodeBlock(new Uint8Array(block).buffer));
}

function tooLarge(): Error {
    return new Error("a block is larger than the file's directory says");
}

/** A Lerc2 header is its name and version, a checksum from version 3, rows, columns, a depth from version 4, two counts and a length. */
function firstLercBlob(block: Uint8Array, size: number): Uint8Array {
    if (String.fromCharCode(...block.subarray(0, 6)) !== "Lerc2 ") throw new Error("a block is not LERC 2");
    const view = new DataView(block.buffer, block.byteOffset, block.length);
    const word = (at: number): number => view.getUint32(at, true);
    const version = word(6);
    const shape = version >= 3 ? 14 : 10;
    const [depth, counts] = version >= 4 ? [word(shape + 8), shape + 12] : [1, shape + 8];
    if (word(shape) * word(shape + 4) * Math.max(depth, 1) > size || word(counts + 4) ** 2 > 2 ** 16) throw tooLarge();
    // The library drops the mask that stands for NaN, and gives 0 there.
    if (word(counts) < word(shape) * word(shape + 4))
        throw new Error("its LERC data has NaN for holes; save it with Deflate or LZW");
    return block.subarray(0, word(counts + 8));
}

/** TIFF 6.0, section 9. */
function expandPackBits(input: Uint8Array, size: number): Uint8Array {
    const output = new Uint8Array(size);
    let written = 0;
    for (let read = 0; read + 1 < input.length && written < size;) {
        const code = input[read++];
        if (code < 128) {
            const run = input.subarray(read, read + Math.min(code + 1, size - written));
            output.set(run, written);
            read += code + 1;
            written += run.length;
        } else if (code > 128) {
            output.fill(input[read++], written, written + 257 - code);
            written += 257 - code;
        }
    }
    return output.subarray(0, written);
}
