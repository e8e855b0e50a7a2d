import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

onBothEngines("a mesh terrain", ({ run }, backend) => {
    test("keeps the original's outline with fewer triangles, and textures its ceilings without stretching", async () => {
        const result = await run(async (rightHanded) => {
            const { scene, look, settle, snap, canvas } = await stage({ rightHanded });
            const original = boulder(200, 70, scene);
            const soils = [{ name: "checks", albedo: checks(), tileSize: 8 }];
            const options = { soils, soilTextureSize: 64, variation: 0, nearRange: 100, debugView: "albedo" };
            const terrain = await T.TerrainSystem.CreateAsync("rock", { source: new T.MeshSource(original), ...options }, scene);
            look([300, -250, -700], [0, 0, 0]);
            const far = await settle(terrain);
            const share = terrain.stats.triangles / (original.getTotalIndices() / 3);
            look([0, -235, -1], [0, 0, 0]);
            const under = await settle(terrain);
            const edges = (dx, dy) =>
                under.count(
                    (x, y) =>
                        x + dx < under.width &&
                        y + dy < under.height &&
                        under.at(x, y)[0] > 135 !== under.at(x + dx, y + dy)[0] > 135,
                );
            terrain.dispose();
            look([300, -250, -700], [0, 0, 0]);
            await settle();
            return { share, across: edges(1, 0), down: edges(0, 1), ...compareOutlines(far.data, snap().data, canvas.width, 2) };
        }, backend === "webgpu");
        expect(result.cracks).toBe(0);
        expect(result.outline).toBeLessThanOrEqual(2);
        expect(result.share).toBeLessThan(0.6);
        expect(result.across).toBeGreaterThan(500);
        expect(Math.abs(Math.log(result.across / result.down))).toBeLessThan(0.3);
    });

    test("shows a sculpted mound with its shadow and no cracks, and the old picture after an undo", async () => {
        const result = await run(async () => {
            const { scene, sun, lookDown, settle, project } = await stage({ width: 96, height: 96 });
            const [floor, roof] = roofedGround(scene);
            roof.dispose();
            sun.direction.set(1, -0.5, 0);
            const source = new T.MeshSource(floor, { occlusion: false });
            const terrain = await T.TerrainSystem.CreateAsync("floor", { source, ...PLAIN, sun }, scene);
            lookDown(80);
            const before = await settle(terrain);
            await terrain.sculptAsync({ mode: "raise", center: B.Vector3.Zero(), radius: 6, amount: 12 });
            const after = await settle(terrain);
            const [x, y] = project([14, 0, 0]);
            await terrain.undoAsync();
            const undone = await settle(terrain);
            return {
                shade: after.at(x, y)[1] / before.at(x, y)[1],
                coverage: after.coverage,
                left: undone.compare(before).worst,
            };
        });
        expect(result.shade).toBeLessThan(0.75);
        expect(result.coverage).toBe(1);
        expect(result.left).toBe(0);
    });

    test("is lit from above when it is double-sided, in either handedness", async () => {
        const shades = await run(async () => {
            const found = [];
            for (const rightHanded of [false, true]) {
                const { scene, settle } = await stage({ width: 32, height: 18, rightHanded });
                const [floor, roof] = roofedGround(scene);
                roof.dispose();
                floor.scaling.setAll(3);
                floor.material = Object.assign(new B.StandardMaterial("both sides", scene), { backFaceCulling: false });
                const source = new T.MeshSource(floor, { occlusion: false });
                const terrain = await T.TerrainSystem.CreateAsync("sheet", { source, ...PLAIN }, scene);
                found.push((await settle(terrain)).at(16, 9)[1]);
            }
            return found;
        });
        expect(shades[0]).toBeGreaterThan(100);
        expect(shades).toEqual(Array(2).fill(shades[0]));
    });

    test("shades the ground and the host's meshes under a roof, near and beyond the cascades, and bakes the roof's occlusion", async () => {
        const result = await run(async () => {
            const { scene, look, settle, aim, box, shades, read, terrainOptions } = await shadowStage();
            aim(80);
            const source = new T.MeshSource(roofedGround(scene));
            const terrain = await T.TerrainSystem.CreateAsync(
                "cave",
                { source, ...terrainOptions, soilTextureSize: 32, nearRange: 0 },
                scene,
            );
            box([8, 0.5, -5], [5, 1, 8]);
            const points = [
                [-4, 0, -5],
                [8, 1, -5],
                [-30, 0, -5],
                [0, 12, 0],
            ];
            look([0, 35, -75], [0, 0, 0]);
            const near = shades(await settle(terrain), ...points);
            terrain.shadows.range = 5;
            const far = shades(await settle(terrain), ...points);
            // The finest level is asked for, since a coarser one has no vertex near the middle of the floor.
            Object.assign(terrain, { debugView: "occlusion", ambientOcclusion: 1, pixelError: 0.1, texelPixels: 1 });
            return { near, far, sky: read(await settle(terrain), [0, 0, -3], [-35, 0, -15]) };
        });
        expect([result.near, result.far]).toEqual(["##..", "##.."]);
        expect(result.sky[0]).toBeLessThan(0.55);
        expect(result.sky[1]).toBeGreaterThan(0.9);
    });
});
