import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

onBothEngines("under a frame graph", ({ run, testOnce }) => {
    test("ground streams in, is culled, and has the objects and colours that it has without one", async () => {
        const result = await run(async () => {
            const drawAsync = async (hasGraph) => {
                const s = await stage({ width: 160, height: 90 });
                s.look([-150, 130, -200], [0, 40, 0]);
                const task = hasGraph && (await (await extras.frameGraph()).useFrameGraph(s));
                const terrain = await s.create(grid(513, 513, rough), {}, PLAIN);
                const mesh = B.MeshBuilder.CreateBox("object", { size: 6 }, s.scene);
                mesh.material = Object.assign(new B.StandardMaterial("red", s.scene), { emissiveColor: B.Color3.Red() });
                const layer = terrain.addScatter({ mesh, density: 0.001, range: 600 });
                const picture = await s.settle(terrain);
                const costs = [terrain.stats.triangles, terrain.stats.drawCalls, layer.stats.drawn];
                terrain.dispose();
                return { picture, costs, hook: task && task.objectRenderer.getCustomRenderList };
            };
            const [plain, graph] = [await drawAsync(false), await drawAsync(true)];
            return { plain: plain.costs, graph: graph.costs, hook: graph.hook, ...graph.picture.compare(plain.picture) };
        });
        expect(Math.min(...result.plain)).toBeGreaterThan(3);
        expect(result.graph).toEqual(result.plain);
        expect(result.over).toBeLessThan(0.005);
        expect(result.hook).toBeFalsy();
    });

    test("every kind of shadow shows, and goes when the host or the task switches it off", async () => {
        const result = await run(async () => {
            const s = await everyShadow();
            const task = await (await extras.frameGraph()).useFrameGraph(s);
            const seen = [await s.probe(), s.sun.shadowEnabled, s.scene.activeCamera];
            s.sun.shadowEnabled = false;
            seen.push(await s.probe(), s.sun.shadowEnabled);
            s.sun.shadowEnabled = task.disableShadows = true;
            return [...seen, await s.probe()];
        });
        expect(result).toEqual(["#.#.#.#.", true, null, "........", false, "........"]);
    });

    testOnce("a task with a list of its own draws the terrain only if groundMesh is in it", async () => {
        const coverages = await run(async () => {
            const s = await stage({ width: 64, height: 36 });
            const terrain = await s.create(grid(65, 65, rough), { width: 500 }, PLAIN);
            const task = await (await extras.frameGraph()).useFrameGraph(s);
            const hut = Object.assign(B.MeshBuilder.CreateBox("hut", {}, s.scene), { parent: terrain });
            const coverageOf = async (...meshes) => (
                (task.objectList = { meshes, particleSystems: [] }),
                (await s.settle(terrain)).coverage
            );
            return [await coverageOf(hut), await coverageOf(hut, terrain.groundMesh)];
        });
        expect(coverages[0]).toBe(0);
        expect(coverages[1]).toBeGreaterThan(0.3);
    });

    testOnce.each(["WORLD_NORMAL", "SCREENSPACE_DEPTH", "POSITION"])(
        "a geometry task gets the %s that a mesh gives",
        async (geometry) => {
            const result = await run(async (geometry) => {
                const s = await stage({ width: 64, height: 36 });
                s.look([0, 1.5, -1.5], [0, 0, 0]);
                const map = grid(9, 9, (u) => u / 16);
                const terrain = await s.create(map, { width: 2 }, PLAIN);
                await (await extras.frameGraph()).useFrameGraph(s, { geometry });
                const ours = await s.settle(terrain);
                terrain.dispose();
                const empty = await s.settle();
                exactMesh(map, 2, s.scene).createNormals(false);
                return { drawn: ours.compare(empty).over, wrong: ours.compare(await s.settle(), 4).over };
            }, geometry);
            expect(result.drawn).toBeGreaterThan(0.2);
            expect(result.wrong).toBeLessThan(0.005);
        },
    );
});
