// Reads a JPEG as a picture, with MozJPEG. Heightmaps use jpeg.ts, which is slower and needs no WebAssembly.
import createDecoder from "@jsquash/jpeg/codec/dec/mozjpeg_dec.js";
import wasmBinary from "@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm";
import jpeg from "jpeg-js";
import type { RgbaImage } from "../soil/soilImages.js";
import { startWasmAsync } from "../startWasm.js";
import { turnUpright } from "./exifOrientation.js";
import { checkImageSize } from "./imageSize.js";
import { readJpegHeader } from "./jpegHeader.js";

const CMYK_COMPONENTS = 4;
/** What jpeg-js counts for a pixel of four channels, with some to spare. */
const WORKING_BYTES_A_PIXEL = 32;

export async function decodeJpegImageAsync(bytes: Uint8Array): Promise<RgbaImage> {
    const { columns, rows, components, exif } = readJpegHeader(bytes);
    checkImageSize(columns, rows);
    // Every block of 8 × 8 pixels takes at least one bit.
    if (columns * rows > bytes.length * 8 * 64) throw new Error(`${bytes.length} bytes cannot be ${columns} × ${rows} pixels`);
    const data = components === CMYK_COMPONENTS ? decodeCmyk(bytes, columns * rows) : await decodeWithMozJpegAsync(bytes);
    return turnUpright({ data, columns, rows }, exif);
}

async function decodeWithMozJpegAsync(bytes: Uint8Array): Promise<Uint8Array> {
    // libjpeg prints its complaints. After a fatal one it exits, and after any other it goes on.
    const complaints: string[] = [];
    const starting = createDecoder({ wasmBinary, locateFile: String, printErr: (text) => complaints.push(text) });
    await startWasmAsync(starting, "The JPEG decoder");
    const decoder = await starting;
    try {
        const { data } = decoder.decode(bytes as BufferSource, false)!;
        if (!complaints.some((text) => /premature end/i.test(text))) return new Uint8Array(data.buffer);
    } catch (error) {
        if (complaints.length === 0) throw error;
    }
    throw new Error(`the JPEG data is truncated, corrupt or unsupported (${complaints.at(-1)})`);
}

/** MozJPEG does not turn inks into RGB. */
function decodeCmyk(bytes: Uint8Array, pixels: number): Uint8Array {
    const megapixels = 1 + pixels / 1e6;
    const limits = { maxResolutionInMP: megapixels, maxMemoryUsageInMB: 32 + megapixels * WORKING_BYTES_A_PIXEL };
    return jpeg.decode(bytes, { useTArray: true, tolerantDecoding: false, ...limits }).data;
}
