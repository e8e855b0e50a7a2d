import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

const difference = (a, b) => Math.max(...a.map((value, channel) => Math.abs(value - b[channel])));
const isBlue = ([red, green, blue]) => blue > green && green > red + 20;
const isTurquoise = ([red, green, blue]) => green > red + 40 && Math.abs(green - blue) < 25;

/** Runs in the page. A grey beach, 256 m wide, whose height is z / 8. It has a hole at x = -60, z = -100. */
async function defineBeach() {
    globalThis.openBeach = async (stageOptions = {}, options = {}) => {
        const s = await stage({ width: 128, height: 72, ...stageOptions });
        s.scene.animationsEnabled = false;
        const height = (column, row) => (Math.hypot(column - 17, row - 57) < 2 ? NaN : (32 - row) / 2);
        const terrain = await s.create(grid(65, 65, height), { width: 256 }, { ...PLAIN, variation: 0, ...options });
        const view = async (from, to) => {
            s.look(from, to);
            const picture = await s.settle(terrain);
            return Object.assign(picture, { on: (...point) => picture.at(...s.project(point)) });
        };
        return { ...s, terrain, view };
    };
}

onBothEngines("water", (session) => {
    test("colours the ground and the host's meshes by depth, from above and beneath, and leaves nothing behind", async () => {
        await session.run(defineBeach);
        const seen = await session.run(async () => {
            const { scene, terrain, view, camera } = await openBeach({ engineOptions: { antialias: true } });
            const slab = B.MeshBuilder.CreateBox("slab", { width: 20, height: 1, depth: 20 }, scene);
            slab.position.set(60, -4, -100);
            slab.material = new B.StandardMaterial("white", scene);
            const fromAbove = () => view([0, 260, -110], [0, 0, -70]);
            const count = () => [scene.meshes, scene.materials, scene.textures].map((list) => list.length);
            const dry = await fromAbove();
            const before = count();
            const water = await terrain.addWaterAsync();
            const wet = await fromAbove();
            const colors = {
                dryLand: dry.on(0, 2, 16),
                land: wet.on(0, 2, 16),
                shallows: wet.on(0, -3.5, -28),
                slab: wet.on(60, -3.5, -100),
                besideSlab: wet.on(20, -12.5, -100),
                insideEdge: wet.on(0, -15.5, -124),
                beyondEdge: wet.on(0, -16, -136),
                hole: wet.on(-60, -12.5, -100),
            };

            // The sea goes on beyond the far plane.
            camera.maxZ = 300;
            const level = await view([0, 40, -150], [0, 40, -400]);
            const rows = [30, 35, 36, 38, 71].map((y) => level.count((x, row) => row === y && level.isSky(x, y)));
            const horizon = [level.at(64, 36), level.at(64, 38)];
            const diver = await view([0, -5, -150], [0, -5, -400]);
            const upwards = await view([0, -3, -150], [0, 10, -151]);
            water.waves = 0;
            const half = await view([0, -0.01, -150], [0, -0.01, -400]);
            camera.maxZ = 50000;

            water.dispose();
            const after = await fromAbove();
            return {
                colors,
                rows,
                horizon,
                diver: { coverage: diver.coverage, ahead: diver.at(64, 36), upwards: upwards.at(64, 36) },
                half: [half.isSky(64, 10), half.at(64, 60)],
                left: [count(), before, after.compare(dry).worst],
            };
        });
        const { colors, rows, horizon, diver, half, left } = seen;
        expect(difference(colors.land, colors.dryLand)).toBeLessThan(2);
        expect([colors.shallows, colors.slab].filter(isTurquoise)).toEqual([colors.shallows, colors.slab]);
        expect([colors.beyondEdge, colors.hole, diver.ahead, half[1]].map(isBlue)).toEqual([true, true, true, true]);
        expect(colors.slab[1]).toBeGreaterThan(colors.besideSlab[1] + 30);
        expect(difference(colors.insideEdge, colors.beyondEdge)).toBeLessThan(8);
        expect(rows).toEqual([128, 128, 0, 0, 0]);
        expect(horizon[0][0]).toBeGreaterThan(horizon[1][0] - 10);
        expect(diver.coverage).toBe(1);
        expect(diver.upwards[2]).toBeGreaterThan(diver.ahead[2] + 50);
        expect(half[0]).toBe(true);
        expect(left).toEqual([left[1], left[1], 0]);
    });

    test("draws a raised lake and a river whose ripples move with its flow", async () => {
        await session.run(defineBeach);
        const seen = await session.run(async () => {
            const { terrain, view, lookDown, settle, snap } = await openBeach();
            await terrain.sculptAsync({ mode: "lower", center: { x: -40, y: 10, z: 80 }, radius: 25, amount: 9 });
            await terrain.addWaterAsync();
            terrain.weather.wind.setAll(0);
            const fromAbove = () => view([0, 200, 50], [0, 0, 70]);
            const dry = await fromAbove();
            const bodies = bodiesOf(terrain);
            const pond = lake(-40, 80, 20, 6.5);
            bodies.add(pond);
            bodies.add(river(40, 10, [30, 110], (z) => z / 8 + 2, 4));
            const wet = await fromAbove();
            const colors = [wet.on(-40, 6.5, 80), wet.on(40, 10, 64)];
            const landChange = [wet, dry].map((picture) => picture.on(0, 5, 40));
            bodies.remove(pond);
            const drained = (await fromAbove()).on(-40, 1, 80);
            const dryBed = dry.on(-40, 1, 80);

            // A pixel is 0.1 m, so 4 m/s for 0.1 s is four pixels up the picture.
            lookDown(7.2, 40, 70);
            const first = await settle(terrain);
            windOf(contextOf(terrain)).time += 0.1;
            const second = snap();
            const mismatch = (shift) => {
                let sum = 0;
                for (let y = 10; y < 62; y++)
                    for (let x = 0; x < 128; x++) sum += Math.abs(first.at(x, y)[0] - second.at(x, y - shift)[0]);
                return sum;
            };
            const shifts = [-6, -4, -2, 0, 2, 4, 6];
            return { colors, landChange, drained, dryBed, shift: shifts.toSorted((a, b) => mismatch(a) - mismatch(b))[0] };
        });
        expect(seen.colors.map(([red, green, blue]) => Math.min(green, blue) > red + 10)).toEqual([true, true]);
        expect(seen.landChange[0]).toEqual(seen.landChange[1]);
        expect(seen.drained).toEqual(seen.dryBed);
        expect(seen.shift).toBe(4);
    });

    session.testOnce("foam follows sculpting, the terrain shades the glint, and a lost context comes back", async () => {
        const seen = await session.run(async () => {
            const s = await stage({ width: 128, height: 72 });
            s.scene.animationsEnabled = false;
            s.sun.direction.set(0, -0.3, -1);
            const options = { ...PLAIN, sun: s.sun, shadows: { mapSize: 32 } };
            const terrain = await s.create(
                grid(65, 65, () => -3),
                { width: 128 },
                options,
            );
            const water = await terrain.addWaterAsync({ waves: 0 });
            const view = (from, to) => {
                s.look(from, to);
                return s.settle(terrain);
            };
            const countFoam = async () => {
                water.foam = 0;
                const without = await view([0, 50, 5], [0, 0, 0]);
                water.foam = 2;
                return s.snap().compare(without).over;
            };
            const countGlint = async () => {
                const picture = await view([0, 6, -50], [0, 0, -30]);
                return picture.count((x, y) => y > 25 && picture.at(x, y)[0] > 200);
            };
            const open = [await countFoam(), await countGlint()];
            await terrain.sculptAsync({ mode: "raise", center: { x: 0, y: -3, z: 0 }, radius: 16, amount: 30 });
            const island = [await countFoam(), await countGlint()];
            const before = await view([0, 50, 5], [0, 0, 0]);
            await loseContext(s.engine);
            return { open, island, restored: (await s.settle(terrain)).compare(before).worst };
        });
        expect(seen.open[0]).toBe(0);
        expect(seen.island[0]).toBeGreaterThan(0.01);
        expect(seen.open[1]).toBeGreaterThan(100);
        expect(seen.island[1]).toBeLessThan(seen.open[1] / 5);
        expect(seen.restored).toBeLessThan(3);
        expect(session.problems.splice(0).filter((problem) => !/context (lost|successfully)/.test(problem))).toEqual([]);
    });

    session.testOnce("surf is stronger on a shore that faces the wind", async () => {
        await session.run(defineBeach);
        const [onshore, offshore] = await session.run(async () => {
            const { terrain, view, snap } = await openBeach();
            const water = await terrain.addWaterAsync();
            const amounts = [];
            for (const speed of [4, -4]) {
                terrain.weather.wind.set(0, 0, speed);
                water.foam = 0;
                const without = await view([0, 150, -1], [0, 0, 0]);
                water.foam = 1;
                amounts.push(snap().compare(without).mean);
            }
            return amounts;
        });
        expect(onshore).toBeGreaterThan(2 * offshore);
    });

    session.testOnce("a host's mesh is in one water of two, and gives up a lake's colour if it has no room for it", async () => {
        await session.run(defineBeach);
        const seen = await session.run(async () => {
            const { scene, engine, terrain, view, create } = await openBeach();
            const { Texture } = await extras.texture();
            const other = await create(
                grid(3, 3, () => -5),
                { width: 8 },
                PLAIN,
            );
            const notices = [];
            terrain.onErrorObservable.add(({ message }) => notices.push(message));
            const slab = B.MeshBuilder.CreateBox("slab", { width: 20, height: 1, depth: 20 }, scene);
            slab.position.set(60, -4, -100);
            slab.material = new B.StandardMaterial("slab", scene);
            const colorOfSlab = async () => (await view([0, 260, -110], [0, 0, -70])).on(60, -3.5, -100);
            await terrain.addWaterAsync();
            bodiesOf(terrain).add(lake(-40, 80, 20, 12));
            await other.addWaterAsync({ preset: "low", seaLevel: -50 });
            const inFirst = await colorOfSlab();

            engine.getCaps().maxTexturesImageUnits = 3;
            const plain = (shade) =>
                new Texture(
                    image(1, 1, () => [shade, shade, shade]),
                    scene,
                );
            Object.assign(slab.material, { diffuseTexture: plain(255), ambientTexture: plain(255), emissiveTexture: plain(0) });
            for (let tries = 0; tries < 10 && notices.length === 0; tries++) await colorOfSlab();
            const crowded = await colorOfSlab();
            terrain.dispose();
            other.dispose();
            await pause();
            return { inFirst, crowded, notices, observers: slab.material.onEffectCreatedObservable.observers.length };
        });
        expect(isTurquoise(seen.inFirst)).toBe(true);
        expect(difference(seen.crowded, seen.inFirst)).toBeLessThan(4);
        expect(seen.notices).toEqual([
            expect.stringMatching(/"slab" needs 4 textures .* without the colour of lakes and rivers/),
        ]);
        expect(seen.observers).toBe(0);
    });

    session.testOnce("Babylon's fog leaves no seam at the edge of PBR ground", async () => {
        await session.run(defineBeach);
        const [inside, beyond] = await session.run(async () => {
            const { scene, terrain, view } = await openBeach({}, { lighting: "pbr" });
            Object.assign(scene, { fogMode: 2, fogDensity: 0.002, fogColor: B.Color3.White() });
            await terrain.addWaterAsync();
            const picture = await view([0, 260, -110], [0, 0, -70]);
            return [picture.on(0, -15.5, -124), picture.on(0, -16, -136)];
        });
        expect(beyond[0]).toBeGreaterThan(120);
        expect(difference(inside, beyond)).toBeLessThan(8);
    });

    session.testOnce("a far shore is the same with a coarse depth buffer, and a floating origin changes nothing", async () => {
        await session.run(defineBeach);
        const seen = await session.run(async () => {
            const pictures = [];
            for (const useLargeWorldRendering of [false, true]) {
                const { terrain, view, camera } = await openBeach({
                    rightHanded: true,
                    engineOptions: { useLargeWorldRendering },
                });
                terrain.scaling.set(8, 0.5, 8);
                terrain.position.set(3000, 100, 0);
                terrain.rotation.y = 0.3;
                await terrain.addWaterAsync({ seaLevel: 100 });
                for (const minZ of [50, 0.1]) {
                    camera.minZ = minZ;
                    pictures.push(await view([3000, 600, 2000], [3000, 100, 0]));
                }
            }
            return { depth: pictures[0].compare(pictures[1]).over, origin: pictures[0].compare(pictures[2]).over };
        });
        expect(seen.depth).toBeLessThan(0.003);
        expect(seen.origin).toBeLessThan(0.003);
    });
});
