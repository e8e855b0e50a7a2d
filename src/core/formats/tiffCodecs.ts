// The geotiff package's codecs take a block's word for its size, and some never return from a corrupt one. These stop at the
// size that the file's directory gives.
import { getDecoder, type BaseDecoder, type GeoTIFFImage } from "geotiff";
import { ZSTDDecoder } from "zstddec";
import { startWasmAsync } from "../startWasm.js";
import { BEST_DEFLATE_RATIO, unzlibAtMost } from "./inflate.js";
import { readFrameSize } from "./jpegFrame.js";
import { expandLerc, type LercBlock } from "./tiffLerc.js";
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
type Parameters = BaseDecoder["parameters"] & LercBlock & { LercParameters?: ArrayLike<number> };

export function compressionOf(image: GeoTIFFImage): number {
    return image.fileDirectory.getValue("Compression") ?? COMPRESSION.none;
}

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
            return async (block) => expandLerc(await unwrap(block), size, parameters);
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
