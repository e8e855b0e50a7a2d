// Expands a block of LERC. The geotiff package's own codec drops the block's mask, which says where the holes are.
import Lerc from "lerc";
import type { Samples } from "./raster.js";

export interface LercBlock {
    /** The bands in a pixel of the block. */
    samplesPerPixel: number;
    /** The value for holes among integers. Floats take NaN. */
    noData?: number;
}

const OPAQUE = 255;

/** Returns interleaved samples. `size` is the length of a whole block, in bytes. */
export function expandLerc(block: Uint8Array, size: number, { samplesPerPixel, noData }: LercBlock): Uint8Array {
    const blobs = new Uint8Array(block.subarray(0, checkBlobs(block, size)));
    const { pixels, mask, dimCount } = Lerc.decode(blobs.buffer, { returnPixelInterleavedDims: true });
    let [samples] = pixels;
    const pixelCount = samples.length / dimCount;
    const storedBands = dimCount * pixels.length;
    // Bands whose holes differ are stored one after another, and an alpha band of bytes may be stored only as the mask.
    const isAlphaInMask = storedBands === samplesPerPixel - 1;
    if (storedBands !== samplesPerPixel && !isAlphaInMask) throw new Error("a LERC block has the wrong number of bands");
    if (dimCount < samplesPerPixel) samples = interleave(pixels, dimCount, samplesPerPixel);

    if (isAlphaInMask) {
        for (let i = 0; i < pixelCount; i++) samples[i * samplesPerPixel + storedBands] = !mask || mask[i] ? OPAQUE : 0;
    } else if (mask?.includes(0)) {
        const hole = samples instanceof Float32Array || samples instanceof Float64Array ? NaN : noData;
        if (hole === undefined) throw new Error("its LERC data has holes and no value for them. Set noData to an unused value");
        for (let i = 0; i < pixelCount; i++) if (!mask[i]) samples.fill(hole, i * samplesPerPixel, (i + 1) * samplesPerPixel);
    }
    return new Uint8Array(samples.buffer, samples.byteOffset, samples.byteLength);
}

/** Puts blobs of `depth` bands each side by side, in pixels of `stride` bands. */
function interleave(blobs: Samples[], depth: number, stride: number): Samples {
    const pixelCount = blobs[0].length / depth;
    const samples = new (blobs[0].constructor as new (length: number) => Samples)(pixelCount * stride);
    blobs.forEach((blob, index) => {
        for (let band = 0; band < depth; band++) {
            for (let i = 0; i < pixelCount; i++) samples[i * stride + index * depth + band] = blob[i * depth + band];
        }
    });
    return samples;
}

/**
 * Refuses blobs that claim more than `size` samples, as the library would allocate them. Returns where the last one ends.
 * A Lerc2 header is its name and version, a checksum from version 3, rows, columns, a depth from version 4, two counts and a length.
 */
function checkBlobs(block: Uint8Array, size: number): number {
    const view = new DataView(block.buffer, block.byteOffset, block.length);
    let start = 0;
    let sampleCount = 0;
    const word = (at: number): number => view.getUint32(start + at, true);
    while (String.fromCharCode(...block.subarray(start, start + 6)) === "Lerc2 ") {
        const version = word(6);
        const shape = version >= 3 ? 14 : 10;
        const depth = version >= 4 ? word(shape + 8) : 1;
        const counts = shape + (version >= 4 ? 12 : 8);
        sampleCount += word(shape) * word(shape + 4) * Math.max(depth, 1);
        if (sampleCount > size || word(counts + 4) > 256) throw new Error("a block is larger than the file's directory says");
        const length = word(counts + 8);
        if (length <= counts) throw new Error("a LERC block is shorter than its header");
        start += length;
    }
    if (start === 0) throw new Error("a block is not LERC 2");
    return start;
}
