// Lays the features over the heights that a field keeps in memory.
import { expose } from "comlink";
import type { Lattice } from "../../../core/heightfield/lattice.js";
import { restoreImages } from "../../../core/heightfield/stack/keptImages.js";
import { moved } from "../../../workers/messages.js";
import { composeTiles, type ComposedTiles, type TileJob } from "./composeTiles.js";

const api = {
    composeTiles(lattice: Lattice, tiles: readonly TileJob[], heights: Float32Array): ComposedTiles {
        for (const { layers } of tiles) restoreImages(layers);
        return moved(composeTiles(lattice, tiles, heights));
    },
};

export type ComposeWorker = typeof api;

expose(api);
