import { expose } from "comlink";
import { decodeJpegImageAsync } from "../core/formats/jpegImage.js";
import type { ImageDecoderWorker } from "./imageDecoders.js";
import { moved } from "./messages.js";

expose({ decodeImage: async (bytes) => moved(await decodeJpegImageAsync(bytes)) } satisfies ImageDecoderWorker);
