import { expose } from "comlink";
import type { HeightmapOptions } from "../core/formats/options.js";
import type { Raster } from "../core/formats/raster.js";
import { moved } from "./messages.js";
import { sendErrorOptions } from "./sendErrorOptions.js";

export interface DecoderWorker {
    decode(bytes: Uint8Array, fileName: string, options: HeightmapOptions): Raster | Promise<Raster>;
}

/** Makes this thread the worker for one file format. */
export function serveDecoder(decode: DecoderWorker["decode"]): void {
    sendErrorOptions();
    expose({ decode: async (bytes, fileName, options) => moved(await decode(bytes, fileName, options)) } satisfies DecoderWorker);
}
