import { expose } from "comlink";
import type { RgbaImage } from "../core/soil/soilImages.js";
import { moved } from "./messages.js";

export interface ImageDecoderWorker {
    decode(bytes: Uint8Array): Promise<RgbaImage>;
}

/** Makes this thread the worker for one format of soils and maps. */
export function serveImageDecoder(decode: ImageDecoderWorker["decode"]): void {
    expose({ decode: async (bytes) => moved(await decode(bytes)) } satisfies ImageDecoderWorker);
}
