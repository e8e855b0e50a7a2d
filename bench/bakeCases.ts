// Run by bakeSuite.js, one case a process. Each prints its result as JSON.
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import { SimplificationType } from "@babylonjs/core/Meshes/meshSimplification.js";
import "@babylonjs/core/Meshes/meshSimplificationSceneComponent.js";
import { Scene } from "@babylonjs/core/scene.js";
import { Document, NodeIO } from "@gltf-transform/core";
import { writeFileSync } from "node:fs";
import type { MeshNode } from "../src/core/mesh/meshData.js";
import { buildHierarchyAsync } from "../src/workers/meshHierarchy.js";
import { chapterMesh } from "./chapterMesh.js";
import { ridgedHeights } from "./ridged.js";

interface Options {
    side: number;
    levels: number;
    path: string;
}

/** Milliseconds by the clock, and of CPU time in all threads. */
async function timeAsync(workAsync: () => Promise<unknown>): Promise<{ wall: number; cpu: number }> {
    const start = performance.now();
    const used = process.cpuUsage();
    await workAsync();
    const { user, system } = process.cpuUsage(used);
    return { wall: performance.now() - start, cpu: (user + system) / 1000 };
}

const levelsUnder = (node: MeshNode): number => 1 + Math.max(0, ...node.children.map(levelsUnder));

const CASES: Record<string, (options: Options) => Promise<object>> = {
    async ours({ side }) {
        const mesh = chapterMesh(side);
        let levels = 0;
        const times = await timeAsync(async () => {
            const tree = await buildHierarchyAsync([mesh], { signal: new AbortController().signal, occlusion: false });
            await tree.whenComplete;
            levels = levelsUnder(tree.root);
        });
        return { ...times, levels };
    },

    async babylon({ side, levels }) {
        const { positions, indices } = chapterMesh(side);
        const normals = new Float32Array(positions.length);
        VertexData.ComputeNormals(positions, indices, normals);
        const scene = new Scene(new NullEngine());
        const mesh = new Mesh("chapter", scene);
        Object.assign(new VertexData(), { positions, indices, normals }).applyToMesh(mesh);
        const settings = Array.from({ length: levels - 1 }, (_, level) => ({ quality: 0.5 ** (level + 1), distance: level + 1 }));
        const times = await timeAsync(
            () =>
                new Promise((resolve) => {
                    mesh.simplify(settings, true, SimplificationType.QUADRATIC, resolve);
                    scene.simplificationQueue.executeNext();
                }),
        );
        return { ...times, levels: 1 + mesh.getLODLevels().length };
    },

    async writeMesh({ side, path }) {
        const { positions, indices } = chapterMesh(side);
        const document = new Document();
        const buffer = document.createBuffer();
        const primitive = document
            .createPrimitive()
            .setAttribute("POSITION", document.createAccessor("", buffer).setType("VEC3").setArray(positions.slice()))
            .setIndices(document.createAccessor("", buffer).setArray(indices.toReversed()));
        document.createScene().addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
        await new NodeIO().write(path, document);
        return { triangles: indices.length / 3 };
    },

    async writeHeightmap({ side, path }) {
        writeFileSync(path, ridgedHeights(side, 2 * (side - 1), 1));
        return {};
    },
};

const [name, options] = process.argv.slice(2);
console.log(JSON.stringify(await CASES[name](JSON.parse(options) as Options)));
process.exit();
