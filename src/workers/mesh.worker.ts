import { expose } from "comlink";
import { buildMeshChunk, type ChunkRecipe, type MeshChunk } from "../core/mesh/buildMeshChunk.js";
import type { MeshPart, RawMesh } from "../core/mesh/meshData.js";
import { offsetGrid } from "../core/mesh/offsetGrid.js";
import { moved } from "./messages.js";

const api = {
    buildChunk: (part: MeshPart, recipe: ChunkRecipe): MeshChunk => moved(buildMeshChunk(part, recipe)),
    offsetGrid: (...grid: Parameters<typeof offsetGrid>): RawMesh => moved(offsetGrid(...grid)),
};

export type MeshWorker = typeof api;

expose(api);
