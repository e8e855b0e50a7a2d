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

    test("every kind of shadow shows in a task that is not the last, and goes when the host or the task switches it off", async () => {
        const result = await run(async () => {
            const s = await everyShadow();
            const laterCamera = new B.FreeCamera("minimap", new B.Vector3(0, 900, 0), s.scene);
            const task = await (await extras.frameGraph()).useFrameGraph(s, { laterCamera });
            // Points are projected with the last task's matrices.
            s.scene.onAfterRenderObservable.add(() =>
                s.scene.setTransformMatrix(s.camera.getViewMatrix(), s.camera.getProjectionMatrix()),
            );
            const seen = [await s.probe(), s.sun.shadowEnabled, s.scene.activeCamera];
            s.sun.shadowEnabled = false;
            seen.push(await s.probe(), s.sun.shadowEnabled);
            s.sun.shadowEnabled = task.disableShadows = true;
            return [...seen, await s.probe()];
        });
        expect(result).toEqual(["#.#.#.#.", true, null, "........", false, "........"]);
    });

    testOnce("a task with a list of its own, culled or not, draws the terrain only if groundMesh is in it", async () => {
        const coverages = await run(async () => {
            const s = await stage({ width: 64, height: 36 });
            const terrain = await s.create(grid(65, 65, rough), { width: 500 }, PLAIN);
            const task = await (await extras.frameGraph()).useFrameGraph(s);
            const hut = Object.assign(B.MeshBuilder.CreateBox("hut", {}, s.scene), { parent: terrain });
            const coverageOf = async (owner, ...meshes) => (
                (owner.objectList = { meshes, particleSystems: [] }),
                (await s.settle(terrain)).coverage
            );
            const coverages = [];
            for (const owner of [s.scene.frameGraph.getTaskByName("cull"), task])
                coverages.push([await coverageOf(owner, hut), await coverageOf(owner, hut, terrain.groundMesh)]);
            return coverages;
        });
        for (const [without, listed] of coverages) {
            expect(without).toBe(0);
            expect(listed).toBeGreaterThan(0.3);
        }
    });

    testOnce("detail is chosen for a geometry task that is alone, and drawn though active meshes are frozen", async () => {
        const { chunks, drawCalls } = await run(async () => {
            const s = await stage({ width: 64, height: 36 });
            await (await extras.frameGraph()).useFrameGraph(s, { geometry: "POSITION" });
            const terrain = await s.create(grid(513, 513, rough), {}, PLAIN);
            await new Promise((resolve, reject) => s.scene.freezeActiveMeshes(false, resolve, reject));
            await s.settle(terrain);
            return terrain.stats;
        });
        expect(chunks).toBeGreaterThan(4);
        expect(drawCalls).toBeGreaterThan(1);
    });

    testOnce("a chunk shows only once its shader is ready for every task", async () => {
        const result = await run(async () => {
            const s = await stage({ width: 64, height: 36 });
            const task = await (await extras.frameGraph()).useFrameGraph(s, { geometry: "POSITION", laterCamera: s.camera });
            const terrain = await s.create(grid(65, 65, rough), { width: 500 }, PLAIN);
            await terrain.whenSettledAsync();
            const shown = terrain.getChildMeshes().filter((mesh) => mesh.isEnabled() && mesh.subMeshes.length > 0);
            return shown.map((mesh) => mesh.subMeshes[0]._getDrawWrapper(task.objectRenderer.renderPassId)?.effect?.isReady());
        });
        expect([...new Set(result)]).toEqual([true]);
    });

    testOnce("a host's generator that casts every mesh lends no chunks, however often a build puts it back", async () => {
        const result = await run(async () => {
            const s = await shadowStage({ width: 64, height: 36 });
            const terrain = await s.land(33, 128, () => 0);
            s.box([0, 5, 0], [1, 1, 1]);
            const theirs = new ShadowGenerator(64, s.sun);
            theirs.getShadowMap().renderList = s.scene.meshes;
            for (let build = 0; build < 3; build++) {
                s.sun._shadowGenerators.set(null, theirs);
                s.frame();
            }
            const casters = terrain.shadows.getShadowMap().renderList.filter((mesh) => mesh.subMeshes.length > 0);
            return [casters.map(({ name }) => name), terrain.shadows._hostCasters._displaced.size];
        });
        expect(result).toEqual([["box"], 1]);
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
