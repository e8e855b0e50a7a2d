import { expose } from "comlink";
import type { HeightmapOptions } from "../core/formats/options.js";
import type { Raster } from "../core/formats/raster.js";
import { moved } from "./messages.js";
import { sendErrorOptions } from "./sendErrorOptions.js";

export interface DecoderWorker {
    /** `header` is the text of the .hdr file that came with the bytes, if one did. */
    decode(bytes: Uint8Array, fileName: string, options: HeightmapOptions, header?: string): Raster | Promise<Raster>;
}

/** Makes this thread the worker for one file format. */
export function serveDecoder(decode: DecoderWorker["decode"]): void {
    sendErrorOptions();
    expose({ decode: async (...file) => moved(await decode(...file)) } satisfies DecoderWorker);
}
