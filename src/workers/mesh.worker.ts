import { expose } from "comlink";
import { buildMeshChunk, type MeshChunk, type MeshChunkJob } from "../core/mesh/buildMeshChunk.js";
import type { RawMesh } from "../core/mesh/meshData.js";
import { offsetGrid } from "../core/mesh/offsetGrid.js";
import { moved } from "./messages.js";

const api = {
    buildChunk: (job: MeshChunkJob): MeshChunk => moved(buildMeshChunk(job)),
    offsetGrid: (...grid: Parameters<typeof offsetGrid>): RawMesh => moved(offsetGrid(...grid)),
};

export type MeshWorker = typeof api;

expose(api);
