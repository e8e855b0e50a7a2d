import { expose } from "comlink";
import { MeshoptSimplifier } from "meshoptimizer/simplifier";
import { buildParent, type Parent, type ParentJob } from "../core/mesh/hierarchy/buildParent.js";
import { prepareMesh, type PreparedMesh } from "../core/mesh/hierarchy/prepareMesh.js";
import { skyLight } from "../core/mesh/hierarchy/skyLight.js";
import { viewSky, type SkyScene } from "../core/mesh/hierarchy/skyViews.js";
import type { RawMesh } from "../core/mesh/meshData.js";
import type { RgbaImage } from "../core/soil/soilImages.js";
import { startWasmAsync } from "../core/startWasm.js";
import { moved } from "./messages.js";

const api = {
    async prepare(meshes: RawMesh[], tileMap?: RgbaImage): Promise<PreparedMesh> {
        await startWasmAsync(MeshoptSimplifier.ready, "The mesh simplifier");
        return moved(prepareMesh(meshes, tileMap));
    },

    async buildParent(job: ParentJob): Promise<Parent> {
        await startWasmAsync(MeshoptSimplifier.ready, "The mesh simplifier");
        return moved(buildParent(job));
    },

    viewSky: (scene: SkyScene, batch: number): Uint8Array => moved(viewSky(scene, batch)),

    skyLight: (scene: Omit<SkyScene, "positions">, positionIds: Uint32Array, seen: Uint8Array[]): Int8Array | undefined =>
        moved(skyLight(scene, positionIds, seen)),
};

export type HierarchyWorker = typeof api;

expose(api);
