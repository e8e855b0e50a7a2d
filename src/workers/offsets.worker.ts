import { expose } from "comlink";
import { buildMeshChunk, type ChunkRecipe, type MeshChunk } from "../core/mesh/buildMeshChunk.js";
import type { MeshPart, RawMesh } from "../core/mesh/meshData.js";
import { buildPart, type GridPart } from "../core/offsets/buildPart.js";
import type { OffsetGridData } from "../core/offsets/offsetGrid.js";
import type { StoredOffsets } from "../core/offsets/offsetMap.js";
import type { PartJob } from "../core/offsets/partJob.js";
import { offsetsOfImage, prepareOffsets, type PreparedOffsets } from "../core/offsets/prepareOffsets.js";
import { wholeMeshOf } from "../core/offsets/wholeMesh.js";
import { applyBrush } from "../core/sculpt/ballBrushes.js";
import { moved } from "./messages.js";

const api = {
    readImage: (...image: Parameters<typeof offsetsOfImage>): StoredOffsets => moved(offsetsOfImage(...image)),
    prepare: (grid: OffsetGridData): PreparedOffsets => moved(prepareOffsets(grid)),
    makeWholeMesh: (...map: Parameters<typeof wholeMeshOf>): RawMesh => moved(wholeMeshOf(...map)),
    buildPart: (job: PartJob): GridPart => moved(buildPart(job)),
    buildChunk: (part: MeshPart, recipe: ChunkRecipe): MeshChunk => moved(buildMeshChunk(part, recipe)),
    applyBrush: (...dab: Parameters<typeof applyBrush>): Float64Array => moved(applyBrush(...dab)),
};

export type OffsetsWorker = typeof api;

expose(api);
