import { BaseDecoder, type GeoTIFFImage } from "geotiff";
import { swapBytes } from "./byteOrder.js";
import { checkGridSize, type Samples } from "./raster.js";
import { BEST_RATIOS, codecOf, COMPRESSION } from "./tiffCodecs.js";

const FLOAT_PREDICTOR = 3;
const SEPARATE_PLANES = 2;
const MAX_BANDS = 16;
/** Tiles may overhang a small image by this many bytes in all. */
const MAX_PADDING = 2 ** 28;

/**
 * Reads the first `bands` bands, interleaved, with `fill` in the blocks that a sparse file leaves out.
 * Unlike `readRasters`, it holds one block at a time and undoes the predictors of big-endian files correctly.
 */
export async function readBands(bytes: Uint8Array, image: GeoTIFFImage, bands: number, fill: number): Promise<Samples> {
    const [columns, rows] = [image.getWidth(), image.getHeight()];
    const [blockWidth, blockHeight] = [image.getTileWidth(), image.getTileHeight()];
    if (image.isTiled) checkGridSize(blockWidth, blockHeight);
    const planes = image.planarConfiguration === SEPARATE_PLANES ? bands : 1;
    const stride = image.planarConfiguration === SEPARATE_PLANES ? 1 : image.getSamplesPerPixel();
    if (!(stride >= 1 && stride <= MAX_BANDS)) throw new Error(`it has ${stride} bands`);

    const offsets = await image.fileDirectory.loadValue(image.isTiled ? "TileOffsets" : "StripOffsets");
    const sizes = await image.fileDirectory.loadValue(image.isTiled ? "TileByteCounts" : "StripByteCounts");
    const across = Math.ceil(columns / blockWidth);
    const perPlane = across * Math.ceil(rows / blockHeight);
    if (!offsets || !sizes || !(Math.min(offsets.length, sizes.length) >= perPlane * planes)) {
        throw new Error(`it lists too few blocks for ${columns} × ${rows} samples`);
    }

    const decoder = await createDecoder(image, stride);
    const pixelBytes = (stride * image.getBitsPerSample()) / 8;
    if ((perPlane * blockWidth * blockHeight - 4 * columns * rows) * pixelBytes > MAX_PADDING) {
        throw new Error(`its tiles of ${blockWidth} × ${blockHeight} are far larger than the image`);
    }
    const topOf = (index: number): number => Math.floor((index % perPlane) / across) * blockHeight;
    const bestRatio = BEST_RATIOS[compressionOf(image)]!;
    for (let index = 0; index < perPlane * planes; index++) {
        const [top, size] = [topOf(index), Number(sizes[index])];
        const height = Math.min(blockHeight, rows - top);
        if (!(Number(offsets[index]) + size <= bytes.length)) throw new Error(`it ends before row ${top + height}`);
        if (size !== 0 && size * bestRatio < blockWidth * height * pixelBytes) throw incomplete(top);
    }

    const values = image.getArrayForSample(0, columns * rows * bands);
    for (let index = 0; index < perPlane * planes; index++) {
        const plane = Math.floor(index / perPlane);
        const [left, top] = [(index % across) * blockWidth, topOf(index)];
        const [width, height] = [Math.min(blockWidth, columns - left), Math.min(blockHeight, rows - top)];
        const [start, end] = [Number(offsets[index]), Number(offsets[index]) + Number(sizes[index])];

        // One row serves for all those of a block that is left out.
        const [block, pitch] =
            end > start
                ? [
                      image.getArrayForSample(
                          0,
                          (await decoder.decode(new Uint8Array(bytes.subarray(start, end)).buffer)) as ArrayBuffer,
                      ),
                      blockWidth * stride,
                  ]
                : [image.getArrayForSample(0, width * stride).fill(fill), 0];
        if (block.length < pitch * height) throw incomplete(top);
        for (let y = 0; y < height; y++) {
            const [from, to] = [y * pitch, ((top + y) * columns + left) * bands + plane];
            if (stride === bands) {
                values.set(block.subarray(from, from + width * bands), to);
                continue;
            }
            for (let band = 0; band < bands / planes; band++) {
                for (let x = 0; x < width; x++) values[to + x * bands + band] = block[from + x * stride + band];
            }
        }
    }
    return values;
}

function incomplete(top: number): Error {
    return new Error(`the block at row ${top} is incomplete`);
}

function compressionOf(image: GeoTIFFImage): number {
    return image.fileDirectory.getValue("Compression") ?? COMPRESSION.none;
}

/** A decoder whose blocks come out little-endian. */
async function createDecoder(image: GeoTIFFImage, stride: number): Promise<BaseDecoder> {
    const directory = image.fileDirectory;
    const compression = compressionOf(image);
    const bits = image.getBitsPerSample();
    if (![8, 16, 32, 64].includes(bits) || image.getArrayForSample(0, 0).BYTES_PER_ELEMENT * 8 !== bits) {
        throw new Error(`it has ${bits}-bit samples; save it with 8, 16 or 32-bit integers, or 32 or 64-bit floats`);
    }
    // The library lacks LZMA, needs a canvas for WebP and leaves JPEG colour unconverted.
    if (!BEST_RATIOS[compression] || (compression === COMPRESSION.jpeg && stride > 1)) {
        throw new Error("its compression cannot be read here; save it with Deflate or LZW");
    }

    const predictor = (await directory.loadValue("Predictor")) ?? 1;
    const parameters = {
        tileWidth: image.getTileWidth(),
        tileHeight: image.getTileHeight(),
        planarConfiguration: image.planarConfiguration,
        bitsPerSample: new Array<number>(stride).fill(bits),
        predictor,
        JPEGTables: await directory.loadValue("JPEGTables"),
        LercParameters: await directory.loadValue("LercParameters"),
    };
    const blockBytes = (parameters.tileWidth * parameters.tileHeight * stride * bits) / 8;
    const expand = await codecOf(compression, parameters, blockBytes);

    const decoder = new BaseDecoder(parameters);
    decoder.decodeBlock = async (buffer) => {
        const view = await expand(new Uint8Array(buffer));
        const plain = view.length === view.buffer.byteLength ? view.buffer : view.slice().buffer;
        // The float predictor has a byte order of its own.
        if (!image.littleEndian && predictor !== FLOAT_PREDICTOR) swapBytes(new Uint8Array(plain), bits / 8);
        return plain;
    };
    return decoder;
}
