import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

onBothEngines("in a host's scene", (session, backend) => {
    const { run, testOnce } = session;

    test("either handedness gives the same picture, like the image from above", async () => {
        const result = await run(async () => {
            const pictures = [];
            for (const rightHanded of [false, true]) {
                const { create, lookDown, settle, sun } = await stage({ rightHanded });
                if (rightHanded) sun.direction.z *= -1;
                const terrain = await create(
                    grid(257, 257, (u, v) => (u < 60 && v < 60 ? NaN : rough(2 * u, 2 * v) / 2)),
                    {},
                    PLAIN,
                );
                lookDown(256);
                pictures.push(await settle(terrain));
            }
            const corners = pictures.map((picture) =>
                [
                    [66, 10],
                    [190, 10],
                    [66, 134],
                ].map(([x, y]) => picture.isSky(x, y)),
            );
            return { corners, ...pictures[0].compare(pictures[1]) };
        });
        expect(result.corners).toEqual([
            [true, false, false],
            [true, false, false],
        ]);
        expect(result.over).toBeLessThan(0.02);
    });

    testOnce("moving, turning and scaling the terrain with the camera and sun changes nothing", async () => {
        const result = await run(async () => {
            const { create, look, settle, sun } = await stage();
            const terrain = await create(grid(513, 513, rough), {}, PLAIN);
            const view = [
                [-200, 180, -300],
                [0, 40, 0],
            ];
            look(...view);
            const before = await settle(terrain);
            terrain.position.set(900, -50, 400);
            terrain.rotation.y = 2;
            terrain.scaling.setAll(3);
            const world = terrain.computeWorldMatrix(true);
            look(...view.map((point) => B.Vector3.TransformCoordinates(B.Vector3.FromArray(point), world).asArray()));
            sun.direction = B.Vector3.TransformNormal(sun.direction, world);
            return { coverage: before.coverage, ...(await settle(terrain)).compare(before) };
        });
        expect(result.coverage).toBeGreaterThan(0.3);
        expect(result.over).toBeLessThan(0.005);
    });

    test("a stretched terrain is lit by its stretched normal, as a standard mesh is, with the host's fog and a late light", async () => {
        const result = await run(async () => {
            const { create, look, settle, scene } = await stage();
            const map = grid(33, 33, (u, v) => 0.2 * u + 0.1 * v);
            const terrain = await create(
                map,
                {},
                { soils: [{ name: "grey", albedo: new B.Color3(0.6, 0.6, 0.6) }], ambientOcclusion: 0 },
            );
            terrain.scaling.set(2, 5, 3);
            look([-30, 90, -70], [0, 20, 0]);
            await settle(terrain);
            Object.assign(scene, { fogMode: 3, fogStart: 50, fogEnd: 250, fogColor: new B.Color3(0.1, 0.3, 0.9) });
            Object.assign(new B.PointLight("torch", new B.Vector3(0, 45, 0), scene), {
                range: 60,
                diffuse: new B.Color3(0.6, 0.2, 0),
            });
            const ours = await settle(terrain);
            terrain.setEnabled(false);
            const mesh = exactMesh(map, 32, scene);
            mesh.createNormals(false);
            mesh.scaling.copyFrom(terrain.scaling);
            mesh.material = Object.assign(new B.StandardMaterial("grey", scene), {
                diffuseColor: new B.Color3(0.6, 0.6, 0.6),
                specularColor: B.Color3.Black(),
            });
            return { coverage: ours.coverage, ...ours.compare(await settle(), 4) };
        });
        expect(result.coverage).toBeGreaterThan(0.2);
        expect(result.over).toBeLessThan(0.005);
    });

    testOnce("two cameras each get their detail, and two terrains keep their own", async () => {
        const result = await run(async () => {
            const { create, look, settle, scene, camera } = await stage();
            const map = grid(513, 513, rough);
            const terrains = [await create(map), await create(grid(513, 513, (u, v) => rough(v, u)))];
            terrains[1].position.x = 5000;
            look([-100, 130, -100], [0, 40, 0]);
            const second = Object.assign(new B.FreeCamera("second", new B.Vector3(5100, 130, 100), scene), { maxZ: 2000 });
            second.setTarget(new B.Vector3(5000, 40, 0));
            camera.viewport = new B.Viewport(0, 0, 0.5, 1);
            second.viewport = new B.Viewport(0.5, 0, 0.5, 1);
            camera.maxZ = 2000;
            scene.activeCameras = [camera, second];
            const both = await settle(...terrains);
            const stats = terrains.map((terrain) => terrain.stats);
            terrains[0].dispose();
            scene.activeCameras = [second];
            const alone = await settle(terrains[1]);
            return {
                stats,
                left: both.count((x, y) => x < 128 && !both.isSky(x, y)),
                ...both.compare(alone, 4, (x) => x >= 128),
            };
        });
        for (const stats of result.stats) expect(stats.chunks > 1 && stats.drawCalls > 1 && stats.pixelError <= 2).toBe(true);
        expect(result.left).toBeGreaterThan(10000);
        expect(result.over).toBe(0);
    });

    testOnce("frozen materials and a selection octree lose no chunk", async () => {
        const result = await run(async () => {
            const { create, look, settle, scene } = await stage();
            const terrain = await create(grid(513, 513, rough));
            const view = [
                [-100, 130, -100],
                [0, 40, 0],
            ];
            look(...view);
            const before = await settle(terrain);
            look([0, 30000, 0], [0, 0, 1]);
            await settle(terrain);
            scene.freezeMaterials();
            scene.createOrUpdateSelectionOctree();
            look(...view);
            return (await settle(terrain)).compare(before, 1);
        });
        // Chunks arrive in any order, and the one drawn last takes a pixel or two where their edges tie.
        expect(result.over * 256 * 144).toBeLessThan(5);
    });

    test("the picture returns after the context is lost in mid-stream", async () => {
        const result = await run(async () => {
            const { create, look, settle, frame, engine } = await stage();
            const terrain = await create(grid(513, 513, rough));
            const view = [
                [-100, 130, -100],
                [0, 40, 0],
            ];
            look(...view);
            const before = await settle(terrain);
            look([200, 110, 200], [0, 40, 0]);
            frame();
            const settling = terrain.whenSettledAsync();
            await Promise.all([loseContext(engine), settling]);
            look(...view);
            return { coverage: before.coverage, ...(await settle(terrain)).compare(before) };
        });
        const notices = session.problems.filter((text) => /context (lost|successfully restored)|CONTEXT_LOST_WEBGL/i.test(text));
        expect(notices.join()).toContain(backend === "webgpu" ? "WebGPU context lost" : "WebGL context lost");
        session.problems = session.problems.filter((text) => !notices.includes(text));
        expect(result.coverage).toBeGreaterThan(0.5);
        expect(result.over).toBeLessThan(0.005);
    });

    test("large-world mode gives the same picture 5,000 km out", async () => {
        const result = await run(async () => {
            const { scene, look, settle } = await stage({ engineOptions: { useLargeWorldRendering: true } });
            // The ground repeats every 76,800 m, and so do the chunks and the tiles.
            const height = (x, z) =>
                30 * Math.sin((x * Math.PI) / 128) * Math.cos((z * Math.PI) / 256) + Math.sin((x * Math.PI) / 8);
            const source = new T.ProceduralSource({ height, width: Infinity, viewDistance: 500 });
            const terrain = await T.TerrainSystem.CreateAsync(
                "terrain",
                { source, soils: [{ name: "checks", albedo: checks(), tileSize: 4 }], variation: 0 },
                scene,
            );
            const shoot = (x, z) => (look([x, 4, z], [x + 30, -8, z + 100]), settle(terrain));
            const home = await shoot(0, 0);
            const travelled = await shoot(76800 * 65, -76800 * 52);
            terrain.position.set(5e6, 0, -4e6);
            return { coverage: home.coverage, travelled: travelled.compare(home), moved: (await shoot(5e6, -4e6)).compare(home) };
        });
        expect(result.coverage).toBeGreaterThan(0.4);
        expect(result.travelled.over).toBeLessThan(0.01);
        expect(result.moved.over).toBeLessThan(0.01);
    });

    if (backend === "webgpu") {
        test("streaming does not pile up bind groups", async () => {
            const { made, kept } = await run(async () => {
                const { create, lookDown, settle, frame, engine } = await stage({ width: 96, height: 54 });
                const terrain = await create(
                    grid(513, 513, () => 0),
                    {},
                    { ...PLAIN, pixelError: 16, texelPixels: 4 },
                );
                lookDown(48);
                await settle(terrain);
                const probe = { name: "probe", create: (context) => ({ context, dispose() {} }) };
                const { renderer } = terrain.use(probe).context;
                const [root] = renderer.tree.roots;
                const [split, merged] = [1.2, 0.6].map((urgency) => (4 * root.urgency) / urgency);
                const cache = engine._cacheBindGroups.constructor;
                for (let step = 0; step < 300; step++) {
                    terrain.texelPixels = step % 2 ? merged : split;
                    if (step === 0) await settle(terrain);
                    // As if a second had passed: the pages leave the GPU, and come back as new textures.
                    for (const page of renderer._stage.pages) page.usedAt = -Infinity;
                    frame();
                }
                const count = (node) =>
                    Object.values<any>(node.values).reduce((sum, next) => sum + count(next), node.bindGroups ? 1 : 0);
                return { made: cache.Statistics.totalCreated, kept: count(cache._Cache) };
            });
            expect(made).toBeGreaterThan(140);
            expect(kept).toBeLessThan(made / 2);
        });
    }

    test("dispose leaves no worker and no GPU texture", async () => {
        await run(async () => {
            globalThis.host = await stage();
            host.frame();
            const terrain = await host.create(grid(513, 513, rough));
            await host.settle(terrain);
            globalThis.terrain = terrain;
        });
        expect(session.page.workers().length).toBeGreaterThan(0);
        const closed = Promise.all(
            session.page.workers().map((worker) => new Promise((resolve) => worker.once("close", resolve))),
        );
        const result = await run(() => {
            terrain.dispose();
            const large = host.engine.getLoadedTexturesCache().filter((texture) => texture.width > 1);
            return { coverage: host.snap().coverage, textures: large.length, meshes: host.scene.meshes.length };
        });
        await closed;
        expect(result).toEqual({ coverage: 0, textures: 0, meshes: 0 });
    });
});
