import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

/** Runs in the page. Rolling ground with two textured soils, seen at eye height in a tall, narrow picture. */
async function openMeadow({ height = (u, v) => 1.5 * Math.sin(u / 7) * Math.cos(v / 9), ...options } = {}) {
    const view = await stage({ width: 120, height: 360 });
    const soils = T.DEFAULT_SOILS.filter(({ name }) => name === "grass" || name === "gravel");
    const rules = [{ soil: "grass" }, { soil: "gravel", height: [0.6, Infinity] }];
    view.look([3, 2.5, -12], [4, 0, 0]);
    const terrain = await view.create(grid(65, 65, height), { width: 64 }, { soils, rules, soilTextureSize: 256, ...options });
    const { nearCache } = contextOf(terrain);
    /** The covers of the chunks in view, each named once. */
    const covers = () => [...new Set(nearCache.cache._inView.map(({ cover }) => cover))].sort().join();
    const cachedAsync = async () => {
        await view.settle(terrain);
        await fillCacheAsync(view, terrain);
        return view.snap();
    };
    /** The same frame with soils blended live. The cache keeps its pages. */
    const live = () => {
        const { shading } = contextOf(terrain);
        const cache = shading.nearCache;
        shading.nearCache = undefined;
        const picture = view.snap();
        shading.nearCache = cache;
        return picture;
    };
    /** The mean step between neighbouring pixels, which blur would lower. */
    const contrast = (picture) => {
        let sum = 0;
        const count = picture.count((x, y) => {
            if (x === 0 || y === 0 || picture.isSky(x, y) || picture.isSky(x, y - 1) || picture.isSky(x - 1, y)) return false;
            const green = picture.at(x, y)[1];
            sum += Math.abs(green - picture.at(x - 1, y)[1]) + Math.abs(green - picture.at(x, y - 1)[1]);
            return true;
        });
        return sum / count;
    };
    const againstLive = (picture) => {
        const cover = covers();
        const other = live();
        return { ...picture.compare(other, 24), contrast: contrast(picture) / contrast(other), cover };
    };
    return { ...view, terrain, nearCache, covers, cachedAsync, live, againstLive };
}

function expectAlike({ mean, over, contrast }) {
    expect(mean).toBeLessThan(2.5);
    expect(over).toBeLessThan(0.003);
    expect(contrast).toBeGreaterThan(0.9);
    // The close detail is filtered anisotropically in the cache alone, and so is a little sharper there.
    expect(contrast).toBeLessThan(1.2);
}

onBothEngines("the cache of near ground", (session) => {
    const { run, testOnce } = session;
    const inMeadow = async (body) => {
        await run(`globalThis.openMeadow = ${openMeadow}; 0`);
        return run(body);
    };

    test("looks like live shading at rest, at a run and after a sudden turn, outlives the context, and is freed", async () => {
        const result = await inMeadow(async () => {
            const { terrain, engine, scene, camera, frame, snap, settle, cachedAsync, againstLive, nearCache } =
                await openMeadow();
            await settle(terrain);
            const lists = () => [scene.materials, scene.meshes, scene.customRenderTargets].map((list) => list.length);
            const before = { bytes: terrain.stats.textureBytes, lists: lists() };
            const rest = againstLive(await cachedAsync());
            const added = terrain.stats.textureBytes - before.bytes;
            const listsAfter = lists();
            const running = [];
            for (let step = 1; step <= 12; step++) {
                camera.position.z += 5 / 60;
                if (step % 4 === 0) running.push(againstLive(snap()));
                else frame();
            }
            camera.rotation.y += 2;
            const turning = [];
            let mostFills = 0;
            for (let step = 0; step < 4; step++) {
                const picture = snap();
                mostFills = Math.max(mostFills, nearCache.cache.filledPages);
                turning.push(againstLive(picture));
            }
            await loseContext(engine);
            const restored = againstLive(await cachedAsync());
            terrain.dispose();
            const left = engine.getLoadedTexturesCache().filter(({ width }) => width > 1).length;
            return { rest, running, turning, mostFills, restored, added, before, listsAfter, left };
        });
        expect(result.rest.cover).toBe("whole");
        // The two pictures do come from different shaders.
        expect(result.rest.mean).toBeGreaterThan(0.1);
        for (const picture of [result.rest, ...result.running, ...result.turning, result.restored]) expectAlike(picture);
        expect(result.running.map(({ cover }) => cover)).toEqual(["whole", "whole", "whole"]);
        expect(result.turning[0].cover).not.toBe("whole");
        expect(result.mostFills).toBe(8);
        expect(result.restored.cover).toContain("whole");
        expect(result.added).toBeGreaterThan(10e6);
        expect(result.listsAfter).toEqual(result.before.lists);
        expect(result.left).toBe(0);
        expect(session.problems.splice(0).filter((text) => !/context (lost|successfully restored)/.test(text))).toEqual([]);
    });

    testOnce(
        "follows edits, rules, the atlas, settings and the transform, and leaves mirrors and other blends live",
        async () => {
            const { results, ...others } = await inMeadow(async () => {
                const { terrain, scene, snap, settle, live, cachedAsync, againstLive, nearCache } = await openMeadow();
                const center = new B.Vector3(3.5, 0, -6);
                const changes = {
                    paint: () => terrain.paintAsync({ soil: "gravel", center, radius: 3 }),
                    undo: () => terrain.undoAsync(),
                    sculpt: () => terrain.sculptAsync({ mode: "raise", center, radius: 8, amount: 1 }),
                    rules: () => (terrain.rules = [{ soil: "grass" }]),
                    tileSize: () => terrain.atlas.setTileSize("grass", 0.5),
                    secondScale: () => (terrain.secondScale = 0),
                    atlas: () => (terrain.soilTextureSize = 64),
                    transform: () => {
                        terrain.scaling.set(2, 1, 3);
                        terrain.rotation.y = 0.7;
                        terrain.position.x = 5;
                    },
                };
                let last = await cachedAsync();
                const results = {};
                for (const [name, change] of Object.entries(changes)) {
                    await change();
                    await terrain.whenSettledAsync();
                    const first = againstLive(snap());
                    const picture = await cachedAsync();
                    results[name] = { first, full: againstLive(picture), change: picture.compare(last).mean };
                    last = picture;
                }

                const { MirrorTexture } = await extras.mirror();
                const mirror = Object.assign(new MirrorTexture("mirror", 64, scene), { mirrorPlane: new B.Plane(0, 0, 1, -2) });
                scene.customRenderTargets.push(mirror);
                terrain.addToRenderTargets(mirror);
                await settle(terrain);
                const reflected = [...(await mirror.readPixels())];
                live();
                const isMirrorLive = [...(await mirror.readPixels())].join() === reflected.join();

                const blend = terrain.material.getBlockByName("Soil blend");
                const place = blend.place.connectedPoint;
                place.disconnectFrom(blend.place);
                expressionOf(place, "value * 2.0").connectTo(blend.place);
                await wiring.buildAsync(terrain.material);
                nearCache.update();
                return { results, isMirrorLive, shades: new Set(reflected).size, bytesWhenRewired: nearCache.bytes };
            });
            expect(others).toMatchObject({ isMirrorLive: true, bytesWhenRewired: 0 });
            expect(others.shades).toBeGreaterThan(20);
            for (const [name, { first, full, change }] of Object.entries(results)) {
                expectAlike(first);
                expectAlike(full);
                expect([name, full.cover, change > full.mean]).toEqual([name, "whole", true]);
            }
        },
    );

    testOnce(
        "leaves cliffs, and what does not fit, to live shading, and keeps to its memory, in a scene with a prepass",
        async () => {
            const result = await inMeadow(async () => {
                const height = (u, v) => Math.min(Math.max(3 * (34 - v), 0), 2);
                const { terrain, scene, camera, settle, cachedAsync, againstLive, nearCache } = await openMeadow({ height });
                const [{ SSAO2RenderingPipeline }] = await Promise.all([extras.ssao(), extras.motionBlur()]);
                Object.assign(new SSAO2RenderingPipeline("ssao", scene, 0.25, [camera]), { samples: 1, bypassBlur: true });
                const cliff = againstLive(await cachedAsync());
                terrain.nearCacheMB = 2.6;
                const small = {
                    ...againstLive(await cachedAsync()),
                    bytes: nearCache.bytes,
                    wanted: nearCache.cache.wantedPages,
                };
                const bytes = [];
                for (const megabytes of [0.1, 96, 0]) {
                    terrain.nearCacheMB = megabytes;
                    await settle(terrain);
                    bytes.push(nearCache.bytes);
                }
                return { cliff, small, bytes };
            });
            expect(result.cliff.cover).toContain("part");
            expectAlike(result.cliff);
            expectAlike(result.small);
            expect(result.small.wanted).toBeGreaterThan(result.small.bytes / (5 * 136 ** 2));
            expect(result.small.bytes).toBeGreaterThan(2e6);
            expect(result.small.bytes).toBeLessThanOrEqual(2.6e6);
            expect(result.bytes.map((bytes) => bytes > 0)).toEqual([false, true, false]);
        },
    );

    testOnce(
        "starts by itself after loading, and serves two cameras, a frozen material and a terrain far from its origin",
        async () => {
            const result = await inMeadow(async () => {
                const { terrain, scene, engine, camera, frame, settle, snap, cachedAsync, live, nearCache, covers } =
                    await openMeadow();
                await settle(terrain);
                const wasLoaded = nearCache.cache !== undefined;
                camera.minZ = 1000;
                for (let frames = 0; frames < 500 && !nearCache.cache; frames++) await pause(frame());
                const isLoaded = nearCache.cache !== undefined;
                camera.minZ = 0.5;
                // The ground on show lies 9 km from the terrain's origin.
                terrain.scaling.set(400, 1, 1);
                terrain.position.x = 9000;
                const other = new B.FreeCamera("other", new B.Vector3(-20, 3, 20), scene);
                other.setTarget(new B.Vector3(-20, 0, 10));
                camera.viewport = new B.Viewport(0, 0, 0.5, 1);
                other.viewport = new B.Viewport(0.5, 0, 0.5, 1);
                scene.activeCameras = [camera, other];
                await settle(terrain);
                const reference = live();
                terrain.material.freeze();
                // Pages must be whole, whatever the host has set.
                engine.enableScissor(0, 0, 1, 1);
                const viewports = new Set();
                scene.onAfterRenderTargetsRenderObservable.add(() => viewports.add(engine.currentViewport.width));
                const update = nearCache.update.bind(nearCache);
                nearCache.update = () => {
                    engine.setAlphaMode(2);
                    update();
                    engine.setAlphaMode(0);
                };
                await cachedAsync();
                engine.disableScissor();
                const picture = snap();
                const halves = [(x) => x < 60, (x) => x >= 60].map((half) => picture.compare(reference, 24, half).mean);
                const cover = covers();
                terrain.nearCacheMB = 0;
                return { wasLoaded, isLoaded, halves, cover, viewports: [...viewports], off: snap().compare(reference).worst };
            });
            expect(result).toMatchObject({ wasLoaded: false, isLoaded: true, cover: "whole", viewports: [0.5], off: 0 });
            for (const mean of result.halves) expect(mean).toBeGreaterThan(0.1);
            for (const mean of result.halves) expect(mean).toBeLessThan(3);
        },
    );
});
