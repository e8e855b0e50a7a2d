import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

onBothEngines("a pushed overhang", ({ run }) => {
    test("shades the floor under it, near and beyond the cascades, and its soil is not stretched", async () => {
        const result = await run(async () => {
            const { look, settle, aim, shades, create, terrainOptions } = await shadowStage();
            aim(85);
            const cliff = grid(129, 129, (u) => Math.min(Math.max(5 * (u - 64), 0), 30));
            const push = { mode: "push", center: new B.Vector3(6, 30, 0), radius: 26, amount: 20, direction: B.Vector3.Left() };
            const settings = { ...terrainOptions, soilTextureSize: 32, nearRange: 0 };
            const terrain = await create(cliff, { width: 128, offsets: true }, settings);
            const points = [
                [-6, 0, 0],
                [-25, 0, 0],
            ];
            look([-60, 15, 0], [0, 5, 0]);
            const before = shades(await settle(terrain), ...points);
            await terrain.sculptAsync(push);
            const near = shades(await settle(terrain), ...points);
            terrain.shadows.range = 5;
            const far = shades(await settle(terrain), ...points);
            terrain.dispose();

            const soils = [{ name: "checks", albedo: checks(), tileSize: 2 }];
            const albedoOnly = { soils, soilTextureSize: 64, variation: 0, nearRange: 100, nearCacheMB: 0, debugView: "albedo" };
            const checked = await create(cliff, { width: 128, offsets: true }, albedoOnly);
            await checked.sculptAsync({ ...push, amount: 60, hardness: 0.6, radius: 20 });
            // The cells of this roof are about ten times as long as they are wide.
            look([-25, 3, 0], [-25, 20, 0.01]);
            const roof = await settle(checked);
            const isLight = (x, y) => roof.at(Math.min(x, roof.width - 1), Math.min(y, roof.height - 1))[0] > 135;
            const edges = (dx, dy) => roof.count((x, y) => isLight(x, y) !== isLight(x + dx, y + dy));
            return { before, near, far, across: edges(1, 0), down: edges(0, 1) };
        });
        expect([result.before, result.near, result.far]).toEqual(["..", "#.", "#."]);
        expect(result.across).toBeGreaterThan(500);
        expect(Math.abs(Math.log(result.across / result.down))).toBeLessThan(0.3);
    });
});
