import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

const ALL_WELL = "#.#.#.#.";

onBothEngines("shadows in a host's scene", (session) => {
    const { run, testOnce } = session;

    test("fall on Standard and PBR meshes of every make, near and far, and leave with the terrain", async () => {
        const result = await run(async () => {
            const { scene, white, aim, box, unseenBox, land, look, settle, read } = await shadowStage();
            aim(20);
            look([0, 60, -25], [0, 0, 0]);
            const pbr = Object.assign(new PBRMaterial("pbr", scene), { metallic: 0, roughness: 1, directIntensity: Math.PI });
            const [frozen, frozenPbr] = [white.clone("frozen"), pbr.clone("frozen pbr")];
            const multi = Object.assign(new MultiMaterial("multi", scene), { subMaterials: [white.clone("part")] });
            // Rows of three: in the ridge's shadow, in the sun, and under a beam.
            const columns = [-30, 0, 20];
            const row = (z, material) => columns.map((x) => box([x, 0.5, z], [6, 1, 4], material));
            const rows = [-15, -10, -5, 0, 5, 10, 15];
            [pbr, frozen, frozenPbr, multi].forEach((material, index) => row(rows[index], material));
            const source = box([0, 0.5, rows[4]], [6, 1, 4]);
            for (const x of [-30, 20]) source.createInstance("instance").position.x = x;
            const thin = box([0, 0.5, rows[5]], [6, 1, 4], white.clone("thin"));
            for (const x of columns) thin.thinInstanceAdd(B.Matrix.Translation(x, 0, 0));
            await settle();
            for (const material of [frozen, frozenPbr]) material.freeze();
            await settle();

            const terrain = await land(129, 512, ridgeAt(-100, 32, 20));
            Object.assign(terrain.shadows, { mapSize: 512, range: 120 });
            terrain.shadows.addShadowCaster(unseenBox([20 - 27.5, 11, 0], [14, 0.2, 60]));
            await settle(terrain);
            row(rows[6], white.clone("late"));
            const probe = async () => {
                const picture = await settle(terrain);
                const shade = (light) => (light < 0.2 ? "#" : light > 0.6 ? "." : "~");
                const seen = rows.map((z) => read(picture, ...columns.map((x) => [x, 1, z])).map(shade));
                return seen.map((marks) => marks.join("")).join(" ");
            };
            const near = await probe();
            terrain.shadows.range = 5;
            const far = await probe();
            terrain.setEnabled(false);
            const hidden = await probe();
            terrain.setEnabled(true);
            terrain.staticShadows = false;
            const unbaked = await probe();
            terrain.dispose();
            return { near, far, hidden, unbaked, gone: await probe() };
        });
        const rows = (marks) => Array(7).fill(marks).join(" ");
        expect(result).toEqual({
            near: rows("#.#"),
            far: rows("#.."),
            hidden: rows("..."),
            unbaked: rows("..."),
            gone: rows("..."),
        });
    });

    test.each(session.variants(["reversed depth", "PBR ground"], ["right-handed", "large world"]))(
        "are all there with %s",
        async (variant) => {
            const seen = await run(async (variant) => {
                const { probe } = await {
                    "right-handed": () => everyShadow({ rightHanded: true }),
                    "reversed depth": () => everyShadow({}, { prepare: ({ engine }) => (engine.useReverseDepthBuffer = true) }),
                    "large world": () =>
                        everyShadow({ engineOptions: { useLargeWorldRendering: true } }, { origin: [5e6, 300, -4e6] }),
                    "PBR ground": () => everyShadow({}, { settings: { lighting: "pbr", debugView: "off" } }).then(brighten),
                }[variant]();
                // PBR divides the light by pi.
                function brighten(made) {
                    made.sun.intensity *= Math.PI;
                    return made;
                }
                return probe();
            }, variant);
            expect(seen).toBe(ALL_WELL);
        },
    );

    test("are whole when an effect leaves blending on", async () => {
        const seen = await run(async () => {
            const { scene, engine, probe } = await everyShadow();
            // As a GlowLayer does.
            scene.onBeforeRenderTargetsRenderObservable.add(() => engine.setAlphaMode(1));
            scene.onAfterRenderTargetsRenderObservable.add(() => engine.setAlphaMode(0));
            return probe();
        });
        expect(seen).toBe(ALL_WELL);
    });

    testOnce("fall back to PCF without float targets", async () => {
        const result = await run(async () => {
            const prepare = ({ engine }) => (engine.getCaps().textureFloatRender = false);
            const { probe, terrain } = await everyShadow({}, { prepare });
            return { seen: await probe(), isExponential: terrain.shadows.isExponential };
        });
        // Static casters then end where the cascades do.
        expect(result).toEqual({ seen: "#.#.#...", isExponential: false });
    });

    testOnce("move to a generator that replaces a disposed one, and break no frame once every texture is disposed", async () => {
        const result = await run(async () => {
            const { scene, sun, terrain, aim, frame, probe } = await everyShadow({ width: 128, height: 72 });
            const casters = [...terrain.shadows.getShadowMap().renderList];
            terrain.shadows.dispose();
            frame();
            const replacement = new T.TerrainShadowGenerator(128, sun, { range: 100, crossfade: 0.1 });
            replacement.addShadowCaster(casters[0]).addStaticCaster(casters[1]);
            const seen = await probe();
            for (const texture of [...scene.textures]) texture.dispose();
            aim(30);
            frame();
            await terrain.whenSettledAsync();
            return { seen, hasMoved: terrain.shadows === replacement };
        });
        expect(result).toEqual({ seen: ALL_WELL, hasMoved: true });
    });

    test("return after the context is lost", async () => {
        const result = await run(async () => {
            const { probe, engine } = await everyShadow();
            const before = await probe();
            await loseContext(engine);
            return [before, await probe()];
        });
        session.problems = session.problems.filter(
            (text) => !/context (lost|successfully restored)|CONTEXT_LOST_WEBGL/i.test(text),
        );
        expect(result).toEqual([ALL_WELL, ALL_WELL]);
    });

    testOnce("follow a moved, turned and scaled terrain, and a second one shares the generator", async () => {
        const result = await run(async () => {
            const { sun, box, land, look, settle, shades } = await shadowStage();
            look([0, 400, -100], [0, 0, 0]);
            const first = await land(65, 128, ridgeAt(0, 30, 4));
            first.position.x = -150;
            // Its ridge runs along its own x, and is turned to run along z. In the world it is 60 m high.
            const second = await land(65, 128, (_, z) => ridgeAt(0, 20, 2)(z));
            second.position.set(120, 10, 0);
            second.rotation.y = Math.PI / 2;
            second.scaling.set(1.5, 3, 2);
            const props = [
                [-135, 1, 40],
                [150, 11, 40],
                [150, 60, -40],
            ];
            for (const [x, y, z] of props) box([x, y - 0.5, z], [14, 1, 14]);
            const onSecond = [[90, 10, 0], [168, 10, 0], [192, 10, 0], ...props.slice(1)];
            const both = await settle(first, second);
            const seen = [shades(both, [-130, 0, 0], [-108, 0, 0], props[0]), shades(both, ...onSecond)];
            const isShared = first.shadows === second.shadows;
            first.dispose();
            seen.push(shades(await settle(second), ...onSecond));
            second.dispose();
            return { seen, isShared, left: sun.getShadowGenerator() };
        });
        expect(result).toEqual({ seen: ["#.#", ".#.#.", ".#.#."], isShared: true, left: null });
    });

    testOnce("keep the casters of the host's generators, made before or after, and give the light back", async () => {
        const result = await run(async () => {
            const { sun, camera, box, unseenBox, land, look, frame, settle, shades } = await shadowStage();
            look([0, 30, -15], [0, 0, 0]);
            box([0, 0.5, 0], [50, 1, 10]);
            const places = [-18, -6, 6, 18];
            const casters = places.map((x) => unseenBox([x - 5, 6, 0], [6, 0.2, 6]));
            const probe = async (...terrains) => shades(await settle(...terrains), ...places.map((x) => [x, 1, 0]));
            sun.autoCalcShadowZBounds = true;
            const before = new ShadowGenerator(256, sun).addShadowCaster(casters[0]);
            const terrain = await land(33, 128, () => 0);
            Object.assign(terrain.shadows, { mapSize: 256, range: 60 });
            const seen = [await probe(terrain)];
            const after = new ShadowGenerator(256, sun).addShadowCaster(casters[1]);
            const forCamera = new ShadowGenerator(256, sun, false, camera).addShadowCaster(casters[2]);
            seen.push(await probe(terrain));
            forCamera.dispose();
            after.removeShadowCaster(casters[1]).addShadowCaster(casters[3]);
            seen.push(await probe(terrain));
            // A borrowed caster that is made static stays so when the host's list changes, here by a predicate.
            terrain.shadows.addStaticCaster(casters[3]);
            after.getShadowMap().renderListPredicate = (mesh) => casters.indexOf(mesh) >= 2;
            seen.push(await probe(terrain));
            const statics = terrain.shadows._staticMeshes.meshes.length;
            after.getShadowMap().renderListPredicate = undefined;
            frame();
            const own = new T.TerrainShadowGenerator(256, sun, { range: 60 }).addShadowCaster(casters[1]);
            seen.push(await probe(terrain));
            own.dispose();
            after.dispose();
            seen.push(await probe(terrain));
            terrain.dispose();
            seen.push(await probe());
            return { seen, statics, isBack: sun.getShadowGenerator() === before };
        });
        expect(result).toEqual({ seen: ["#...", "###.", "#..#", "#.##", "##.#", "#...", "#..."], statics: 1, isBack: true });
    });

    test("show in both halves of a split screen, and cost a GUI's camera nothing", async () => {
        const result = await run(async () => {
            const { scene, camera, sun, land, unseenBox, settle, frame } = await shadowStage();
            const second = new B.FreeCamera("second", B.Vector3.Zero(), scene);
            scene.activeCameras = [camera, second];
            const terrain = await land(65, 2048, () => 0, { debugView: "shadow" });
            Object.assign(terrain.shadows, { mapSize: 256, range: 60 });
            scene.activeCameras.forEach((view, index) => {
                const x = index ? 700 : -700;
                view.viewport = new B.Viewport(index / 2, 0, 0.5, 1);
                view.position.set(x, 20, -10);
                view.setTarget(new B.Vector3(x, 0, 0));
                terrain.shadows.addShadowCaster(unseenBox([x - 5, 5, 0], [5, 0.2, 5]));
            });
            const picture = await settle(terrain);
            const gui = Object.assign(new B.FreeCamera("gui", B.Vector3.Zero(), scene), { layerMask: 0x20000000, maxZ: 10 });
            scene.activeCameras = [camera, second, gui];
            const work = { maps: 0, dirtyings: 0 };
            terrain.shadows.getShadowMap().onAfterUnbindObservable.add(() => work.maps++);
            sun._markMeshesAsLightDirty = () => work.dirtyings++;
            frame();
            return { ...work, seen: [64, 110, 192, 238].map((x) => Math.round(picture.at(x, 72)[1] / 25.5)) };
        });
        expect(result).toEqual({ seen: [0, 10, 0, 10], maps: 2, dirtyings: 0 });
    });

    testOnce("leave nothing behind, whenever the terrain or its sun is disposed", async () => {
        const result = await run(async () => {
            const { scene, engine, sun, white, box, land, look, frame, settle, shades, terrainOptions } = await shadowStage();
            const census = async () => {
                await settle();
                // Babylon frees shaders, and takes observers off, on a timer after the next frame.
                for (let turn = 0; turn < 3; turn++) await pause(20).then(frame);
                await pause(20);
                // It keeps a NodeMaterial's shaders, each with one observer, until the engine goes.
                const shaders = Object.values(engine._compiledEffects).filter(({ name }) => !/^nodeMaterial/.test(name.vertex));
                const observers = [scene, engine]
                    .flatMap((owner) => Object.entries(owner).flatMap(([name, value]) => value?.observers?.map(() => name) ?? []))
                    .filter((name) => name !== "onReleaseEffectsObservable");
                const lists = [
                    shaders,
                    scene.textures,
                    scene.materials,
                    engine.getLoadedTexturesCache(),
                    engine._renderTargetWrapperCache,
                ];
                return { observers, counts: lists.map((list) => list.length), plugins: white.pluginManager._plugins.length };
            };
            look([0, 60, -40], [0, 0, 0]);
            const prop = box([0, 5, 0], [4, 4, 4]);
            const clean = await census();

            const controller = new AbortController();
            const loading = T.TerrainSystem.CreateAsync("terrain", { ...terrainOptions, signal: controller.signal }, scene);
            controller.abort();
            await loading.catch(() => {});
            for (const stop of ["at once", "baking", "settled"]) {
                const terrain = await land(129, 256, ridgeAt(-40, 30, 10));
                terrain.shadows.mapSize = 256;
                terrain.shadows.addStaticCaster(prop);
                if (stop === "baking") frame();
                if (stop === "settled") await settle(terrain);
                terrain.dispose();
            }
            const afterTerrains = await census();

            const theirs = new ShadowGenerator(256, sun);
            const terrain = await land(129, 256, ridgeAt(-40, 30, 10), { debugView: "shadow" });
            const seen = [shades(await settle(terrain), [-20, 0, 0])];
            sun.dispose();
            seen.push(shades(await settle(terrain), [-20, 0, 0]));
            const maps = scene.textures.filter(({ name }) => /shadow/i.test(name)).length;
            terrain.dispose();
            return { clean, afterTerrains, afterSun: await census(), seen, maps, theirs: theirs.getShadowMap() && "left" };
        });
        expect(result.afterTerrains).toEqual(result.clean);
        expect(result).toMatchObject({ afterSun: result.clean, seen: ["#", "."], maps: 0, theirs: null });
        await Promise.all(session.page.workers().map((worker) => new Promise((resolve) => worker.once("close", resolve))));
    });
});
