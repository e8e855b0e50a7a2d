// With multisampling, a triangle is shaded for pixels whose centres it does not cover. Each picture here is black where all is well.
import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

onBothEngines("multisampling", ({ run }) => {
    test("no block shows a face that its world does not have", async () => {
        const result = await run(async () => {
            const { scene, look, settle } = await stage({ engineOptions: { antialias: true } });
            // Uneven stairs that never fall towards +x or +z, seen from where some of their sides are nearly edge-on.
            const generate = (x, y, z) => Number(y < 0.4 * (x + Math.sin(x)) + 0.3 * (z + Math.sin(z)));
            const source = new T.VoxelSource({ generate, blocks: [{ soil: "grey" }], viewDistance: 128, minY: -64, maxY: 64 });
            look([0.2, 30, -30], [0, 0, 0]);
            scene.activeCamera.fov = 0.6;
            const terrain = await T.TerrainSystem.CreateAsync("world", { source, ...PLAIN }, scene);
            const lit = await settle(terrain);
            await showPort(terrain, (block) =>
                expressionOf(block("Terrain surface").facing, "vec3(step(0.1, max(max(value.x, value.z), -value.y)))"),
            );
            return { isShown: lit.coverage > 0.9, wrong: groundOf(await settle(terrain)).filter(([red]) => red > 0).length };
        });
        expect(result).toEqual({ isShown: true, wrong: 0 });
    });

    test("the top's soil never shows at the foot of a block's side", async () => {
        const wrong = await run(async () => {
            const { scene, look, settle } = await stage({ engineOptions: { antialias: true } });
            const generate = (x, y, z) => Number(y === 0 && z === 0 && Math.abs(x) < 20);
            const blocks = [{ soil: "blue", top: "green" }];
            const source = new T.VoxelSource({ generate, blocks, viewDistance: 64, minY: -16, maxY: 16 });
            scene.clearColor.set(0, 0, 0, 1);
            look([0.5, 0.5, -1.6], [0.5, 0.5, 0]);
            scene.activeCamera.rotation.z = 0.1;
            const options = { source, soils: plainSoils("blue", "green"), ...BARE, debugView: "albedo" };
            const picture = await settle(await T.TerrainSystem.CreateAsync("world", options, scene));
            const hasGreen = (x, y) => picture.at(x, y)[1] > 8;
            return [picture.count((x, y) => y < 60 && hasGreen(x, y)) > 1000, picture.count((x, y) => y > 84 && hasGreen(x, y))];
        });
        expect(wrong).toEqual([true, 0]);
    });

    test("a mesh's albedo is never below zero, where the power that makes it linear is no number", async () => {
        const result = await run(async () => {
            const { scene, look, settle } = await stage({ engineOptions: { antialias: true } });
            const source = new T.MeshSource([boulder(20, 96, scene)]);
            const rules = [{ soil: "red" }, { soil: "cyan", slope: [40, 60] }];
            look([0, 50, -70], [0, 0, 0]);
            const options = { source, soils: plainSoils("red", "cyan"), rules, ...BARE, nearRange: 0, pixelError: 0.25 };
            const terrain = await T.TerrainSystem.CreateAsync("rock", options, scene);
            const lit = await settle(terrain);
            scene.clearColor.set(0, 0, 0, 1);
            await showPort(terrain, (block) => expressionOf(block("Terrain grain").grainedAlbedo, "-1e9 * value"));
            return {
                isShown: lit.coverage > 0.05,
                wrong: pixelsOf(await settle(terrain)).filter((pixel) => Math.max(...pixel) > 0).length,
            };
        });
        expect(result).toEqual({ isShown: true, wrong: 0 });
    });
});
