// From one stored strip or tile of a TIFF to its samples.
import { BaseDecoder, type GeoTIFFImage } from "geotiff";
import { swapBytes } from "./byteOrder.js";
import type { Samples } from "./raster.js";
import { codecOf, compressionOf } from "./tiffCodecs.js";
import { FLOAT } from "./tiffDirectory.js";

const NO_PREDICTOR = 1;
const INTEGER_PREDICTOR = 2;
const FLOAT_PREDICTOR = 3;

/** `column` and `row` count blocks. */
type BlockReader = (stored: Uint8Array, column: number, row: number, plane: number) => Promise<Samples>;

/** `stride` is the number of bands in a pixel of a block. */
export async function createBlockReader(image: GeoTIFFImage, stride: number, noData?: number): Promise<BlockReader> {
    const decoder = await createDecoder(image, stride, noData);
    const bits = image.getBitsPerSample();
    const SampleArray = image.getArrayForSample(0, 0).constructor as new (buffer: ArrayBufferLike) => Samples;
    if (bits % 8 !== 0) {
        // This is the only way to the library's unpacking of samples that share bytes.
        return async (_, column, row, plane) => {
            const { data } = await image.getTileOrStrip(column, row, plane, decoder);
            return new SampleArray(data);
        };
    }
    const decode = (stored: Uint8Array): Promise<ArrayBufferLike> => decoder.decode(new Uint8Array(stored).buffer);
    if (bits !== 16 || image.getSampleFormat() !== FLOAT) return async (stored) => new SampleArray(await decode(stored));

    const floats = tabulateHalves(image);
    return async (stored) => {
        const halves = new Uint16Array(await decode(stored));
        const samples = new Float32Array(halves.length);
        for (let i = 0; i < halves.length; i++) samples[i] = floats[halves[i]];
        return samples;
    };
}

/** The value of every 16-bit float, as the library reads it. */
function tabulateHalves(image: GeoTIFFImage): Float32Array {
    const halves = Uint16Array.from({ length: 2 ** 16 }, (_, bits) => bits);
    const read = image.getReaderForSample(0).bind(new DataView(halves.buffer));
    return Float32Array.from(halves, (bits) => read(2 * bits, true));
}

/** A decoder whose blocks come out little-endian. */
async function createDecoder(image: GeoTIFFImage, stride: number, noData?: number): Promise<BaseDecoder> {
    const directory = image.fileDirectory;
    const compression = compressionOf(image);
    const bits = image.getBitsPerSample();
    const predictor = (await directory.loadValue("Predictor")) ?? NO_PREDICTOR;
    // The library undoes the integer predictor only up to 32 bits.
    const hasWideDifferences = predictor === INTEGER_PREDICTOR && bits === 64;
    const parameters = {
        tileWidth: image.getTileWidth(),
        tileHeight: image.getTileHeight(),
        planarConfiguration: image.planarConfiguration,
        bitsPerSample: new Array<number>(stride).fill(bits),
        samplesPerPixel: stride,
        predictor: hasWideDifferences ? NO_PREDICTOR : predictor,
        noData,
        JPEGTables: await directory.loadValue("JPEGTables"),
        LercParameters: await directory.loadValue("LercParameters"),
    };
    const rowLength = parameters.tileWidth * stride;
    const blockBytes = Math.ceil((rowLength * bits) / 8) * parameters.tileHeight;
    const expand = await codecOf(compression, parameters, blockBytes);
    // The float predictor has a byte order of its own, and so have samples that share bytes.
    const needsSwap = !image.littleEndian && predictor !== FLOAT_PREDICTOR && bits % 8 === 0;

    const decoder = new BaseDecoder(parameters);
    decoder.decodeBlock = async (buffer) => {
        const view = await expand(new Uint8Array(buffer));
        const plain = view.length === view.buffer.byteLength ? view.buffer : view.slice().buffer;
        if (needsSwap) swapBytes(new Uint8Array(plain), bits / 8);
        if (hasWideDifferences) sumDifferences(new BigUint64Array(plain), rowLength, stride);
        return plain;
    };
    return decoder;
}

/** Undoes the integer predictor, in place (TIFF 6.0, section 14). */
function sumDifferences(samples: BigUint64Array, rowLength: number, stride: number): void {
    for (let start = 0; start < samples.length; start += rowLength) {
        const end = Math.min(start + rowLength, samples.length);
        for (let i = start + stride; i < end; i++) samples[i] += samples[i - stride];
    }
}
