// Reads a WebP, lossy or lossless, with libwebp. Colour is never multiplied by alpha.
import createDecoder from "@jsquash/webp/codec/dec/webp_dec.js";
import wasmBinary from "@jsquash/webp/codec/dec/webp_dec.wasm";
import type { RgbaImage } from "../soil/soilImages.js";
import { startWasmAsync } from "../startWasm.js";

/** In the extended header (RFC 9649, section 2.7). */
const FLAGS_AT = 20;
const ANIMATION_FLAG = 2;

/** The format itself holds a still image to 16384 pixels a side, which is our limit too. */
export async function decodeWebpAsync(bytes: Uint8Array): Promise<RgbaImage> {
    const isExtended = String.fromCharCode(...bytes.subarray(12, 16)) === "VP8X";
    if (isExtended && bytes[FLAGS_AT] & ANIMATION_FLAG) throw new Error("it is an animated WebP, and must be a still one");
    const starting = createDecoder({ wasmBinary, locateFile: String });
    await startWasmAsync(starting, "The WebP decoder");
    const decoder = await starting;
    const image = decoder.decode(bytes as BufferSource);
    if (!image) throw new Error("the WebP data is truncated or corrupt, or too large for the decoder's memory");
    return { data: new Uint8Array(image.data.buffer), columns: image.width, rows: image.height };
}
