import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { MeshBuilder } from "@babylonjs/core/Meshes/meshBuilder.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { ImportMeshAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import "@babylonjs/loaders/glTF/2.0/index.js";
import { Document, NodeIO } from "@gltf-transform/core";
import { expect, test } from "@jest/globals";
import { BakeVertexOcclusionAsync, MeshSource, TerrainError, TerrainSystem } from "../../src/index.js";
import { roofedGround } from "../support/meshes.js";
import { useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";

const host = useNullScene();
const colorsOf = (mesh) => Array.from<number>(mesh.getVerticesData("color"));
/** The share of light at each vertex of a mesh that was white. */
const lightOf = (mesh) => colorsOf(mesh).flatMap((value, at) => (at % 4 === 0 ? [(value - 0.2) / 0.8] : []));
const mean = (values) => values.reduce((a, b) => a + b) / values.length;
const box = (y = 1) => {
    const mesh = MeshBuilder.CreateBox("box", { size: 2 }, host.scene);
    mesh.position.y = y;
    return mesh;
};
/** The mean light on a box's vertices at one height whose normals have one y. */
const lightAt = (mesh, y, normalY) => {
    const positions = mesh.getVerticesData("position");
    const normals = mesh.getVerticesData("normal");
    return mean(lightOf(mesh).filter((_, vertex) => positions[3 * vertex + 1] === y && normals[3 * vertex + 1] === normalY));
};

/** A small tile, 1 m under the middle of a disc of radius 1 m, which hides half of its light. */
function shadedTile() {
    const root = new TransformNode("root", host.scene);
    const tile = MeshBuilder.CreateGround("tile", { width: 0.02, height: 0.02 }, host.scene);
    const disc = MeshBuilder.CreateCylinder("disc", { diameter: 2, height: 0.001, tessellation: 48 }, host.scene);
    disc.position.y = 1;
    tile.parent = root;
    disc.parent = root;
    return { root, tile, disc };
}

test.each([false, true])(
    "children shade each other however they are turned, scaled or mirrored (right-handed: %s)",
    async (isRight) => {
        host.scene.useRightHandedSystem = isRight;
        const { root, tile } = shadedTile();
        for (const [scale, mirror, turn, x] of [
            [1, 1, 0, 0],
            [0.01, -1, 2, 0],
            [50, 1, 1, 4e6],
        ]) {
            root.scaling.set(scale * mirror, scale, scale);
            root.rotation.set(turn, turn, 0);
            root.position.x = x;
            await BakeVertexOcclusionAsync(root);
            for (const light of lightOf(tile)) expect(Math.abs(light - 0.5)).toBeLessThan(0.04);
        }
    },
);

test.each([false, true])("an imported glTF with RGB bytes for colours is shaded (right-handed: %s)", async (isRight) => {
    host.scene.useRightHandedSystem = isRight;
    const document = new Document();
    const buffer = document.createBuffer();
    const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
    const model = document.createScene();
    for (const [name, y, size] of [
        ["floor", 0, 0.1],
        ["roof", 1, 100],
    ] as const) {
        const positions = new Float32Array([-size, y, -size, 0, y, size, size, y, -size]);
        const primitive = document.createPrimitive().setAttribute("POSITION", accessor("VEC3", positions));
        primitive.setAttribute("COLOR_0", accessor("VEC3", new Uint8Array(9).fill(51)).setNormalized(true));
        model.addChild(document.createNode(name).setMesh(document.createMesh().addPrimitive(primitive)));
    }
    const bytes = await new NodeIO().writeBinary(document);
    const { meshes } = await ImportMeshAsync(bytes, host.scene, { pluginExtension: ".glb" });
    await BakeVertexOcclusionAsync(meshes);
    expect(colorsOf(host.scene.getMeshByName("roof")).slice(0, 4)).toEqual([0.2, 0.2, 0.2, 1].map(Math.fround));
    expect(colorsOf(host.scene.getMeshByName("floor"))[0]).toBeCloseTo(0.04, 2);
});

test("convex and double-sided meshes stay white, and see-through or hidden ones shade less", async () => {
    const leaf = MeshBuilder.CreatePlane("leaf", { sideOrientation: Mesh.DOUBLESIDE }, host.scene);
    const ball = MeshBuilder.CreateSphere("ball", { segments: 4 }, host.scene);
    ball.material = Object.assign(new StandardMaterial("both sides", host.scene), { backFaceCulling: false });
    for (const mesh of [leaf, ball]) {
        await BakeVertexOcclusionAsync(mesh);
        expect(new Set(colorsOf(mesh))).toEqual(new Set([1]));
    }
    const { root, tile, disc } = shadedTile();
    disc.material = Object.assign(new StandardMaterial("glass", host.scene), { alpha: 0.5 });
    await BakeVertexOcclusionAsync(root);
    expect(mean(lightOf(tile))).toBeCloseTo(0.5 + 0.5 * 0.6 ** 2, 1);
    disc.isVisible = false;
    await BakeVertexOcclusionAsync(root);
    expect(mean(lightOf(tile))).toBe(1);
});

test("colours are multiplied once however often it bakes, and clones keep theirs", async () => {
    const { root, tile, disc } = shadedTile();
    const painted = [0, 1, 2, 3].flatMap(() => [1, 0.5, 0.25, 0.75]);
    tile.setVerticesData("color", painted);
    const before = tile.clone("before", new TransformNode("elsewhere", host.scene));
    await BakeVertexOcclusionAsync(root);
    const once = colorsOf(tile);
    expect(once[0]).toBeCloseTo(0.6, 1);
    expect(once.slice(1, 4)).toEqual([once[0] / 2, once[0] / 4, 0.75]);
    expect(colorsOf(before)).toEqual(painted);
    await Promise.all([BakeVertexOcclusionAsync(root), BakeVertexOcclusionAsync([tile, disc])]);
    expect(colorsOf(tile)).toEqual(once);

    const after = tile.clone("after", before.parent);
    await BakeVertexOcclusionAsync(after);
    expect(colorsOf(after)).toEqual(painted);
    expect(colorsOf(tile)).toEqual(once);
});

test("instances shade, and their source gets the mean of the copies", async () => {
    const { root, tile, disc } = shadedTile();
    disc.createInstance("roof").parent = root;
    disc.parent = null;
    const open = tile.createInstance("open");
    open.parent = root;
    open.position.x = 100;
    await BakeVertexOcclusionAsync(root);
    expect(mean(lightOf(tile))).toBeCloseTo(0.75, 1);
});

test("the ground darkens a prop's foot, hard edges stay hard, and a roof darkens all of it", async () => {
    const terrain = await TerrainSystem.CreateAsync("cave", { source: new MeshSource(roofedGround(host.scene)) }, host.scene);
    terrain.position.y = 7;
    const crate = box(7.9);
    crate.position.x = 45;
    await BakeVertexOcclusionAsync(crate, { terrain });
    expect(lightAt(crate, 1, 1)).toBeGreaterThan(0.97);
    expect(lightAt(crate, -1, 0)).toBeGreaterThan(0.5);
    expect(lightAt(crate, -1, 0)).toBeLessThan(lightAt(crate, 1, 0) - 0.15);
    expect(lightAt(crate, -1, -1)).toBeCloseTo(0);
    crate.position.x = 0;
    await BakeVertexOcclusionAsync(crate, { terrain });
    expect(lightAt(crate, 1, 1)).toBeCloseTo(0.18, 1);
});

test("generated ground far from every camera shades as level ground does", async () => {
    const terrain = await host.procedural({ height: () => 30 });
    const crate = box(31);
    crate.position.x = 900;
    await BakeVertexOcclusionAsync(crate, { terrain });
    const model = box();
    await BakeVertexOcclusionAsync(model, { levelGround: true });
    expect(mean(lightOf(crate))).toBeLessThan(0.8);
    expect(mean(lightOf(crate))).toBeCloseTo(mean(lightOf(model)), 2);
});

test("a scatter layer shows a bake from before or after it was added", async () => {
    const terrain = await host.heightmap(
        grid(33, 33, () => 20),
        { width: 64 },
    );
    const early = box();
    await BakeVertexOcclusionAsync(early, { levelGround: true });
    const late = box();
    for (const mesh of [early, late]) terrain.addScatter({ mesh, density: 0.01 });
    host.look([0, 30, -30], [0, 20, 0]);
    await host.settle(terrain);
    await BakeVertexOcclusionAsync(late, { terrain });
    const drawn = host.scene.meshes.filter(({ name }) => name === "terrain scatter");
    expect(drawn.length).toBeGreaterThanOrEqual(2);
    for (const mesh of drawn) expect(colorsOf(mesh)).toEqual(colorsOf(early));
    expect(lightAt(early, -1, 0)).toBeLessThan(0.8);
});

test("bad input gets a TerrainError and changes nothing", async () => {
    const terrain = await host.heightmap(grid(9, 9, () => 0));
    const good = box();
    const broken = box();
    broken.setVerticesData("position", broken.getVerticesData("position").with(4, NaN));
    const doomed = box();
    const cases: any[] = [
        [undefined, {}, "takes a mesh"],
        [[], {}, "empty array"],
        [new TransformNode("empty", host.scene), {}, "no triangles"],
        [[good, broken], {}, "non-finite position at vertex 1"],
        [terrain, {}, "holds a terrain"],
        [good, terrain, "as an option"],
        [good, { terain: terrain }, "unknown option"],
        [good, { terrain: good }, "must be a TerrainSystem"],
        [good, { levelGround: 1 }, "true or false"],
    ];
    for (const [mesh, options, message] of cases) {
        const error = await BakeVertexOcclusionAsync(mesh, options).catch((thrown) => thrown);
        expect(error).toBeInstanceOf(TerrainError);
        expect(error.message).toContain(message);
    }
    const baking = BakeVertexOcclusionAsync([good, doomed]);
    setTimeout(() => doomed.dispose());
    await expect(baking).rejects.toThrow("disposed");
    expect(good.isVerticesDataPresent("color")).toBe(false);
});
