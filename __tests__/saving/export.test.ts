import { LoadAssetContainerAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import "@babylonjs/loaders/glTF/2.0/glTFLoader.js";
import { NodeIO } from "@gltf-transform/core";
import { expect, test } from "@jest/globals";
import { createRequire } from "node:module";
import { MeshSource, TerrainError, TerrainSystem } from "../../src/index.js";
import { at, hills, PLAIN, survey } from "../editing/support.js";
import { roofedGround } from "../support/meshes.js";
import { useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";
import { createWorld } from "../voxel/support.js";

const { validateBytes } = createRequire(import.meta.url)("gltf-validator");
const host = useNullScene();
const REGION = { minX: -20, minZ: -10, maxX: 20, maxZ: 10 };
const within = (heights, digits) => heights.map(([y, soil]) => [y && expect.closeTo(y, digits), soil]);

test.each([
    ["png", false, true],
    ["png", true, false],
    ["raw", false, false],
    ["raw", true, true],
])("an exported %s imports to the same heights (right-handed: %s; holes: %s)", async (format, isRightHanded, hasHoles) => {
    host.scene.useRightHandedSystem = isRightHanded;
    const terrain = await host.heightmap(grid(70, 45, hills), { width: 69, depth: 66 }, PLAIN);
    await terrain.sculptAsync({ mode: hasHoles ? "hole" : "lower", center: at(9, 0, 12), radius: 8, amount: 30 });
    const { bytes, options } = await terrain.exportHeightmapAsync({ format });
    expect(survey(await host.heightmap(bytes, options, PLAIN))).toEqual(within(survey(terrain), 3));
});

test("an endless world is exported by a region, with its edits", async () => {
    const terrain = await host.procedural({ height: hills, width: Infinity, viewDistance: 32 }, PLAIN);
    await terrain.sculptAsync({ mode: "raise", center: at(3, 0, 2), radius: 6 });
    await expect(terrain.exportHeightmapAsync()).rejects.toThrow(/region/);
    const { bytes, options } = await terrain.exportHeightmapAsync({ region: REGION });
    await terrain.addFocus(at(0, 0, 0), 20).whenReadyAsync();
    expect(survey(await host.heightmap(bytes, options, PLAIN), 9)).toEqual(within(survey(terrain, 9), 3));
});

test.each([false, true])(
    "a GLB is valid, faces up, and imports to where the ground is (right-handed: %s)",
    async (isRightHanded) => {
        host.scene.useRightHandedSystem = isRightHanded;
        const terrain = await host.procedural({ height: hills, width: 256 }, PLAIN);
        Object.assign(terrain, { position: at(7, -10, -4), scaling: at(0.8, 2, 1.3), rotation: at(0, 2.2, 0) });
        await terrain.sculptAsync({ mode: "raise", center: at(12, 0, 2), radius: 6 });
        const glb = await terrain.exportGlbAsync({ ...REGION, minX: 5 });
        expect((await validateBytes(glb)).issues).toMatchObject({ numErrors: 0, numWarnings: 0 });
        await terrain.addFocus(at(0, 0, 0), 40).whenReadyAsync();
        const mesh = (
            await LoadAssetContainerAsync(glb, host.scene, {
                pluginExtension: ".glb",
                pluginOptions: { gltf: { skipMaterials: true } },
            })
        ).meshes[1];
        const [positions, world] = [mesh.getVerticesData("position")!, mesh.computeWorldMatrix(true)];
        const points = Array.from({ length: positions.length / 3 }, (_, index) => Vector3.FromArray(positions, 3 * index));
        const gaps = points
            .map((point) => Vector3.TransformCoordinates(point, world))
            .map(({ x, y, z }) => Math.abs(y - terrain.getHeightAtCoordinates(x, z)));
        expect([gaps.length > 200, Math.max(...gaps) < 1e-3]).toEqual([true, true]);

        // In glTF a front face is counter-clockwise.
        const primitive = (await new NodeIO().readBinary(glb)).getRoot().listMeshes()[0].listPrimitives()[0];
        const [indices, normals] = [primitive.getIndices()!.getArray()!, primitive.getAttribute("NORMAL")!.getArray()!];
        const agreements = Array.from({ length: indices.length / 3 }, (_, face) => {
            const [a, b, c] = [0, 1, 2].map((corner) => points[indices[3 * face + corner]]);
            const normal = b.subtract(a).cross(c.subtract(a)).normalize();
            return normal.dot(Vector3.FromArray(normals, 3 * indices[3 * face]));
        });
        expect(Math.min(...agreements)).toBeGreaterThan(0.8);
        expect(normals.filter((value, index) => index % 3 === 1 && value <= 0)).toHaveLength(0);
    },
);

test("meshes and voxels export as GLB alone, and an empty region is refused", async () => {
    const mesh = await TerrainSystem.CreateAsync("mesh", { source: new MeshSource(roofedGround(host.scene)), ...PLAIN });
    for (const terrain of [mesh, (await createWorld(host.scene, { viewDistance: 16 })).terrain]) {
        expect((await validateBytes(await terrain.exportGlbAsync(REGION))).issues).toMatchObject({
            numErrors: 0,
            numWarnings: 0,
        });
        await expect(terrain.exportHeightmapAsync()).rejects.toThrow(/GLB/);
    }
    await expect(mesh.exportGlbAsync({ ...REGION, minX: 900, maxX: 950 })).rejects.toThrow(TerrainError);
});

test("a turned generated world exports its region and no more, and too large a one is refused before it is generated", async () => {
    const height = (x) => {
        if (Math.abs(x) > 2000) throw new Error("no land");
        return 5;
    };
    const terrain = await host.procedural({ height, width: Infinity, viewDistance: 64 }, PLAIN);
    terrain.rotation.y = Math.PI / 4;
    const glb = await terrain.exportGlbAsync({ minX: -300, minZ: -2, maxX: 300, maxZ: 2 });
    const positions = (await new NodeIO().readBinary(glb))
        .getRoot()
        .listMeshes()[0]
        .listPrimitives()[0]
        .getAttribute("POSITION")!;
    const [least, most] = [positions.getMin([]), positions.getMax([])];
    expect([(most[0] - least[0]) / 600, (most[2] - least[2]) / 5.7]).toEqual([expect.closeTo(1, 2), expect.closeTo(1, 0)]);
    await terrain.exportGlbAsync({ minX: -150, minZ: -150, maxX: 150, maxZ: 150 });
    await expect(terrain.exportGlbAsync({ minX: 0, minZ: 0, maxX: 3000, maxZ: 3000 })).rejects.toThrow("take it in parts");
});
