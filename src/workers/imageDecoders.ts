// A soil worker reads PNG itself, and asks the main thread to have any other image decoded. So a game downloads a decoder only
// when it has such a file.
import { expose, transfer, type Remote } from "comlink";
import type { RgbaImage } from "../core/soil/soilImages.js";
import { moved } from "./messages.js";
import type { SoilWorker } from "./soil.worker.js";
import { runOnceAsync, type PoolOwner } from "./workerPool.js";

export interface ImageDecoderWorker {
    decodeImage(bytes: Uint8Array): Promise<RgbaImage>;
}

export type DecodeImage = (format: "jpeg" | "webp", bytes: Uint8Array) => Promise<RgbaImage>;

/** Each image gets a new worker, since WebAssembly never gives memory back. */
export function connectImageDecoders(soilWorker: Remote<SoilWorker>, owner: PoolOwner): void {
    const decode: DecodeImage = async (format, bytes) => {
        const run = (worker: Remote<ImageDecoderWorker>): Promise<RgbaImage> => worker.decodeImage(moved(bytes));
        // The soil worker holds its slot meanwhile, so this job must not wait for one.
        return moved(await runOnceAsync(format === "jpeg" ? "jpegImage" : format, owner, run, "edit"));
    };
    // Comlink's own `proxy` would leave its port open when the worker ends, and with it keep the owner.
    owner.signal.throwIfAborted();
    const { port1, port2 } = new MessageChannel();
    expose(decode, port1);
    owner.signal.addEventListener("abort", () => port1.close());
    // Messages keep their order, so the first job need not wait for the answer.
    void soilWorker.connectDecoders(transfer(port2, [port2]));
}
