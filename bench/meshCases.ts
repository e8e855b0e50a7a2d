// The cases about an artist's mesh.
import { Ray } from "@babylonjs/core/Culling/ray.js";
import "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import { PatchNoise } from "../src/core/soil/patchNoise.js";
import { MeshSource, TerrainSystem } from "../src/index.js";
import { chapterMesh } from "./chapterMesh.js";
import type { ViewName } from "./maps.js";
import { compareOutlines } from "./outline.js";
import { median, PIXEL_ERROR, Stage, type StageOptions } from "./stage.js";

/** Three soils in patches of about 40 m, as a brush would leave them. */
function paint(positions: Float32Array): Float32Array {
    const noises = [0, 1, 2].map((seed) => new PatchNoise(40, seed));
    return new Float32Array((4 * positions.length) / 3).map((_, at) => {
        const vertex = 3 * (at >> 2);
        return at % 4 === 3 ? 1 : Math.min(Math.max(4 * noises[at % 4].at(positions[vertex], positions[vertex + 2]), 0), 1);
    });
}

export function viewOn(mesh: Mesh, view: ViewName): [number[], number[]] {
    if (view === "high")
        return [
            [0, 1265, -1581],
            [0, 0, 0],
        ];
    const [x, z, lift] = view === "corner" ? [-1518, -1518, 60] : [-664, -538, 2];
    const y = new Ray(new Vector3(x, 2000, z), Vector3.Down()).intersectsMesh(mesh).pickedPoint!.y + lift;
    return [[x, y, z], view === "corner" ? [0, 150, 0] : [949, y, 1265]];
}

/** Measures the mesh of chapterMesh.ts from one view, both as a terrain and as an ordinary Babylon mesh. */
export async function meshView(options: StageOptions & { view: ViewName; isPainted: boolean }): Promise<Record<string, number>> {
    const stage = await Stage.OpenAsync(options);
    const counter = stage.counter!;
    const { positions, indices } = chapterMesh();
    const normals = new Float32Array(positions.length);
    VertexData.ComputeNormals(positions, indices, normals);
    const original = new Mesh("chapter", stage.scene);
    await stage.frameAsync();
    const bytesBefore = counter.geometryBytes;
    Object.assign(new VertexData(), {
        positions,
        indices,
        normals,
        colors: options.isPainted ? paint(positions) : null,
    }).applyToMesh(original);
    const wholeBytes = counter.geometryBytes - bytesBefore;
    original.isVisible = false;
    stage.look(viewOn(original, options.view));

    const start = performance.now();
    const source = new MeshSource(original, options.isPainted ? { colorSoils: ["grass", "dirt", "gravel"] } : {});
    const terrain = await TerrainSystem.CreateAsync("terrain", { source, pixelError: PIXEL_ERROR }, stage.scene);
    await stage.frameAsync();
    const firstGround = performance.now() - start;
    await stage.settleAsync(terrain);
    const settled = performance.now() - start;
    const frame = median([await stage.frameAsync(), await stage.frameAsync(), await stage.frameAsync()]);
    const { triangles, drawCalls } = counter;
    const geometryBytes = counter.geometryBytes - wholeBytes - bytesBefore;
    const picture = stage.picture();

    terrain.dispose();
    Object.assign(original, { isVisible: true, useVertexColors: false });
    await stage.settleAsync();
    const outlines = compareOutlines(picture, stage.picture(), stage.canvas.width, PIXEL_ERROR);
    return {
        firstGround,
        settled,
        frame,
        triangles,
        drawCalls,
        geometryBytes,
        wholeBytes,
        wholeTriangles: counter.triangles,
        ...outlines,
    };
}
