import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

onBothEngines("level of detail", ({ run, testOnce }) => {
    test("no hole or crack over five levels or more, at any stage of loading; without skirts there would be", async () => {
        const result = await run(async () => {
            const { create, look, snap, settle } = await stage();
            const map = grid(2049, 2049, (u, v) => rough(u, v) / 3 + 4 * hash(u >> 2, v >> 2));
            const terrain = await create(map, {}, { ...PLAIN, pixelError: 10, texelPixels: 1000 });
            // Each view is filled with ground: along the seams through the middle, across them, from straight above, and at a corner.
            const views = [
                [
                    [0, 60, -3],
                    [0, -40, 130],
                ],
                [
                    [-260, 110, 250],
                    [-130, -20, 120],
                ],
                [
                    [0.01, 500, 0],
                    [0, 0, 0.01],
                ],
                [
                    [512, 90, 512],
                    [400, -20, 390],
                ],
            ];
            const skyPixels = (picture) => picture.count((x, y) => picture.isSky(x, y));
            const result = { sky: 0, frames: 0, levels: 0, withoutSkirts: 0 };
            for (const [from, to] of views) {
                look(from, to);
                do {
                    result.sky += skyPixels(snap());
                    result.frames++;
                    await pause(20);
                } while (terrain.stats.pending > 0);
                await settle(terrain);
                const meshes = terrain.getChildMeshes().filter((mesh) => mesh !== terrain.groundMesh);
                result.levels = Math.max(result.levels, new Set(meshes.map((mesh) => mesh.scaling.x)).size);
                for (const { subMeshes, chunkShading } of meshes) {
                    const firstSkirt = chunkShading.data.indices.findIndex((index) => index >= chunkShading.data.firstHemVertex);
                    if (firstSkirt >= 0) subMeshes[0].indexCount = firstSkirt - (firstSkirt % 3);
                }
                result.withoutSkirts += skyPixels(snap());
                for (const { subMeshes, chunkShading } of meshes) subMeshes[0].indexCount = chunkShading.data.indices.length;
            }
            return result;
        });
        expect(result.sky).toBe(0);
        expect(result.frames).toBeGreaterThan(10);
        expect(result.levels).toBeGreaterThanOrEqual(5);
        expect(result.withoutSkirts).toBeGreaterThan(0);
    });

    testOnce.each(["hills", "cliffs", "noise"])("the outline of %s is within the pixel error of the full mesh", async (kind) => {
        const reports = await run(async (kind) => {
            const { create, look, settle, snap, scene, canvas } = await stage({ width: 320, height: 180 });
            const height = {
                hills: rough,
                cliffs: (u, v) => 60 * Math.floor(rough(u, v) / 30) + (u === 201 && v === 333 ? 150 : 0),
                // As one chunk this would pass 65,535 vertices.
                noise: (u, v) => 25 * hash(u, v),
            }[kind];
            const map = grid(513, 513, height);
            const terrain = await create(map, { width: 1024 }, PLAIN);
            const exact = exactMesh(map, 1024, scene);
            const reports = [];
            for (const from of [
                [-480, 190, -490],
                [900, 260, 200],
                [0, 900, -2500],
            ]) {
                look(from, [0, 60, 0]);
                exact.setEnabled(false);
                terrain.setEnabled(true);
                const ours = await settle(terrain);
                exact.setEnabled(true);
                terrain.setEnabled(false);
                await scene.whenReadyAsync();
                reports.push({ coverage: ours.coverage, ...compareOutlines(ours.data, snap().data, canvas.width, 2) });
            }
            return reports;
        }, kind);
        for (const report of reports) {
            expect(report.coverage).toBeGreaterThan(0.02);
            expect(report.outline).toBeLessThanOrEqual(2);
            expect(report.cracks).toBe(0);
        }
    });

    testOnce("shading does not change with the triangles", async () => {
        const result = await run(async () => {
            const { create, lookDown, settle } = await stage();
            const terrain = await create(
                grid(1025, 1025, (u, v) => rough(u, v)),
                {},
                { pixelError: 1000 },
            );
            lookDown(500);
            const coarse = await settle(terrain);
            const few = terrain.stats.triangles;
            terrain.pixelError = 0.05;
            const fine = await settle(terrain);
            const shades = new Set(fine.data).size;
            return { ...fine.compare(coarse), shades, ratio: terrain.stats.triangles / few };
        });
        expect(result.ratio).toBeGreaterThan(5);
        expect(result.shades).toBeGreaterThan(50);
        expect(result.mean).toBeLessThan(2.5);
        expect(result.over).toBeLessThan(0.03);
    });

    testOnce("occlusion culling saves draws in valleys, and never changes a pixel", async () => {
        const result = await run(async () => {
            const { create, look, settle, snap } = await stage({ width: 192, height: 108 });
            const terrain = await create(
                grid(1025, 1025, (u, v) =>
                    Math.hypot(u - 200, v - 200) < 30 ? NaN : 70 * Math.sin(u / 70) * Math.sin(v / 85) + rough(u, v) / 4,
                ),
                {},
                { ...PLAIN, pixelError: 0.3 },
            );
            const totals = { worst: 0, with: 0, without: 0 };
            // In valleys, beside a hole, beyond the edge, and underground.
            for (const [x, z, lift] of [
                [0, 0, 2],
                [250, -300, 2],
                [-330, 345, 6],
                [-560, 0, -60],
                [100, 100, -15],
            ]) {
                const y = terrain.getHeightAtCoordinates(Math.max(x, -512), z) + lift;
                for (let turn = 0; turn < 6; turn += 2) {
                    look([x, y, z], [x + Math.cos(turn), y - 0.1, z + Math.sin(turn)]);
                    terrain.occlusionCulling = false;
                    const all = await settle(terrain);
                    totals.without += lift > 0 ? terrain.stats.drawCalls : 0;
                    terrain.occlusionCulling = true;
                    totals.worst = Math.max(totals.worst, snap().compare(all).worst);
                    totals.with += lift > 0 ? terrain.stats.drawCalls : 0;
                }
            }
            return totals;
        });
        expect(result.worst).toBe(0);
        expect(result.with).toBeLessThan(result.without - 5);
    });

    testOnce("canvases that are rendered in turn get the detail of a split screen", async () => {
        const [inTurn, split] = await run(async () => {
            const { engine, scene, camera, create, look, frame, settle } = await stage({ width: 64, height: 36 });
            look([-1800, 20, -1800], [0, 0, 0]);
            const other = new B.FreeCamera("other", new B.Vector3(1800, 20, 1800), scene);
            const terrain = await create(
                grid(513, 513, (u, v) => rough(u, v) / 9),
                { width: 4096 },
                PLAIN,
            );
            const shown = () => terrain.getChildMeshes().filter((mesh) => mesh.isEnabled()).length;
            // What the engine does for each canvas that was given to `registerView`.
            engine.views = [other, camera].map((camera) => ({ camera, enabled: true, target: { height: 36 } }));
            for (const view of engine.views) {
                [engine.activeView, scene.activeCamera] = [view, view.camera];
                frame();
            }
            await settle(terrain);
            const inTurn = shown();
            [engine.views, engine.activeView, scene.activeCameras] = [[], null, [other, camera]];
            await settle(terrain);
            return [inTurn, shown()];
        });
        expect(inTurn).toBe(split);
    });

    testOnce("a hole shows the sky, where the query finds no ground", async () => {
        const result = await run(async () => {
            const { create, lookDown, settle, project } = await stage();
            const terrain = await create(grid(129, 129, (u, v) => (Math.hypot(u - 80, v - 50) < 15 ? NaN : 3)));
            lookDown(100);
            const picture = await settle(terrain);
            return [
                [16, 14],
                [28, 14],
                [34, 14],
                [-16, -14],
            ].map(([x, z]) => [picture.isSky(...project([x, 3, z]).map(Math.floor)), terrain.getHeightAtCoordinates(x, z)]);
        });
        expect(result).toEqual([
            [true, undefined],
            [true, undefined],
            [false, 3],
            [false, 3],
        ]);
    });
});
