import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

onBothEngines("GPU memory", ({ run }) => {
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
});
