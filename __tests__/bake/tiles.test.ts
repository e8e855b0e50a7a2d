import { Ray } from "@babylonjs/core/Culling/ray.js";
import { ImportMeshAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import "@babylonjs/loaders/glTF/2.0/glTFLoader.js";
import { EXTMeshGPUInstancing, EXTMeshoptCompression, KHRDracoMeshCompression } from "@gltf-transform/extensions";
import { beforeAll, describe, expect, test } from "@jest/globals";
import draco from "draco3dgltf";
import { encode } from "fast-png";
import validator from "gltf-validator";
import { MeshoptEncoder } from "meshoptimizer/encoder";
import { readFileSync } from "node:fs";
import { serveFolders } from "../../scripts/pages.js";
import { meshesOf } from "../../src/cli/gltfMeshes.js";
import { decodeTileAsync } from "../../src/core/formats/tiles/decodeTile.js";
import { VERTEX_FLAG } from "../../src/core/mesh/meshData.js";
import { TerrainSystem, TilesSource } from "../../src/index.js";
import { useNullScene } from "../support/nullScene.js";
import { heightsOf, hills, startGltf, useCommand } from "./support.js";

const { path, bake, write, tilesOf } = useCommand();
const host = useNullScene();

const partsOf = (tiles) => Promise.all(tiles.map(({ bytes }) => decodeTileAsync(bytes)));
const leavesOf = (out) => partsOf(tilesOf(out).filter(({ children }) => !children));

/** The corners of each triangle, and its area from above, which is negative if it faces down. */
function trianglesOf({ positions, indices, firstSkirtIndex = indices.length }) {
    return Array.from({ length: firstSkirtIndex / 3 }, (_, triangle) => {
        const [a, b, c] = [0, 1, 2]
            .map((corner) => 3 * indices[3 * triangle + corner])
            .map((at) => positions.subarray(at, at + 3));
        return { corners: [a, b, c], area: ((c[2] - a[2]) * (b[0] - a[0]) - (c[0] - a[0]) * (b[2] - a[2])) / 2 };
    });
}

/** Large triangles are split on the way, so tests compare areas. */
const areaOf = (triangles) => triangles.reduce((sum, { area }) => sum + area, 0);

async function expectValid(out) {
    for (const { bytes } of tilesOf(out)) {
        const { issues } = await validator.validateBytes(bytes);
        expect(issues.messages.filter(({ severity }) => severity < 2)).toEqual([]);
    }
}

/** Opens a bake, with exact ground all over. */
async function withTerrain(out, check) {
    const server = await serveFolders({ "/": path(out) });
    try {
        const source = new TilesSource(`${server.origin}/tileset.json`);
        const terrain = await TerrainSystem.CreateAsync("baked", { source }, host.scene);
        await terrain.addFocus(Vector3.Zero(), 400).whenReadyAsync();
        await check(terrain);
    } finally {
        server.close();
    }
}

describe("a glTF scene", () => {
    beforeAll(async () => {
        const { document, scene, node, grid, io } = startGltf();
        const ground = node(grid(60)).setTranslation([3, 1, 5]);
        const mirrored = document.createNode().setMesh(ground.getMesh()).setScale([-1, 0.5, 0.8]).setTranslation([-4, 0, 0]);
        const turned = document.createNode().setRotation([0, Math.sin(0.2), 0, Math.cos(0.2)]);
        scene.addChild(turned.addChild(ground).addChild(mirrored));
        await bake(write("scene.glb", await io.writeBinary(document)), "scene", "--no-compress", "--exact");
    });

    test("gives valid tiles that face up", async () => {
        await expectValid("scene");
        const triangles = (await leavesOf("scene")).flatMap(trianglesOf);
        expect(areaOf(triangles)).toBeCloseTo(1.8 * 59 ** 2, 1);
    });

    test.each([false, true])("stands where Babylon imports it (right-handed: %s)", async (isRightHanded) => {
        host.scene.useRightHandedSystem = isRightHanded;
        const { meshes } = await ImportMeshAsync(new Uint8Array(readFileSync(path("scene.glb"))), host.scene, {
            pluginExtension: ".glb",
        });
        for (const mesh of meshes) mesh.computeWorldMatrix(true);
        await withTerrain("scene", (terrain) => {
            let hits = 0;
            for (let at = 0; at < 49; at++) {
                const [x, z] = [(at % 7) * 20 - 60.3, Math.floor(at / 7) * 14 - 20.4];
                const ray = new Ray(new Vector3(x, 100, z), Vector3.Down());
                const expected = host.scene.pickWithRay(ray, (mesh) => meshes.includes(mesh)).pickedPoint?.y;
                hits += Number(expected !== undefined);
                expect(terrain.getHeightAtCoordinates(x, z) ?? -1).toBeCloseTo(expected ?? -1, 2);
            }
            expect(hits).toBeGreaterThan(15);
        });
    });
});

test("strips, fans, instances, integers and colours are read, and lines and images are not", async () => {
    const { document, scene, accessor, primitive, node, io } = startGltf();
    const material = document.createMaterial().setDoubleSided(true);
    material.setBaseColorTexture(document.createTexture().setURI("lost.png").setImage(new Uint8Array(8)));
    const strip = primitive([0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 1]).setMode(5).setMaterial(material);
    const fan = primitive(Int16Array.of(2, 0, 0, 2, 0, 2, 4, 0, 2, 4, 0, 0), [0, 1, 2, 3]).setMode(6);
    fan.setAttribute("COLOR_0", accessor("VEC3", new Uint16Array(12).fill(13107)).setNormalized(true));
    const lines = primitive([0, 9, 0, 5, 9, 0, 0, 9, 5]).setMode(3);
    const instances = document.createExtension(EXTMeshGPUInstancing).createInstancedMesh();
    instances.setAttribute("TRANSLATION", accessor("VEC3", Float32Array.of(0, 1, 0, 0, 2, 10)));
    instances.setAttribute("SCALE", accessor("VEC3", Float32Array.of(1, 1, 1, -3, 1, 1)));
    scene.addChild(node(strip, fan, lines).setScale([1, 2, 1]).setExtension("EXT_mesh_gpu_instancing", instances));
    const { json, resources } = await io.registerExtensions([EXTMeshGPUInstancing]).writeJSON(document);
    write("odd/my data.bin", resources[json.buffers[0].uri]);
    json.buffers[0].uri = "my%20data.bin";
    await bake(write("odd/odd.gltf", `\ufeff${JSON.stringify(json)}`), "odd");

    const [part] = await leavesOf("odd");
    const areas = {};
    trianglesOf(part).forEach(({ corners, area }, triangle) => {
        const at = 4 * part.indices[3 * triangle];
        const kind = `y ${corners[0][1]}, red ${part.colors[at]}, ${part.normals[at + 3] & VERTEX_FLAG.doubleSided ? "both" : "front"}`;
        areas[kind] = (areas[kind] ?? 0) + area;
    });
    expect(areas).toEqual({
        "y 2, red 255, both": 1,
        "y 2, red 51, front": 4,
        "y 4, red 255, both": 3,
        "y 4, red 51, front": 12,
    });
});

test.each([KHRDracoMeshCompression, EXTMeshoptCompression])("%p is decoded", async (extension) => {
    const { document, scene, node, grid, io } = startGltf();
    scene.addChild(node(grid(10)));
    document.createExtension<any>(extension).setRequired(true);
    await MeshoptEncoder.ready;
    const encoders = { "draco3d.encoder": await draco.createEncoderModule(), "meshopt.encoder": MeshoptEncoder };
    await bake(
        write("packed.glb", await io.registerExtensions([extension]).registerDependencies(encoders).writeBinary(document)),
        "packed",
    );
    const triangles = (await leavesOf("packed")).flatMap(trianglesOf);
    expect(areaOf(triangles)).toBeCloseTo(81, 1);
    expect(triangles.flatMap(({ corners }) => corners).filter(([x, y, z]) => Math.abs(y - hills(x, z)) > 0.1)).toEqual([]);
});

test("a primitive takes from a shared accessor only the vertices that it uses", () => {
    const { document, scene, node, primitive, accessor } = startGltf();
    const positions = Float32Array.from({ length: 3000 }, (_, at) => at);
    const part = primitive(positions, [999, 5, 7, 7, 5, 300]);
    part.setAttribute("COLOR_0", accessor("VEC3", Uint8Array.from(positions)).setNormalized(true));
    scene.addChild(node(part));
    const [mesh] = meshesOf(document, "parts.glb");
    expect(mesh.positions.length).toBe(3 * 4);
    expect([...mesh.indices].map((vertex) => [mesh.positions[3 * vertex], mesh.colors[4 * vertex]])).toEqual(
        [999, 7, 5, 7, 300, 5].map((vertex) => [3 * vertex, (3 * vertex) % 256]),
    );
    part.setIndices(accessor("SCALAR", Uint16Array.of(0, 1, 1000)));
    expect(() => meshesOf(document, "parts.glb")).toThrow(/index 1000, and only 1000 vertices/);
});

test("a node's instances make one mesh, and an index cannot reach from one into the next", () => {
    const { document, scene, node, primitive, accessor } = startGltf();
    const part = primitive([0, 0, 0, 0, 0, 1, 1, 0, 0]).setAttribute("NORMAL", accessor("VEC3", new Float32Array(9).fill(1)));
    const instances = document.createExtension(EXTMeshGPUInstancing).createInstancedMesh();
    instances.setAttribute("SCALE", accessor("VEC3", Float32Array.of(1, 1, 1, -2, 2, 2)));
    scene.addChild(node(part).setExtension("EXT_mesh_gpu_instancing", instances));
    const meshes = meshesOf(document, "grass.glb");
    expect(meshes.map((mesh) => trianglesOf(mesh).map(({ area }) => area))).toEqual([[0.5, 2]]);
    expect([0, 1, 9, 10].map((at) => Math.sign(meshes[0].normals![at]))).toEqual([1, 1, -1, 1]);
    part.setIndices(accessor("SCALAR", Uint16Array.of(0, 1, 3)));
    expect(() => meshesOf(document, "grass.glb")).toThrow(/index 3, and only 3 vertices/);
});

test("a node that its matrix hides at a scale of 0 is left at a point", () => {
    const { document, scene, node, grid } = startGltf();
    scene.addChild(node(grid(2)).setMatrix([0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 5, 5, 5, 1]));
    expect([...meshesOf(document, "hidden.glb")[0].positions]).toEqual(Array(12).fill(5));
});

const embedded = (bytes) => ({ uri: `data:;base64,${bytes.toString("base64")}`, byteLength: bytes.length });

test("a sparse accessor's changes are read from their own offsets", async () => {
    // An index and a spare vertex; the triangle; and the corner that replaces its last.
    const data = Buffer.from(Float32Array.of(0, 0, 0, 0, 0, 0, 0, 0, 0.25, 0.25, 0, 0, 0.5, 0, 0).buffer).fill(2, 0, 1);
    const sparse = { count: 1, indices: { bufferView: 0, componentType: 5121 }, values: { bufferView: 1 } };
    const json = {
        asset: { version: "2.0" },
        nodes: [{ mesh: 0 }],
        meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
        accessors: [{ bufferView: 0, byteOffset: 12, count: 3, type: "VEC3", componentType: 5126, sparse }],
        bufferViews: [
            { buffer: 0, byteLength: 48 },
            { buffer: 0, byteOffset: 48, byteLength: 12 },
        ],
        buffers: [embedded(data)],
    };
    await bake(write("sparse.gltf", JSON.stringify(json)), "sparse", "--no-occlusion");
    expect(areaOf((await leavesOf("sparse")).flatMap(trianglesOf))).toBe(1 / 16);
});

describe("a Draco stream", () => {
    /** Two primitives share the stream. `ids` names its attributes. */
    function bakeStream(text, ids: Record<string, number> = { POSITION: 0 }) {
        const stream = Buffer.from(`DRACO\x02\x02\x01${text}`, "latin1");
        const attributes = Object.fromEntries(Object.keys(ids).map((name) => [name, 0]));
        const primitive = { attributes, extensions: { KHR_draco_mesh_compression: { bufferView: 0, attributes: ids } } };
        const json = {
            asset: { version: "2.0" },
            extensionsUsed: ["KHR_draco_mesh_compression"],
            nodes: [{ mesh: 0 }],
            meshes: [{ primitives: [primitive, primitive] }],
            accessors: [{ count: 3, type: "VEC3", componentType: 5126 }],
            bufferViews: [{ buffer: 0, byteLength: stream.length }],
            buffers: [embedded(stream)],
        };
        return bake(write("stream.gltf", JSON.stringify(json)), "stream", "--quiet", "--no-occlusion");
    }

    /** Sequential, with one triangle, and one attribute of `width` plain bytes at each of `points` (a varint) vertices. */
    const sequential = (width, points = "\x03", corners = "\0\x01\x02") =>
        `\0\0\0\x01${points}\x01${corners}\x01\x01\0\x02${String.fromCharCode(width)}\0\0\0` +
        "\0\0\0\0\0\x01\x01\0\0".padEnd(3 * width, "\0");

    test("that takes the file past the limit of triangles is refused before it is decoded", async () => {
        // Edgebreaker, with 3 vertices and 5 × 2 ** 21 triangles.
        await expect(bakeStream("\x01\0\0\0\x03\x80\x80\x80\x05")).rejects.toThrow(/16000000 triangles, which is the limit/);
    });

    test("gives only the attributes that are used", async () => {
        await bakeStream(sequential(3), { POSITION: 0, _SPARE: 9 });
        expect(areaOf((await leavesOf("stream")).flatMap(trianglesOf))).toBe(1);
    });

    test("with an attribute that is missing or too wide is refused", async () => {
        await expect(bakeStream(sequential(3), { POSITION: 9 })).rejects.toThrow(/no attribute 9/);
        await expect(bakeStream(sequential(100))).rejects.toThrow(/100 numbers a vertex/);
    });

    test("that the decoder has no room for is refused in one line", async () => {
        // 10 × 2 ** 21 vertices.
        await expect(bakeStream(sequential(120, "\x80\x80\x80\x0a", "\0".repeat(12)))).rejects.toThrow(/^error: .*2 GiB\n$/);
    });

    test("of one triangle gets no room for millions of vertices", async () => {
        const stream = sequential(120, "\x80\x80\x80\x01", "\0".repeat(12));
        await expect(bakeStream(stream)).rejects.toThrow(/more than its triangles can need/);
    });
});

test("a tile map is read through an OBJ file's UVs", async () => {
    write("soils.png", encode({ width: 1, height: 2, data: Uint8Array.of(10, 20, 30, 1, 40, 50, 60, 2) }));
    write("slab.obj", "v 0 0 0\nv 0 0 1\nv 1 0 0\nvt 0.5 0.75\nf 1/1 3/1 2/1");
    await bake("slab.obj", "slab", "--tile-map", "soils.png", "--flip-faces", "--no-occlusion");
    const [part] = await leavesOf("slab");
    expect([...part.colors.subarray(0, 4), areaOf(trianglesOf(part)), part.sky]).toEqual([10, 20, 30, 1, 0.5, undefined]);
});

describe("a heightmap with a hole", () => {
    const [columns, rows] = [200, 131];
    const heights = heightsOf(columns, rows, (x, z) => (x >= 60 && x <= 70 && z >= 20 && z <= 25 ? NaN : hills(x, z)));
    beforeAll(() => bake(write("map.r32", heights), "map", "--columns", "200", "--rows", "131", "--tolerance", "0.07"));

    test("gives valid tiles whose leaves cover the ground and not the hole", async () => {
        await expectValid("map");
        const triangles = (await leavesOf("map")).flatMap(trianglesOf);
        // At two corners of the hole, half a cell is left.
        expect(areaOf(triangles)).toBe(199 * 130 - 12 * 7 + 1);
        expect(triangles.length).toBeLessThan(2 * 199 * 130 * 0.8);
    });

    test("skirts reach down to the neighbour at every level", async () => {
        const parts = await partsOf(tilesOf("map"));
        for (const seam of [64, 128].map((column) => column - 99.5)) {
            // For each tile along the seam: its border and its hem, as heights by z.
            const borders = parts.flatMap(({ positions, indices, firstSkirtIndex = indices.length }) => {
                const surface = new Set(indices.subarray(0, firstSkirtIndex));
                const points = [...new Set(indices.subarray(firstSkirtIndex))]
                    .map((vertex) => ({ isHem: !surface.has(vertex), point: positions.subarray(3 * vertex, 3 * vertex + 3) }))
                    .filter(({ point }) => Math.abs(point[0] - seam) < 0.3)
                    .sort((a, b) => a.point[2] - b.point[2]);
                const [top, hem] = [false, true].map((side) =>
                    points.filter(({ isHem }) => isHem === side).map(({ point }) => point),
                );
                return top.length > 2 ? [{ top, hem }] : [];
            });
            const heightOn = (line, z) => {
                const next = line.findIndex((point) => point[2] > z);
                const [a, b] = [line[next - 1], line[next]];
                return next < 1 ? [] : [a[1] + ((b[1] - a[1]) * (z - a[2])) / (b[2] - a[2])];
            };
            expect(borders.length).toBeGreaterThan(3);
            for (let z = -35.5; z < 62; z++) {
                const [tops, hems] = ["top", "hem"].map((line) => borders.flatMap((border) => heightOn(border[line], z)));
                expect(Math.max(...hems)).toBeLessThanOrEqual(Math.min(...tops));
            }
        }
    });

    test.each([false, true])("stands where HeightmapSource puts it (right-handed: %s)", async (isRightHanded) => {
        host.scene.useRightHandedSystem = isRightHanded;
        const original = await host.heightmap({ heights, columns, rows });
        await withTerrain("map", (terrain) => {
            let worst = 0;
            for (let z = -61; z < 65; z += 3) {
                for (let x = -97.5; x < 99; x += 3) {
                    const [ours, theirs] = [terrain, original].map((each) => each.getHeightAtCoordinates(x, z) ?? -1);
                    // On the rim of a hole, either answer is right.
                    const isRim = Math.abs(x + 34.5) === 6 || [46, 39].includes(Math.abs(z));
                    if (!isRim) worst = Math.max(worst, Math.abs(ours - theirs));
                }
            }
            expect(worst).toBeLessThan(0.073);
        });
    });
});
