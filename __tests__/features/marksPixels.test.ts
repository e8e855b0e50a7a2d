import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

onBothEngines("a road's edge", ({ run }) => {
    test("is crisp, straight and in its place on texels of 2 m, and leaves with the road", async () => {
        const { offsets, widths, left } = await run(async () => {
            const { create, look, settle, project } = await stage({ width: 128, height: 128 });
            const soils = [
                { name: "turf", albedo: B.Color3.Green() },
                { name: "road", albedo: B.Color3.Red() },
            ];
            look([0, 22, -1], [0, 0, 0]);
            const options = { soils, soilTextureSize: 32, nearCacheMB: 0, debugView: "albedo" };
            const terrain = await create(
                grid(129, 129, () => 0),
                { width: 256 },
                options,
            );
            await settle(terrain);
            const [cos, sin] = [Math.cos(0.3), Math.sin(0.3)];
            const points = [-60, 60].map((along) => ({ x: along * cos, z: along * sin }));
            const road = await terrain.addFeatureAsync({ kind: "road", points, width: 8, soil: "road" });
            const picture = await settle(terrain);
            const offsets = [];
            const widths = [];
            for (let along = -6; along <= 6; along += 0.5) {
                const shares = [];
                for (let beside = 2.025; beside < 6; beside += 0.05) {
                    const [red, green] = picture.at(...project([along * cos - beside * sin, 0, along * sin + beside * cos]));
                    shares.push(red / (red + green));
                }
                offsets.push(Math.abs(0.05 * shares.filter((share) => share > 0.5).length - 2));
                widths.push(0.05 * shares.filter((share) => share > 0.1 && share < 0.9).length);
            }
            await road.removeAsync();
            const bare = await settle(terrain);
            return { offsets, widths, left: bare.count((x, y) => bare.at(x, y)[0] > 5) };
        });
        // A pixel is 0.15 m wide.
        expect(Math.max(...offsets)).toBeLessThan(0.21);
        expect(Math.max(...widths)).toBeLessThan(0.6);
        expect(left).toBe(0);
    });
});
