import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

onBothEngines("editing", ({ run }) => {
    test("a drag shows no background in any frame, and ends with the picture of a fresh terrain, shadow included", async () => {
        const result = await run(async () => {
            const { scene, sun, look, snap, settle, create, project } = await stage({ width: 128, height: 72 });
            sun.direction.set(-1, -0.25, 0);
            look([0, 90, -50], [0, 0, 0]);
            const map = grid(257, 257, (u, v) => 2 * Math.sin(u / 7) * Math.cos(v / 9) * Number(v > 150));
            const terrain = await create(map, { width: 512 }, { ...PLAIN, sun });
            const before = await settle(terrain);
            let sky = 0;
            const countSky = (picture) => (sky += picture.count((x, y) => picture.isSky(x, y)));
            terrain.beginStroke();
            for (let dab = 0; dab < 8; dab++) {
                await terrain.sculptAsync({ mode: "raise", center: new B.Vector3(25, 0, 4 * dab - 14), radius: 20, amount: 4 });
                countSky(snap());
                await pause(10);
            }
            terrain.endStroke();
            while (terrain.stats.pending > 0) await pause(60).then(() => countSky(snap()));
            const after = await settle(terrain);
            const json = JSON.stringify(terrain.serialize());
            await terrain.undoAsync();
            const undone = await settle(terrain);
            terrain.dispose();
            const fresh = await settle(await T.TerrainSystem.ParseAsync(json, scene));
            const lee = project([-20, 0, 0]);
            return {
                sky,
                shade: after.at(...lee)[0] / before.at(...lee)[0],
                fresh: after.compare(fresh).over,
                undone: undone.compare(before).over,
            };
        });
        expect(result.sky).toBe(0);
        expect(result.shade).toBeLessThan(0.8);
        expect(Math.max(result.fresh, result.undone)).toBeLessThan(0.002);
    });
});
