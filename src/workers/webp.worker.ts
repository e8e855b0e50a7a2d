// One worker reads WebP for heightmaps and for soils, so that libwebp is shipped once.
import { expose } from "comlink";
import { decodeWebpAsync } from "../core/formats/webp.js";
import { decodeWebpHeightmap } from "../core/formats/webpHeightmap.js";
import type { ImageDecoderWorker } from "./imageDecoders.js";
import { moved } from "./messages.js";
import { sendErrorOptions } from "./sendErrorOptions.js";
import type { DecoderWorker } from "./serveDecoder.js";

sendErrorOptions();
expose({
    decode: async (bytes, fileName, options) => moved(await decodeWebpHeightmap(bytes, fileName, options)),
    decodeImage: async (bytes) => moved(await decodeWebpAsync(bytes)),
} satisfies DecoderWorker & ImageDecoderWorker);
