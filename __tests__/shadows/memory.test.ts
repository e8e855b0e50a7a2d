import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

onBothEngines("GPU memory", ({ run, testOnce }) => {
    test("holds only the pages in view, and a sudden turn is drawn right in its first frame", async () => {
        const result = await run(async () => {
            const { engine, scene, create, look, settle, snap } = await stage();
            const face = (side) => look([10, 60, 10], [10 + 100 * side, 20, 10 + 100 * side]);
            face(1);
            const terrain = await create(grid(513, 513, rough), { width: 1024 }, { texelPixels: 0.25, soilTextureSize: 32 });
            await settle(terrain);
            const { now } = performance;
            let lead = 0;
            performance.now = () => now.call(performance) + lead;
            const pagesAfter = (milliseconds) => {
                lead += milliseconds;
                snap();
                snap();
                return scene.textures.filter(({ name }) => name === "terrain color page").length;
            };
            const ahead = pagesAfter(2000);
            face(-1);
            const first = snap();
            const both = scene.textures.filter(({ name }) => name === "terrain color page").length;
            const change = snap().compare(first).worst;
            face(1);
            const back = pagesAfter(2000);

            let made = 0;
            const { createRawTexture } = engine;
            engine.createRawTexture = (...values) => (made++, createRawTexture.apply(engine, values));
            pagesAfter(60_000);
            return { ahead, both, back, change, madeAfterPause: made };
        });
        expect(result.both).toBeGreaterThan(result.ahead);
        expect(result).toMatchObject({ back: result.ahead, change: 0, madeAfterPause: 0 });
    });

    test("holds the cascades only while something casts into them", async () => {
        const result = await run(async () => {
            const { sun, box, unseenBox, look, settle, snap, shades } = await shadowStage();
            box([0, -0.5, 0], [200, 1, 200]);
            look([0, 14, -10], [0, 0, 0]);
            const shadows = new T.TerrainShadowGenerator(256, sun, { range: 40 });
            const state = (picture) => [shadows.getShadowMap().getSize().width, shadows.mapSize, shades(picture, [0, 0, 0])];
            const unused = state(await settle());
            const slab = unseenBox([-5, 5, 0], [6, 0.1, 6]);
            shadows.addShadowCaster(slab);
            const used = state(await settle());
            slab.position.z = 900;
            const { now } = performance;
            performance.now = () => now.call(performance) + 5000;
            const left = state(snap());
            slab.position.z = 0;
            return { unused, used, left, back: state(snap()) };
        });
        expect(result).toEqual({ unused: [1, 256, "."], used: [256, 256, "#"], left: [1, 256, "."], back: [256, 256, "#"] });
    });

    testOnce("holds one bake of the static shadow, at three bytes a sample, once a crossfade has ended", async () => {
        const sizes = await run(async () => {
            const { scene, aim, land, look, settle } = await shadowStage();
            look([0, 120, -60], [0, 0, 0]);
            const terrain = await land(129, 256, ridgeAt(0, 30, 10), { debugView: "shadow" });
            await settle(terrain);
            aim(20, 180);
            await settle(terrain);
            return scene.textures.filter(({ name }) => name === "terrain static shadow").map((texture) => texture.getSize());
        });
        expect(sizes).toMatchObject([{ width: 516, height: 3 * 513 }]);
    });
});
