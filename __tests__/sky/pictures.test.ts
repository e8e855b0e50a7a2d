import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

const brightness = ([r, g, b]) => (r + g + b) / 3;
const difference = (a, b) => Math.max(...a.map((value, channel) => Math.abs(value - b[channel])));

onBothEngines("the sky", (session) => {
    test("lights the ground and the host's meshes by one white sun, and leaves no trace", async () => {
        const seen = await session.run(async () => {
            const { scene, sun, sky, look, settle, snap, project, create } = await stage({ width: 96, height: 54 });
            sky.dispose();
            sun.intensity = 1;
            const terrain = await create(
                grid(9, 9, () => 0),
                { width: 64 },
                { ...PLAIN, variation: 0 },
            );
            const grey = new B.Color3(0.7, 0.7, 0.7);
            const materials = [
                Object.assign(new B.StandardMaterial("plain", scene), { diffuseColor: grey }),
                Object.assign(new PBRMaterial("pbr", scene), { albedoColor: grey.toLinearSpace(), metallic: 0, roughness: 1 }),
            ];
            materials.forEach((material, index) => {
                const tile = Object.assign(B.MeshBuilder.CreateGround("tile", { width: 6, height: 6 }, scene), { material });
                tile.position.set(8 * index, 0.1, 0);
            });
            look([0, 8, -25], [0, 6, 0]);
            const read = (picture = snap()) => ({
                surfaces: [-8, 0, 8].map((x) => picture.at(...project([x, 0, 0]))),
                sky: picture.at(48, 1),
            });
            const count = () => [scene.meshes, scene.materials, scene.textures].map((list) => list.length);
            const before = await settle(terrain);
            const counts = [count()];

            terrain.weather.clouds = 0;
            const added = await terrain.addSkyAsync({ hour: 12 });
            const noon = read(await settle(terrain));
            const at = (hour) => {
                added.hour = hour;
                return read();
            };
            const evening = at(17);
            const night = at(0);
            added.hour = 12;
            sun.intensity = 0;
            const shade = read();
            sun.intensity = 1;
            sun.diffuse = new B.Color3(1, 0, 0);
            const red = read();
            sun.diffuse = B.Color3.White();
            added.dispose();
            const after = await settle(terrain);
            counts.push(count());
            return { noon, evening, night, shade, red, counts, change: after.compare(before).worst };
        });

        for (const surface of [0, 1, 2]) {
            const [noon, evening, night, shade, red] = ["noon", "evening", "night", "shade", "red"].map(
                (name) => seen[name].surfaces[surface],
            );
            expect(Math.abs(brightness(noon) - 180)).toBeLessThan(25);
            expect(evening[0] / evening[2]).toBeGreaterThan(noon[0] / noon[2]);
            expect(brightness(evening)).toBeGreaterThan(100);
            expect(Math.abs(brightness(night) - 65)).toBeLessThan(30);
            expect(night[2]).toBeGreaterThan(1.3 * night[0]);
            expect(shade[2]).toBeGreaterThan(1.2 * shade[0]);
            expect(difference(red, [noon[0], shade[1], shade[2]])).toBeLessThan(3);
        }
        expect(difference(seen.noon.surfaces[0], seen.noon.surfaces[1])).toBeLessThan(3);
        expect(seen.noon.sky[2]).toBeGreaterThan(1.5 * seen.noon.sky[0]);
        expect(brightness(seen.night.sky)).toBeLessThan(50);
        expect(seen.change).toBe(0);
        expect(seen.counts[1]).toEqual(seen.counts[0]);
    });

    session.testOnce(
        "dims the host's sky light and environment at night, but not its lamp, and not without `lighting`",
        async () => {
            const seen = await session.run(async () => {
                const { scene, sun, sky, look, settle, snap, project, create } = await stage({ width: 48, height: 27 });
                const [{ RawCubeTexture }, { SphericalPolynomial }] = await Promise.all([extras.cube(), extras.harmonics()]);
                scene.environmentTexture = new RawCubeTexture(scene, Array(6).fill(new Uint8Array(256).fill(180)), 8);
                scene.environmentTexture.sphericalPolynomial = new SphericalPolynomial();
                scene.environmentTexture.sphericalPolynomial.addAmbient(new B.Color3(0.4, 0.4, 0.4));
                const lamp = Object.assign(new B.PointLight("lamp", new B.Vector3(0, 2, 0), scene), { intensity: 0 });
                sun.intensity = 0;
                const terrain = await create(
                    grid(9, 9, () => 0),
                    { width: 64 },
                    { ...PLAIN, lighting: "pbr" },
                );
                look([0, 8, -8], [0, 0, 0]);
                const read = (picture = snap()) => picture.at(...project([0, 0, 0]));
                terrain.weather.clouds = 0;
                const added = await terrain.addSkyAsync({ hour: 0, dome: false, lighting: false });
                const unchanged = read(await settle(terrain));
                added.lighting = true;
                const night = read(await settle(terrain));
                lamp.intensity = 10;
                const lamplit = read();
                lamp.intensity = 0;
                added.hour = 12;
                const noon = read();
                sky.intensity = 0;
                return { unchanged, night, lamplit, noon, withoutSkyLight: read() };
            });
            expect(Math.abs(brightness(seen.noon) - brightness(seen.unchanged))).toBeLessThan(15);
            expect(brightness(seen.night)).toBeLessThan(0.65 * brightness(seen.unchanged));
            expect(seen.lamplit[0]).toBeGreaterThan(150);
            expect(brightness(seen.withoutSkyLight)).toBeLessThan(brightness(seen.noon) - 20);
        },
    );

    session.testOnce("lights a frozen material only while its terrain is enabled", async () => {
        const seen = await session.run(async () => {
            const { scene, sun, look, settle, create } = await stage({ width: 16, height: 16 });
            const terrain = await create(
                grid(9, 9, () => 0),
                { width: 64 },
                PLAIN,
            );
            const box = B.MeshBuilder.CreateBox("box", { size: 4 }, scene);
            box.material = new B.StandardMaterial("frozen", scene);
            box.material.freeze();
            sun.direction.set(0, 1, 0);
            look([0, 6, -1], [0, 0, 0]);
            const plain = (await settle(terrain)).at(8, 8);
            await terrain.addSkyAsync({ dome: false });
            const night = (await settle(terrain)).at(8, 8);
            terrain.setEnabled(false);
            return { plain, night, disabled: (await settle()).at(8, 8) };
        });
        expect(difference(seen.night, seen.plain)).toBeGreaterThan(10);
        expect(seen.disabled).toEqual(seen.plain);
    });

    test("fills what nothing covers, with any lens, depth buffer or mirror", async () => {
        const seen = await session.run(async () => {
            const { scene, engine, camera, look, settle, snap, create } = await stage({ width: 64, height: 36 });
            scene.animationTimeScale = 0;
            const terrain = await create(
                grid(9, 9, () => 0),
                { width: 64 },
                PLAIN,
            );
            await terrain.addSkyAsync({ haze: 0, lighting: false, preset: "low" });
            look([0, 5, -20], [0, 5, 0]);
            const first = await settle(terrain);
            const isUpper = (_x, y) => y < 17;
            const changes = {};
            const ground = {};
            const check = (name, picture = snap()) => {
                changes[name] = picture.compare(first, 0, isUpper).worst;
                ground[name] = picture.compare(first, 0, (_x, y) => y > 32).worst;
            };
            for (const maxZ of [0, 40]) {
                camera.maxZ = maxZ;
                check(`maxZ ${maxZ}`);
            }
            engine.useReverseDepthBuffer = true;
            camera.maxZ = 1000;
            check("reverse depth", await settle(terrain));
            engine.useReverseDepthBuffer = false;
            camera.maxZ = 2000;
            Object.assign(camera, { mode: 1, orthoTop: 9, orthoBottom: -9, orthoLeft: -16, orthoRight: 16 });
            changes["orthographic"] = (await settle(terrain)).compare(first, 0, isUpper).worst;
            camera.mode = 0;

            const { MirrorTexture } = await extras.mirror();
            const mirror = Object.assign(new MirrorTexture("mirror", { width: 64, height: 36 }, scene), {
                mirrorPlane: new B.Plane(0, -1, 0, 5),
            });
            scene.customRenderTargets.push(mirror);
            terrain.addToRenderTargets(mirror);
            await settle(terrain);
            await settle(terrain);
            const reading = mirror.readPixels();
            snap();
            // Its rows run from the bottom up, which undoes the reflection.
            const mirrored = first.compare(new first.constructor(await reading, 64, 36), 0, isUpper).mean;
            return { changes, ground, mirrored, coverage: first.coverage };
        });
        expect(seen.coverage).toBe(1);
        expect(Object.entries<number>({ ...seen.changes }).filter(([, change]) => change > 4)).toEqual([]);
        expect(Object.entries<number>(seen.ground).filter(([, change]) => change > 2)).toEqual([]);
        expect(seen.mirrored).toBeLessThan(2);
    });

    session.testOnce("hazes far ground into the dome, and gives way to the host's fog and skybox", async () => {
        const seen = await session.run(async () => {
            const { scene, camera, look, settle, snap, project, create } = await stage({ width: 48, height: 72 });
            const terrain = await create(
                grid(9, 9, () => 0),
                { width: 8000 },
                { ...PLAIN, variation: 0 },
            );
            const material = Object.assign(new B.StandardMaterial("black", scene), { disableLighting: true });
            const box = Object.assign(B.MeshBuilder.CreateBox("box", { size: 200 }, scene), { material });
            box.position.set(-250, 200, 1500);
            const boxColor = (picture) => picture.at(...project(box.position.asArray()));
            camera.maxZ = 3000;
            look([0, 400, 0], [0, 400, 100]);
            terrain.weather.clouds = 0;
            const sky = await terrain.addSkyAsync({ hour: 17.5, lighting: false });
            const hazy = await settle(terrain);
            const end = Math.round(project([0, 0, 3000])[1]);
            const acrossEnd = [hazy.at(36, end - 1), hazy.at(36, end)];
            box.applyFog = false;
            const exempt = boxColor(await settle(terrain));
            box.applyFog = true;

            Object.assign(scene, { fogMode: 1, fogDensity: 0.0004, fogColor: new B.Color3(0.2, 0.6, 0.2) });
            const fogged = await settle(terrain);
            sky.haze = 0;
            const doubling = (await settle(terrain)).compare(fogged).worst;

            const skybox = Object.assign(B.MeshBuilder.CreateBox("skybox", {}, scene), { infiniteDistance: true });
            const coverage = [snap().coverage];
            skybox.dispose();
            coverage.push(snap().coverage);
            return { acrossEnd, box: boxColor(hazy), exempt, doubling, horizon: fogged.at(36, 36), coverage };
        });
        expect(difference(seen.acrossEnd[0], seen.acrossEnd[1])).toBeLessThan(4);
        expect(brightness(seen.box)).toBeGreaterThan(20);
        expect(seen.exempt).toEqual([0, 0, 0]);
        expect(seen.doubling).toBe(0);
        expect(difference(seen.horizon, [51, 153, 51])).toBeLessThan(3);
        expect(seen.coverage[0]).toBeLessThan(0.6);
        expect(seen.coverage[1]).toBe(1);
    });

    session.testOnce("hides the sun exactly where its clouds shade the ground, and the wind moves both", async () => {
        const seen = await session.run(async () => {
            const { scene, sun, look, settle, snap, create } = await stage({ width: 33, height: 33 });
            scene.animationTimeScale = 0;
            scene.activeCamera.fov = 0.1;
            const terrain = await create(
                grid(9, 9, () => 0),
                { width: 64 },
                PLAIN,
            );
            terrain.weather.clouds = 0.5;
            await terrain.addSkyAsync({ hour: 13, haze: 0 });
            await settle(terrain);
            return Array.from({ length: 24 }, () => {
                windOf(contextOf(terrain)).advance(70);
                look([0, 2, 0], [0, 0, 1]);
                const ground = snap().at(16, 16)[0];
                look([0, 2, 0], sun.direction.scale(-1000).asArray());
                const picture = snap();
                return { ground, isSunSeen: Math.min(...picture.at(16, 16)) > 253 };
            });
        });
        const grounds = seen.map(({ ground }) => ground);
        const lit = seen.filter(({ ground }) => ground >= Math.max(...grounds) - 1);
        const shaded = seen.filter(({ ground }) => ground <= Math.min(...grounds) + 1);
        expect(Math.min(...grounds)).toBeLessThan(0.7 * Math.max(...grounds));
        expect(Math.min(lit.length, shaded.length)).toBeGreaterThan(3);
        expect(lit.filter(({ isSunSeen }) => isSunSeen).length).toBeGreaterThanOrEqual(0.75 * lit.length);
        expect(shaded.filter(({ isSunSeen }) => isSunSeen)).toEqual([]);
    });

    test("is not needed for snow, wetness or clouds, which compile once", async () => {
        const seen = await session.run(async () => {
            const { scene, engine, lookDown, settle, snap, project, create } = await stage({ width: 96, height: 48 });
            // A plain, a cliff and a plateau, from left to right.
            const heights = grid(65, 65, (x) => 60 * Math.min(Math.max((x - 28) / 8, 0), 1));
            const terrain = await create(
                heights,
                { width: 128 },
                { ...PLAIN, soils: [{ name: "earth", albedo: new B.Color3(0.4, 0.3, 0.2) }] },
            );
            const material = Object.assign(new B.StandardMaterial("brown", scene), { diffuseColor: new B.Color3(0.4, 0.3, 0.2) });
            const [player, roof] = [-20, 20].map((z) => {
                const box = Object.assign(B.MeshBuilder.CreateBox("box", { size: 8 }, scene), { material });
                box.position.set(40, 64, z);
                return box;
            });
            roof.parent = new B.Mesh("house", scene);
            terrain.weather.exposedMeshes.add(roof.parent);
            lookDown(64);
            const places = {
                plain: [-50, 0, 0],
                cliff: [0, 30, 0],
                plateau: [40, 60, 0],
                player: player.position.asArray(),
                roof: roof.position.asArray(),
            };
            const read = (picture) =>
                Object.fromEntries(Object.entries(places).map(([name, place]) => [name, picture.at(...project(place))[0]]));
            const dry = read(await settle(terrain));
            const codeBefore = Object.values<any>(engine._compiledEffects).some(({ defines }) =>
                defines.includes("TERRAIN_EFFECTS"),
            );
            Object.assign(terrain.weather, { snow: 1, wetness: 1, clouds: 1 });
            await settle(terrain);
            const shaders = Object.keys(engine._compiledEffects).length;
            const under = (weather) => {
                Object.assign(terrain.weather, { snow: 0, wetness: 0, clouds: 0 }, weather);
                return read(snap());
            };
            const pictures = {
                none: under({}),
                some: under({ snow: 0.5 }),
                deep: under({ snow: 1 }),
                wet: under({ wetness: 1 }),
                overcast: under({ clouds: 1 }),
            };
            return { dry, ...pictures, codeBefore, compiled: Object.keys(engine._compiledEffects).length > shaders };
        });
        const changed = (name, test) => Object.keys(seen.dry).filter((place) => test(seen[name][place] / seen.dry[place]));
        expect([seen.codeBefore, seen.compiled]).toEqual([false, false]);
        expect(difference(Object.values(seen.none), Object.values(seen.dry))).toBeLessThanOrEqual(1);
        expect(changed("some", (ratio) => ratio > 1.1)).toEqual(["plateau", "roof"]);
        expect(changed("deep", (ratio) => ratio > 1.1)).toEqual(["plain", "plateau", "roof"]);
        expect(changed("wet", (ratio) => ratio < 0.93)).toEqual(["plain", "cliff", "plateau", "roof"]);
        expect(changed("overcast", (ratio) => ratio < 0.9)).toEqual(expect.arrayContaining(["plain", "plateau", "player"]));
    });
});
