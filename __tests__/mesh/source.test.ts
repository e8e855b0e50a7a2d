import { Ray } from "@babylonjs/core/Culling/ray.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3, Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import "@babylonjs/core/Meshes/instancedMesh.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { MeshBuilder } from "@babylonjs/core/Meshes/meshBuilder.js";
import "@babylonjs/core/Meshes/thinInstanceMesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { expect, test } from "@jest/globals";
import { encode } from "fast-png";
import { assignSoilTriples } from "../../src/core/mesh/soilTriples.js";
import { HeightmapSource, MeshSource, TerrainSystem } from "../../src/index.js";
import { copyMeshesAsync } from "../../src/sources/copyMeshes.js";
import { boulder, roofedGround } from "../support/meshes.js";
import { useNullScene } from "../support/nullScene.js";

const host = useNullScene();
const soils = ["a", "b", "c"].map((name) => ({ name, albedo: Color3.Gray() }));
const create = (meshes, sourceOptions = {}, options = {}) =>
    TerrainSystem.CreateAsync(
        "mesh",
        { source: new MeshSource(meshes, { occlusion: false, ...sourceOptions }), ...options },
        host.scene,
    );
const ground = (size = 10) => MeshBuilder.CreateGround("floor", { width: size, height: size }, host.scene);
const png = (width, height, data) =>
    `data:image/png;base64,${Buffer.from(encode({ width, height, data: Uint8Array.from(data) })).toString("base64")}`;

test.each([false, true])(
    "nested, mirrored and instanced meshes stand where they are drawn, facing out (right-handed: %s)",
    async (isRightHanded) => {
        host.scene.useRightHandedSystem = isRightHanded;
        const root = new TransformNode("root", host.scene);
        root.scaling.x = -2;
        const box = Object.assign(MeshBuilder.CreateBox("box", { size: 2 }, host.scene), {
            parent: root,
            position: new Vector3(5, 1, 0),
        });
        Object.assign(box.createInstance("copy"), {
            parent: root,
            position: new Vector3(-5, 4, 0),
            scaling: new Vector3(1, 1, -1),
        });
        const thin = MeshBuilder.CreateBox("thin", { size: 2 }, host.scene);
        thin.thinInstanceSetBuffer(
            "matrix",
            Float32Array.from([20, 30].flatMap((z) => [...Matrix.Translation(0, z / 10, z).asArray()])),
        );
        const terrain = await create([root, thin]);
        for (const [x, z, top] of [
            [-11.5, 0, 2],
            [11.5, 0, 5],
            [0, 20, 3],
            [0, 30, 4],
        ]) {
            const hit = terrain.raycast(new Ray(new Vector3(x, 50, z), Vector3.Down()));
            expect([hit.point.y, hit.normal.y].map((value) => Number(value.toFixed(4)))).toEqual([top, 1]);
        }
        expect(terrain.getHeightAtCoordinates(0, 0)).toBeUndefined();
    },
);

test("the originals are left unchanged, and disabled for as long as a terrain stands in for them", async () => {
    const meshes = roofedGround(host.scene);
    const before = [...meshes[1].getVerticesData("position")];
    const [first, second] = [await create(meshes), await create(meshes)];
    first.dispose();
    expect(meshes.map((mesh) => mesh.isEnabled())).toEqual([false, false]);
    second.dispose();
    expect(meshes.map((mesh) => mesh.isEnabled())).toEqual([true, true]);
    expect([...meshes[1].getVerticesData("position")]).toEqual(before);
});

test("bad meshes are refused by name, and stay enabled", async () => {
    await expect(create(new Mesh("hollow", host.scene))).rejects.toThrow(/no triangles in "hollow"/);
    await expect(
        create(MeshBuilder.CreateLines("wire", { points: [Vector3.Zero(), Vector3.Up(), Vector3.One()] }, host.scene)),
    ).rejects.toThrow(/"wire"/);
    await expect(create(["cliff.glb"])).rejects.toThrow(/takes a mesh/);
    const broken = ground();
    broken.setVerticesData(
        "position",
        broken.getVerticesData("position").map((value, at) => (at === 4 ? NaN : value)),
    );
    await expect(create(broken)).rejects.toThrow(/floor/);
    await expect(create(ground(), { colorSoils: ["lava"] })).rejects.toThrow(/unknown soil "lava"/);
    expect(broken.isEnabled()).toBe(true);
});

test("soil comes from rules, from vertex weights, and from a tile map through the UVs", async () => {
    const ruled = await create(
        roofedGround(host.scene),
        {},
        {
            soils,
            rules: [
                { soil: "b", height: [5, 20] },
                { soil: "c", slope: [60, 90] },
            ],
        },
    );
    const soilAlong = (origin, direction) => ruled.raycast(new Ray(Vector3.FromArray(origin), direction)).soil;
    expect([ruled.getSoilAtCoordinates(0, 0), soilAlong([0, 5, 0], Vector3.Down()), soilAlong([0, 5, 0], Vector3.Up())]).toEqual([
        "b",
        "a",
        "c",
    ]);

    const painted = ground();
    painted.setVerticesData(
        "color",
        [0, 1, 0, 1].flatMap((east) => [1 - east, east, 0, 1]),
    );
    const weighted = await create(painted, { colorSoils: ["c", "b"] }, { soils });
    expect([-4, 4].map((x) => weighted.getSoilAtCoordinates(x, 0))).toEqual(["c", "b"]);

    const tileMap = png(
        2,
        2,
        [1, 2, 0, 255].flatMap((index) => [255, 255, 255, index]),
    );
    const mapped = await create(ground(), { tileMap }, { soils, rules: [{ soil: "c" }] });
    expect(
        [
            [-3, 3],
            [3, 3],
            [-3, -3],
            [3, -3],
        ].map(([x, z]) => mapped.getSoilAtCoordinates(x, z)),
    ).toEqual(["b", "c", "a", "c"]);
});

test("a triangle's corners name the same three soils, and copies are shared where they can be", () => {
    const weights = Float32Array.from([0, 1, 2, 0, 3].flatMap((soil) => [0, 1, 2, 3].map((each) => Number(each === soil))));
    const { corners, vertices, soilSets } = assignSoilTriples(Uint32Array.of(0, 1, 2, 2, 1, 3, 3, 1, 4), weights, 4);
    expect([...corners].map((copy) => soilSets[copy])).toEqual([7, 7, 7, 7, 7, 7, 11, 11, 11]);
    expect(vertices).toEqual([0, 1, 2, 3, 3, 1, 4]);
});

test("a mesh shares another terrain's atlas and rules, which outlive their first owner", async () => {
    const land = await host.heightmap(
        { heights: new Float32Array(4), columns: 2, rows: 2 },
        { width: 50 },
        { soils, rules: [{ soil: "b" }] },
    );
    const rock = await create(ground(), {}, { soilsFrom: land });
    land.dispose();
    expect(rock.atlas).toBe(land.atlas);
    expect(rock.getSoilAtCoordinates(0, 0)).toBe("b");
    await expect(create(ground(), {}, { soilsFrom: land })).rejects.toThrow(/soilsFrom/);
});

test.each([false, true])(
    "offsets give a heightmap an overhang, towards the top of its picture (right-handed: %s)",
    async (isRightHanded) => {
        host.scene.useRightHandedSystem = isRightHanded;
        // A step, whose upper edge is pushed 15 m out over the low ground at the top of the picture.
        const heights = [0, 0, 0, 0, 0, 0, 10, 10, 10, 10];
        const values = heights.flatMap((_, at) => [0, 0, at >> 1 === 3 ? 15 : 0]);
        const map = { heights, columns: 2, rows: 5 };
        const terrain = await host.heightmap(map, { width: 10, offsets: { values, columns: 2, rows: 5 } });
        const z = isRightHanded ? -3 : 3;
        expect(terrain.getHeightAtCoordinates(0, z)).toBeCloseTo(10);
        expect(terrain.raycast(new Ray(new Vector3(0, 1, z), Vector3.Down())).point.y).toBeCloseTo(0);
        const lifted = await host.heightmap(map, { width: 10, offsets: { url: png(1, 1, [128, 255, 128, 255]), range: 4 } });
        expect(lifted.getHeightAtCoordinates(0, z)).toBeCloseTo(4);
        await expect(host.heightmap(map, { offsets: { values: [1], columns: 2, rows: 2 } })).rejects.toThrow(/3 × 2 × 2/);
    },
);

test("offsets are read at the call, as heights are, and saved as they were then", async () => {
    const [heights, values] = [new Float32Array(4).fill(1), Float32Array.of(0, 2, 0, 0, 2, 0, 0, 2, 0, 0, 2, 0)];
    const offsets = { values, columns: 2, rows: 2 };
    const source = new HeightmapSource({ heights, columns: 2, rows: 2 }, { width: 10, offsets });
    const creating = TerrainSystem.CreateAsync("pushed", { source, soils }, host.scene);
    for (const array of [heights, values]) array.fill(0);
    offsets.rows = 7;
    const terrain = await creating;
    for (const each of [terrain, await TerrainSystem.ParseAsync(terrain.serialize(), host.scene)])
        expect(each.getHeightAtCoordinates(0, 0)).toBeCloseTo(3);
});

test("a mesh too wide for 16 bits keeps floats, and only double-sided triangles get backs", async () => {
    const sheet = Object.assign(ground(), {
        material: Object.assign(new StandardMaterial("both", host.scene), { backFaceCulling: false }),
    });
    const chunksOf = (terrain) => terrain.getChildMeshes().flatMap((mesh) => mesh.chunkShading?.data ?? []);
    const [one, both] = [await create(ground()), await create(sheet)];
    expect([one, both].map(({ material }) => material.backFaceCulling)).toEqual([true, false]);
    const mixed = await create([sheet, Object.assign(ground(), { position: new Vector3(0, -5, 0) })]);
    expect(chunksOf(mixed)[0].indices.length).toBe(3 * chunksOf(one)[0].indices.length);
    expect([one, await create(ground(9000))].map((terrain) => chunksOf(terrain)[0].vertices.BYTES_PER_ELEMENT)).toEqual([2, 4]);
});

test("too many instances are refused before any is copied", async () => {
    const rock = boulder(1, 100, host.scene);
    host.engine.getCaps().instancedArrays = true;
    rock.thinInstanceSetBuffer("matrix", new Float32Array(16 * 50_000));
    await expect(create(rock)).rejects.toThrow(/"boulder" has \d{10} triangles, and the limit is 16000000/);
});

test("a mesh that is built with both sides answers with the side that is seen", async () => {
    const pathArray = [-5, 0, 5].map((z) => [-5, 0, 5].map((x) => new Vector3(x, x / 7, z)));
    const ribbon = MeshBuilder.CreateRibbon("both", { pathArray, sideOrientation: Mesh.DOUBLESIDE }, host.scene);
    const terrain = await create(ribbon, {}, { soils, rules: [{ soil: "b", slope: [50, 90] }] });
    for (let step = 0; step < 40; step++) {
        const [x, z] = [4 * Math.sin(step), 4 * Math.cos(3 * step)];
        const [above, below] = [9, -9].map((y) => terrain.raycast(new Ray(new Vector3(x, y, z), new Vector3(0, -y / 9, 0))));
        expect([terrain.getSoilAtCoordinates(x, z), above.soil, above.normal.y > 0, below.normal.y < 0]).toEqual([
            "a",
            "a",
            true,
            true,
        ]);
    }
});

test("only the vertices that a mesh uses are copied, each with its own colour", async () => {
    const mesh = ground();
    mesh.setVerticesData(
        "color",
        [0, 1, 2, 3].flatMap((vertex) => [vertex / 255, 0, 0, 1]),
    );
    mesh.setIndices([3, 2, 0]);
    const [{ positions, colors, indices }] = (await copyMeshesAsync([mesh], new AbortController().signal)).copies;
    expect([...positions]).toEqual([-5, 0, 5, -5, 0, -5, 5, 0, -5]);
    expect([...indices].map((vertex) => colors[4 * vertex])).toEqual([3, 2, 0]);
});

test("the colours of instances are not taken for those of vertices", async () => {
    const mesh = ground();
    mesh.registerInstancedBuffer("color", 4);
    mesh.instancedBuffers.color = new Color4(1, 0, 0, 1);
    expect((await copyMeshesAsync([mesh], new AbortController().signal)).copies[0].colors).toBeUndefined();
});

test("a mesh's coarser levels are no part of the ground", async () => {
    const [fine, coarse] = [ground(), Object.assign(ground(), { position: Vector3.Up() })];
    fine.addLODLevel(100, coarse).addLODLevel(200, null);
    expect((await create([fine, coarse])).getHeightAtCoordinates(0, 0)).toBe(0);
});

test("weights are read as the options stood, and leave a mesh without colours to the rules", async () => {
    const [painted, bare] = [ground(), Object.assign(ground(), { position: new Vector3(20, 0, 0) })];
    painted.setVerticesData(
        "color",
        [0, 1, 2, 3].flatMap(() => [1, 0, 0, 1]),
    );
    const colorSoils = ["b"];
    const creating = create([painted, bare], { colorSoils }, { soils });
    colorSoils[0] = "c";
    const terrain = await creating;
    expect([0, 20].map((x) => terrain.getSoilAtCoordinates(x, 0))).toEqual(["b", "a"]);
    await expect(create(bare, { occlusion: "false" })).rejects.toThrow(/occlusion must be true or false/);
});

test("a terrain's map covers an upright sheet", async () => {
    const wall = MeshBuilder.CreatePlane("wall", { size: 2 }, host.scene);
    const terrain = await create(wall, {}, { soils, tileMap: png(1, 1, [255, 255, 255, 1]) });
    expect(terrain.raycast(new Ray(new Vector3(0.3, 0.2, -5), Vector3.Forward())).soil).toBe("b");
});
