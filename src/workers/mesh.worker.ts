import { expose } from "comlink";
import { buildMeshChunk, type ChunkRecipe, type MeshChunk } from "../core/mesh/buildMeshChunk.js";
import type { MeshPart } from "../core/mesh/meshData.js";
import { moved } from "./messages.js";

const api = {
    buildChunk: (part: MeshPart, recipe: ChunkRecipe): MeshChunk => moved(buildMeshChunk(part, recipe)),
};

export type MeshWorker = typeof api;

expose(api);
