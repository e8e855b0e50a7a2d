import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

onBothEngines("a terrain with a floating origin", ({ run }) => {
    test("is drawn as before when another engine of the page is disposed, with or without a frame being begun", async () => {
        const { coverage, changes } = await run(async () => {
            const { scene, create, look, settle, snap } = await stage({
                width: 48,
                height: 32,
                engineOptions: { useLargeWorldRendering: true },
            });
            const terrain = await create(
                grid(33, 33, (column) => column / 4),
                { width: 64 },
                PLAIN,
            );
            terrain.position.x = 5000;
            look([5000, 60, -40], [5000, 0, 0]);
            const before = await settle(terrain);
            const changes = [];
            for (const draw of [() => {}, () => scene.render()]) {
                (await stage({ width: 8, height: 8 })).engine.dispose();
                draw();
                changes.push(snap().compare(before).worst);
            }
            return { coverage: before.coverage, changes };
        });
        expect(coverage).toBeGreaterThan(0.2);
        expect(changes).toEqual([0, 0]);
    });
});
