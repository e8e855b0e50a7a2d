import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

onBothEngines("a mesh's static shadow", ({ run }) => {
    test("follows staticShadowSize, and frees its blur's texture while the sun stands still", async () => {
        const result = await run(async () => {
            const { scene, sun, look, settle, snap } = await stage();
            look([0, 60, -60], [0, 0, 0]);
            const roof = B.MeshBuilder.CreateBox("roof", { size: 20 }, scene);
            const source = new T.MeshSource([roof, B.MeshBuilder.CreateGround("floor", { width: 100, height: 100 }, scene)]);
            const options = { source, sun, staticShadowSize: 512, debugView: "shadow", ...PLAIN };
            const terrain = await T.TerrainSystem.CreateAsync("cave", options, scene);
            const { now } = performance;
            let lead = 0;
            performance.now = () => now.call(performance) + lead;
            const restAsync = async () => {
                await settle(terrain);
                lead += 4000;
                return { picture: snap(), bytes: terrain.stats.textureBytes };
            };
            const large = await restAsync();
            terrain.staticShadowSize = 256;
            const small = await restAsync();
            terrain.staticShadowSize = 512;
            const again = await restAsync();
            return { saved: large.bytes - small.bytes, change: again.picture.compare(large.picture).worst };
        });
        expect(result).toEqual({ saved: 8 * (512 ** 2 - 256 ** 2), change: 0 });
    });
});
