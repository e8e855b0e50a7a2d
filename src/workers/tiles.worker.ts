import { expose } from "comlink";
import { decodeTileAsync } from "../core/formats/tiles/decodeTile.js";
import type { MirrorAxis } from "../core/formats/tiles/tileset.js";
import type { MeshPart } from "../core/mesh/meshData.js";
import { moved } from "./messages.js";

const api = {
    async decode(bytes: Uint8Array, mirror: MirrorAxis): Promise<MeshPart> {
        return moved(await decodeTileAsync(bytes, mirror));
    },
};

export type TilesWorker = typeof api;

expose(api);
