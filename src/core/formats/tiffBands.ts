import type { GeoTIFFImage } from "geotiff";
import { checkGridSize, type Samples } from "./raster.js";
import { createBlockReader } from "./tiffBlocks.js";
import { BEST_RATIOS, compressionOf } from "./tiffCodecs.js";

const SEPARATE_PLANES = 2;
const MAX_BANDS = 16;
/** Tiles may overhang a small image by this many bytes in all. */
const MAX_PADDING = 2 ** 28;

/**
 * Reads the listed bands, interleaved, with `noData` or 0 in the blocks that a sparse file leaves out.
 * Unlike `readRasters`, it holds one block at a time and undoes the predictors of big-endian files correctly.
 */
export async function readBands(bytes: Uint8Array, image: GeoTIFFImage, bands: number[], noData?: number): Promise<Samples> {
    const columns = image.getWidth();
    const rows = image.getHeight();
    const blockWidth = image.getTileWidth();
    const blockHeight = image.getTileHeight();
    if (image.isTiled) checkGridSize(blockWidth, blockHeight);
    const isPlanar = image.planarConfiguration === SEPARATE_PLANES;
    const planes = isPlanar ? bands : [0];
    const stride = isPlanar ? 1 : image.getSamplesPerPixel();
    if (!(stride >= 1 && stride <= MAX_BANDS)) throw new Error(`it has ${stride} bands`);

    const offsets = await image.fileDirectory.loadValue(image.isTiled ? "TileOffsets" : "StripOffsets");
    const sizes = await image.fileDirectory.loadValue(image.isTiled ? "TileByteCounts" : "StripByteCounts");
    const across = Math.ceil(columns / blockWidth);
    const perPlane = across * Math.ceil(rows / blockHeight);
    if (!offsets || !sizes || !(Math.min(offsets.length, sizes.length) >= perPlane * (Math.max(...planes) + 1))) {
        throw new Error(`it lists too few blocks for ${columns} × ${rows} samples`);
    }

    const readBlock = await createBlockReader(image, stride, noData);
    const pixelBytes = (stride * image.getBitsPerSample()) / 8;
    if ((perPlane * blockWidth * blockHeight - 4 * columns * rows) * pixelBytes > MAX_PADDING) {
        throw new Error(`its tiles of ${blockWidth} × ${blockHeight} are far larger than the image`);
    }
    const topOf = (index: number): number => Math.floor((index % perPlane) / across) * blockHeight;
    const bestRatio = BEST_RATIOS[compressionOf(image)]!;
    for (const plane of planes) {
        for (let index = plane * perPlane; index < (plane + 1) * perPlane; index++) {
            const top = topOf(index);
            const size = Number(sizes[index]);
            const height = Math.min(blockHeight, rows - top);
            if (!(Number(offsets[index]) + size <= bytes.length)) throw new Error(`it ends before row ${top + height}`);
            if (size !== 0 && size * bestRatio < blockWidth * height * pixelBytes) throw incomplete(top);
        }
    }

    const count = bands.length;
    const values = image.getArrayForSample(0, columns * rows * count);
    for (const [planeNumber, plane] of planes.entries()) {
        // Where each wanted band lies in a pixel of this plane.
        const sources = isPlanar ? [0] : bands;
        for (let index = plane * perPlane; index < (plane + 1) * perPlane; index++) {
            const left = (index % across) * blockWidth;
            const top = topOf(index);
            const width = Math.min(blockWidth, columns - left);
            const height = Math.min(blockHeight, rows - top);
            const start = Number(offsets[index]);
            const stored = bytes.subarray(start, start + Number(sizes[index]));

            // One row serves for all those of a block that is left out.
            const isLeftOut = stored.length === 0;
            const pitch = isLeftOut ? 0 : blockWidth * stride;
            const block = isLeftOut
                ? image.getArrayForSample(0, width * stride).fill(noData ?? 0)
                : await readBlock(stored, left / blockWidth, top / blockHeight, plane);
            if (block.length < pitch * height) throw incomplete(top);
            for (let y = 0; y < height; y++) {
                const from = y * pitch;
                const to = ((top + y) * columns + left) * count + planeNumber;
                if (stride === count) {
                    values.set(block.subarray(from, from + width * count), to);
                    continue;
                }
                for (let band = 0; band < sources.length; band++) {
                    const first = from + sources[band];
                    for (let x = 0; x < width; x++) values[to + x * count + band] = block[first + x * stride];
                }
            }
        }
    }
    return values;
}

function incomplete(top: number): Error {
    return new Error(`the block at row ${top} is incomplete`);
}
