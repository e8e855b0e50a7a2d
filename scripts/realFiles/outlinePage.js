// Runs in Chromium.
import { ImportMeshAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import "@babylonjs/loaders/glTF/2.0/index.js";
import "@babylonjs/loaders/OBJ/index.js";
import "../../__tests__/support/page.js";

/** From the centre, in diagonals. */
const EYES = [
    [0.35, 0.25, -0.45],
    [-0.8, 0.1, 0.5],
];

let shared;

/** Draws a file as a terrain and as it came, and compares the two from each eye. */
globalThis.compareWithOriginalAsync = async (url, pixelError) => {
    const { scene, camera, canvas, look, settle } = (shared ??= await stage({ width: 320, height: 180 }));
    const { meshes } = await ImportMeshAsync(url, scene, { pluginOptions: { obj: { skipMaterials: true } } });
    // A cut-out texture would give the original holes that its triangles do not have.
    for (const mesh of meshes.filter(({ isAnInstance }) => !isAnInstance)) {
        const backFaceCulling = mesh.material?.backFaceCulling ?? true;
        mesh.material = Object.assign(new StandardMaterial("opaque", scene), { backFaceCulling, disableLighting: true });
        mesh.useVertexColors = false;
    }
    const source = new T.MeshSource(meshes, { occlusion: false });
    const terrain = await T.TerrainSystem.CreateAsync(url, { source, pixelError, ...PLAIN }, scene);
    const { min, max } = terrain.getBounds();
    const [centre, diagonal] = [Vector3.Center(min, max), Vector3.Distance(min, max)];
    Object.assign(camera, { minZ: diagonal / 1000, maxZ: 10 * diagonal });
    const takePicturesAsync = async (...terrains) => {
        const pictures = [];
        for (const eye of EYES) {
            look(Vector3.FromArray(eye).scale(diagonal).add(centre).asArray(), centre.asArray());
            pictures.push(await settle(...terrains));
        }
        return pictures;
    };
    const ours = await takePicturesAsync(terrain);
    terrain.dispose();
    const originals = await takePicturesAsync();
    for (const mesh of meshes) mesh.dispose();
    return originals.map(({ data, coverage }, eye) => ({
        coverage,
        ...compareOutlines(ours[eye].data, data, canvas.width, pixelError),
    }));
};
