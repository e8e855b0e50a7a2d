import { LoadAssetContainerAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import type { Scene } from "@babylonjs/core/scene.js";
import "@babylonjs/loaders/glTF/2.0/Extensions/EXT_mesh_gpu_instancing.js";
import "@babylonjs/loaders/glTF/2.0/Extensions/KHR_mesh_quantization.js";
import "@babylonjs/loaders/glTF/2.0/glTFLoader.js";
import { ObjReader } from "../../src/core/formats/obj.js";
import { boundsOf, facingOf } from "../../src/core/mesh/facing.js";
import { toFloatMeshes } from "../../src/core/mesh/floatMeshes.js";
import type { FileMesh } from "../../src/core/mesh/meshData.js";
import { MAX_MESH_TRIANGLES } from "../../src/core/mesh/meshSize.js";
import { flipFaces, turnZUpToYUp } from "../../src/core/mesh/reorient.js";
import { checkPositive } from "../../src/core/settings.js";
import { CopiedMeshSource } from "../../src/sources/copiedMeshSource.js";
import { copyMeshesAsync, meshesUnder } from "../../src/sources/copyMeshes.js";
import type { World } from "../worlds.js";
import type { Drop, DropSettings } from "./drops.js";
import { packShapeAsync } from "./gltf.js";

interface Model {
    /** In the left-handed scene's axes. No two share an array. */
    meshes: FileMesh[];
    /** The Inspector wrote it, so it is in metres, has Y up, and has its soils' colours in its vertices. */
    isExported: boolean;
}

/** A model is scaled to the width given, since many are made in units of their own. */
export async function worldFromModelAsync(file: File, { files, settings }: Drop, scene: Scene): Promise<World> {
    const { meshes, isExported } = /\.obj$/i.test(file.name) ? await readObjAsync(file) : await readGltfAsync(file, files, scene);
    const note = isExported ? undefined : turnUpright(meshes, settings.modelUp);
    if (!isExported) fitToWidth(meshes, settings.modelWidth);
    const { meshes: floats, origin } = toFloatMeshes(meshes);
    const source = new CopiedMeshSource(floats, isExported ? { vertexColors: "ignore" } : {}, origin);
    return { source, isBare: true, note };
}

async function readObjAsync(file: File): Promise<Model> {
    const reader = new ObjReader(file.name, MAX_MESH_TRIANGLES);
    reader.push(new Uint8Array(await file.arrayBuffer()));
    const mesh = reader.finish();
    // It is mirrored into the scene as Babylon's import mirrors a glTF model.
    for (const vectors of [mesh.positions, mesh.normals ?? []]) for (let at = 0; at < vectors.length; at += 3) vectors[at] *= -1;
    mesh.indices.reverse();
    return { meshes: [mesh], isExported: false };
}

async function readGltfAsync(file: File, beside: readonly File[], scene: Scene): Promise<Model> {
    try {
        const { glb, generator } = await packShapeAsync(file, beside);
        const container = await LoadAssetContainerAsync(glb, scene, { pluginExtension: ".glb", name: file.name });
        try {
            const { copies, origin } = await copyMeshesAsync(meshesUnder(container.rootNodes), new AbortController().signal);
            const meshes = copies.map((copy) => ({
                ...copy,
                positions: new Float64Array(copy.positions).map((value, at) => value + (origin?.[at % 3] ?? 0)),
                indices: copy.indices.slice(),
            }));
            return { meshes, isExported: generator === "babylon-terrain-system" };
        } finally {
            container.dispose();
        }
    } catch (cause) {
        throw new Error(`The model "${file.name}" cannot be read: ${(cause as Error).message.replace(/\.$/, "")}.`, { cause });
    }
}

/** Rotates and flips a model so that it faces up. Returns a sentence that says what was guessed, if anything. */
function turnUpright(meshes: FileMesh[], up: DropSettings["modelUp"]): string | undefined {
    if (up === "y") return undefined;
    const isZUp = up === "z" || facingOf(meshes).isZUp;
    for (const { positions, normals } of isZUp ? meshes : []) {
        turnZUpToYUp(positions);
        if (normals) turnZUpToYUp(normals);
    }
    const facing = facingOf(meshes);
    const isClockwise = facing.isFlipped && !facing.isZUp;
    if (isClockwise) meshes.forEach(flipFaces);
    const guesses = [isZUp && up === "auto" && "has Z up", isClockwise && "is wound clockwise"].filter(Boolean);
    if (guesses.length === 0) return undefined;
    return `The model was turned, since it ${guesses.join(" and ")}. If not, set "Model up" to y.`;
}

/** Scales a model to a width, and centres it on the origin with its lowest point at a height of 0. */
function fitToWidth(meshes: FileMesh[], width: number): void {
    checkPositive("Model width", width);
    const { minX, minY, minZ, maxX, maxZ } = boundsOf(meshes);
    const scale = width / (Math.max(maxX - minX, maxZ - minZ) || width);
    const foot = [(minX + maxX) / 2, minY, (minZ + maxZ) / 2];
    for (const { positions } of meshes)
        for (let at = 0; at < positions.length; at++) positions[at] = (positions[at] - foot[at % 3]) * scale;
}
