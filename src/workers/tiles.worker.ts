import { expose } from "comlink";
import { decodeTileAsync } from "../core/formats/tiles/decodeTile.js";
import type { MirrorAxis } from "../core/formats/tiles/tileFormat.js";
import { buildMeshChunk, type ChunkRecipe, type MeshChunk } from "../core/mesh/buildMeshChunk.js";
import type { MeshOrigin, MeshPart } from "../core/mesh/meshData.js";
import { moved } from "./messages.js";

const api = {
    async decode(bytes: Uint8Array, mirror: MirrorAxis, origin: MeshOrigin | undefined): Promise<MeshPart> {
        return moved(await decodeTileAsync(bytes, mirror, origin));
    },

    async buildTile(
        bytes: Uint8Array,
        mirror: MirrorAxis,
        origin: MeshOrigin | undefined,
        recipe: ChunkRecipe,
    ): Promise<MeshChunk> {
        return moved(buildMeshChunk(await decodeTileAsync(bytes, mirror, origin), recipe));
    },

    buildChunk: (part: MeshPart, recipe: ChunkRecipe): MeshChunk => moved(buildMeshChunk(part, recipe)),
};

export type TilesWorker = typeof api;

expose(api);
