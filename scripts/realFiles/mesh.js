import { Ray } from "@babylonjs/core/Culling/ray.js";
import { ImportMeshAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import "@babylonjs/loaders/glTF/2.0/index.js";
import "@babylonjs/loaders/OBJ/index.js";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { extname } from "node:path";
import { MeshSource, TerrainSystem } from "../../dist/index.js";

const RAYS = 200;
/** As a share of the mesh's diagonal. */
const TOLERANCE = 2e-5;

/** Textures need a browser, and have no bearing on the surface. */
function importAsync(path, scene) {
    const bytes = readFileSync(path);
    const pluginExtension = extname(path);
    return ImportMeshAsync(pluginExtension === ".obj" ? `data:${bytes}` : bytes, scene, {
        pluginExtension,
        pluginOptions: { gltf: { skipMaterials: true }, obj: { skipMaterials: true } },
    });
}

/** Babylon's own test of every triangle. */
function pickDistance(ray, meshes, scene) {
    const pick = scene.pickWithRay(ray, (mesh) => meshes.includes(mesh));
    return pick.hit ? pick.distance : Infinity;
}

export async function checkMeshAsync(path, { boundsMin, boundsMax }, scene) {
    scene.useRightHandedSystem = true;
    const { meshes } = await importAsync(path, scene);
    const terrain = await TerrainSystem.CreateAsync(path, { source: new MeshSource(meshes, { occlusion: false }) }, scene);
    const [min, max] = [boundsMin, boundsMax].map((corner) => Vector3.FromArray(corner));
    const size = max.subtract(min);
    const near = (what, actual, wanted) =>
        assert.ok(
            actual === wanted || Math.abs(actual - wanted) <= TOLERANCE * size.length(),
            `${what}: ${actual}, not ${wanted}`,
        );
    const bounds = terrain.getBounds();
    near("the error of the bounds", Vector3.Distance(bounds.min, min) + Vector3.Distance(bounds.max, max), 0);

    let seed = 1;
    const random = () => (seed = (seed * 48271) % 0x7fffffff) / 0x7fffffff;
    const somewhere = () => new Vector3(random(), random(), random()).multiply(size).add(min);
    let hits = 0;
    for (let index = 0; index < RAYS; index++) {
        const from = somewhere();
        const isDown = index % 4 === 0;
        if (isDown) from.y = max.y + size.y;
        // With its default epsilon, Babylon also hits a little outside each triangle.
        const ray = new Ray(from, isDown ? Vector3.Down() : somewhere().subtract(from).normalize(), Number.MAX_VALUE, 0);
        const wanted = pickDistance(ray, meshes, scene);
        near(`ray ${index}`, terrain.raycast(ray)?.distance ?? Infinity, wanted);
        if (isDown) near(`height ${index}`, terrain.getHeightAtCoordinates(from.x, from.z) ?? -Infinity, from.y - wanted);
        if (wanted < Infinity) hits++;
    }
    assert.ok(hits > RAYS / 10, `only ${hits} rays hit`);
}
