import { expose } from "comlink";
import { HeightmapParts, type HeightmapPart, type PartJob } from "./heightmap/heightmapParts.js";
import { encodeTileAsync, type TileOptions } from "../core/formats/tiles/encodeTile.js";
import type { MeshGrid, MeshPart } from "../core/mesh/meshData.js";
import { moved } from "../workers/messages.js";

/** An encoded tile of a heightmap. `triangles` does not count its skirts. */
export type HeightmapTile = Omit<HeightmapPart, "part"> & { bytes: Uint8Array; triangles: number };

let parts: HeightmapParts;

const api = {
    async encode(part: MeshPart, grid: MeshGrid | undefined, options: TileOptions): Promise<Uint8Array> {
        return moved(await encodeTileAsync(part, grid, options));
    },

    setHeightmap(...heightmap: ConstructorParameters<typeof HeightmapParts>): void {
        parts = new HeightmapParts(...heightmap);
    },

    async bakeSquare(job: PartJob, grid: MeshGrid | undefined, options: TileOptions): Promise<HeightmapTile> {
        const { part, ...rest } = parts.build(job);
        const triangles = (part.firstSkirtIndex ?? part.indices.length) / 3;
        return moved({ ...rest, triangles, bytes: await encodeTileAsync(part, grid, options) });
    },
};

export type BakeWorker = typeof api;

expose(api);
