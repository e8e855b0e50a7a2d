import { expose } from "comlink";
import { encode } from "fast-png";
import { packArray } from "./format/packedArrays.js";
import { moved } from "../../workers/messages.js";

const api = {
    encodePng: (data: Uint16Array, width: number, height: number): Uint8Array =>
        moved(encode({ width, height, data, depth: 16, channels: 1 })),

    packArray,
};

export type PackingWorker = typeof api;

expose(api);
