import { expose } from "comlink";
import { moved } from "../../workers/messages.js";
import { bakeBlocks, type BlocksJob } from "./baking/bakeBlocks.js";
import { bakeHeightfield, type HeightfieldJob } from "./baking/bakeHeightfield.js";
import { bakeMesh, type MeshJob } from "./baking/bakeMesh.js";
import type { BakedTile } from "./baking/tileLayout.js";

const api = {
    bakeHeightfield: (job: HeightfieldJob): BakedTile | undefined => moved(bakeHeightfield(job)),
    bakeMesh: (job: MeshJob): BakedTile | undefined => moved(bakeMesh(job)),
    bakeBlocks: (job: BlocksJob): BakedTile | undefined => moved(bakeBlocks(job)),
};

export type GrassWorker = typeof api;

expose(api);
