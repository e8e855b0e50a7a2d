import { beforeEach, expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

/** Runs in the page. */
function defineHelpers() {
    /** A lopsided model of two parts under a mirrored root, as Babylon imports glTF. The ball has vertex colours. */
    globalThis.lollipop = (scene, isPbr = false) => {
        const root = new B.Mesh("__root__", scene);
        root.scaling.z = -1;
        const paint = (color) =>
            isPbr
                ? Object.assign(new PBRMaterial("paint", scene), { albedoColor: color, metallic: 0, roughness: 0.9 })
                : Object.assign(new B.StandardMaterial("paint", scene), { diffuseColor: color, specularColor: B.Color3.Black() });
        const stick = B.MeshBuilder.CreateCylinder("stick", { height: 5, diameter: 1.5, tessellation: 8 }, scene);
        const ball = B.MeshBuilder.CreateSphere("ball", { diameter: 4.5, segments: 6 }, scene);
        const colors = Array.from({ length: ball.getTotalVertices() }, () => [1, 0.5, 0.1, 1]);
        ball.setVerticesData("color", colors.flat());
        Object.assign(stick, { parent: root, material: paint(new B.Color3(0.05, 0.2, 0.9)) }).position.y = 2.5;
        Object.assign(ball, { parent: root, material: paint(new B.Color3(0.9, 0.9, 0.9)) }).position.set(0.8, 6, 0.5);
        return root;
    };
    /** The pixels that are neither grey ground nor sky: their number, and their mean colour. */
    globalThis.objectsIn = (picture) => {
        const sums = [0, 0, 0];
        const count = picture.count((x, y) => {
            const color = picture.at(x, y);
            if (picture.isSky(x, y) || Math.max(...color) - Math.min(...color) < 0.2 * Math.max(...color) + 2) return false;
            color.forEach((value, channel) => (sums[channel] += value));
            return true;
        });
        return { count, color: sums.map((sum) => sum / count) };
    };
    /** How much darker the grey ground is in one picture than in another, summed over its pixels. */
    globalThis.shadeIn = (picture, shadowless) => {
        let sum = 0;
        picture.count((x, y) => {
            const [here, lit] = [picture.at(x, y), shadowless.at(x, y)];
            if (Math.abs(here[0] - here[2]) + Math.abs(lit[0] - lit[2]) < 4) sum += lit[1] - here[1];
        });
        return sum;
    };
    globalThis.field = async (stageOptions = {}, shadows = { mapSize: 256, range: 150 }) => {
        const host = await stage({ width: 160, height: 90, ...stageOptions });
        const options = { ...PLAIN, preset: "low", sun: host.sun, shadows: { numCascades: 2, ...shadows } };
        const terrain = await host.create(
            grid(17, 17, () => 0),
            { width: 128 },
            options,
        );
        terrain.onErrorObservable.add((error) => console.error(error.message));
        // The canopy would darken the ground under impostors alone, and these tests compare them with meshes.
        const context = contextOf(terrain);
        const { use } = context;
        context.use = (type) => (type.name === "terrain.canopy" ? { add: () => () => {} } : use.call(context, type));
        host.camera.fov = 0.35;
        return { ...host, terrain };
    };
}

onBothEngines("impostors", (session) => {
    const { run, testOnce } = session;
    beforeEach(() => run(defineHelpers));

    test.each(session.variants([["PBR", true]], [["Standard", false]]))(
        "a %s model's impostor is lit, and casts, as its mesh does at noon and at dusk (right-handed: %s)",
        async (kind, rightHanded) => {
            const results = await run(
                async ([kind, rightHanded]) => {
                    const { terrain, scene, sun, look, settle, snap } = await field({ rightHanded });
                    terrain.position.set(20, -4, 5);
                    terrain.rotation.y = 0.7;
                    terrain.scaling.setAll(0.8);
                    const tint = [new B.Color3(1, 0.6, 1), new B.Color3(0.7, 1, 1)];
                    const mesh = lollipop(scene, kind === "PBR");
                    const layer = terrain.addScatter({ mesh, density: 0.005, range: 900, scale: [0.7, 1.3], tint });
                    const shootAsync = async () => {
                        const pictures = [];
                        for (const [height, fall] of [
                            [45, -1.5],
                            [12, -0.25],
                        ]) {
                            look([20, height, -65], [20, 0, 5]);
                            sun.direction.set(-0.8, fall, 0.4);
                            pictures.push(await settle(terrain));
                        }
                        return pictures;
                    };
                    const meshes = await shootAsync();
                    layer.impostor = 10;
                    const impostors = await shootAsync();
                    const { triangles, drawn } = layer.stats;
                    layer.castShadows = false;
                    const shadowless = snap();
                    return {
                        trianglesEach: triangles / drawn,
                        shades: [meshes[1], impostors[1]].map((picture) => shadeIn(picture, shadowless)),
                        views: meshes.map((picture, view) => ({
                            mesh: objectsIn(picture),
                            impostor: objectsIn(impostors[view]),
                            over: picture.compare(impostors[view], 20).over,
                        })),
                    };
                },
                [kind, rightHanded],
            );
            expect(results.trianglesEach).toBe(2);
            for (const { mesh, impostor, over } of results.views) {
                expect(mesh.count).toBeGreaterThan(1000);
                expect(Math.abs(impostor.count / mesh.count - 1)).toBeLessThan(0.08);
                mesh.color.forEach((value, channel) => expect(Math.abs(impostor.color[channel] - value)).toBeLessThan(6));
                expect(over).toBeLessThan(0.12);
            }
            expect(results.shades[0]).toBeGreaterThan(20000);
            expect(Math.abs(results.shades[1] / results.shades[0] - 1)).toBeLessThan(0.15);
        },
    );

    test("a sparse model keeps its area far off, 5,000 km out and after a lost context; layers share one atlas, and free it", async () => {
        const result = await run(async () => {
            const { terrain, scene, engine, camera, look, settle } = await field({
                engineOptions: { useLargeWorldRendering: true },
            });
            const mesh = B.MeshBuilder.CreateSphere("cage", { diameter: 8, segments: 8 }, scene);
            mesh.position.y = 4;
            mesh.material = Object.assign(new B.StandardMaterial("bars", scene), { diffuseColor: B.Color3.Red() });
            const bars = image(64, 64, (x, y) => [255, 255, 255, (x + y) % 8 < 3 ? 255 : 0]);
            const { Texture } = await extras.texture();
            mesh.material.diffuseTexture = Object.assign(new Texture(bars, scene, true, true, 1), { hasAlpha: true });
            const countSheets = () => engine.getLoadedTexturesCache().filter(({ label }) => label === "impostor").length;
            const options = { mesh, density: 0.002, range: 2000, thinFrom: 2000, castShadows: false };
            const layers = [terrain.addScatter(options), terrain.addScatter(options)];
            const shootAsync = (x) => (terrain.position.set(x, 0, 0), look([x, 250, -250], [x, 0, 0]), settle(terrain));
            camera.fov = 0.3;
            const meshes = await shootAsync(0);
            for (const layer of layers) layer.impostor = 50;
            const home = await shootAsync(0);
            const far = await shootAsync(5e6);
            const sheets = [countSheets()];
            await loseContext(engine);
            const again = await settle(terrain);
            for (const layer of layers) {
                layer.dispose();
                sheets.push(countSheets());
            }
            const plugins = mesh.material.pluginManager._plugins.map(({ name }) => name).filter((name) => /^TERRAIN_/.test(name));
            const areas = [meshes, home].map((picture) => objectsIn(picture).count);
            return { areas, far: far.compare(home).over, again: again.compare(far).over, sheets, plugins };
        });
        session.problems = session.problems.filter(
            (text) => !/context (lost|successfully restored)|CONTEXT_LOST_WEBGL/i.test(text),
        );
        expect(result.areas[0]).toBeGreaterThan(400);
        expect(Math.abs(result.areas[1] / result.areas[0] - 1)).toBeLessThan(0.25);
        expect(result.far).toBeLessThan(0.01);
        expect(result.again).toBeLessThan(0.002);
        expect(result).toMatchObject({ sheets: [2, 2, 0], plugins: [] });
    });

    testOnce("levels cross-fade with no hole and no jump, and so do their shadows", async () => {
        const steps = await run(async () => {
            // The cascades are fine enough for the meshes to cast for themselves.
            const { terrain, scene, camera, sun, look, settle, snap } = await field({}, { mapSize: 1024, range: 100 });
            const [mesh, simpler] = [B.Color3.Red(), B.Color3.Blue()].map((diffuseColor) => {
                const ball = B.MeshBuilder.CreateSphere("ball", { diameter: 6, segments: 6 }, scene);
                ball.position.y = 3;
                ball.material = Object.assign(new B.StandardMaterial("paint", scene), { diffuseColor });
                return ball;
            });
            sun.direction.set(-1, -0.8, 0);
            const lods = [{ distance: 40, mesh: simpler }];
            const layer = terrain.addScatter({ mesh, lods, density: 0.0003, impostor: 60, range: 900, receiveShadows: false });
            const [{ position }] = await layer.getObjectsAsync({ x: 0, z: 0 }, 60);
            const rise = (height) => {
                look([position.x, height, position.z - 0.01], position.asArray());
                camera.fov = 2 * Math.atan(6 / (height - 3));
            };
            for (const height of [70, 45, 30]) {
                rise(height);
                await settle(terrain);
            }
            return Array.from({ length: 34 }, (_, step) => {
                rise(30 + step);
                const picture = snap();
                const lit = picture.at(159, 0)[1];
                const isShadow = (color) => Math.abs(color[0] - color[2]) < 4 && color[1] < 0.75 * lit;
                return {
                    area: objectsIn(picture).count,
                    red: picture.count((x, y) => picture.at(x, y)[0] > 2 * picture.at(x, y)[2] + 4),
                    shadow: picture.count((x, y) => isShadow(picture.at(x, y))),
                };
            });
        });
        const [first] = steps;
        expect(first.red).toBeGreaterThan(1000);
        expect(first.shadow).toBeGreaterThan(700);
        expect(steps.at(-1).red).toBe(0);
        steps.slice(1).forEach(({ area, red, shadow }, before) => {
            expect(Math.abs(area / first.area - 1)).toBeLessThan(0.06);
            expect(Math.abs(red - steps[before].red) / first.red).toBeLessThan(0.25);
            expect(Math.abs(shadow / steps[before].shadow - 1)).toBeLessThan(0.12);
        });
    });

    testOnce("objects and their shadows sway in the wind, and the host's mesh of the same material stays still", async () => {
        const result = await run(async () => {
            const { terrain, scene, sun, look, settle, snap } = await field();
            const [mesh, own] = [0, 1].map(() => B.MeshBuilder.CreateCylinder("pole", { height: 12, subdivisions: 6 }, scene));
            mesh.position.y = 6;
            mesh.material = own.material = Object.assign(new B.StandardMaterial("red", scene), { diffuseColor: B.Color3.Red() });
            const layer = terrain.addScatter({ mesh, density: 0.0003, sway: 3 });
            const [{ position }] = await layer.getObjectsAsync({ x: 0, z: 0 }, 60);
            own.position.set(position.x - 14, 6, position.z);
            terrain.shadows.addShadowCaster(own);
            sun.direction.set(0, -1, -1);
            look([position.x, 32, position.z - 55], [position.x, 0, position.z - 2]);
            scene.animationsEnabled = false;
            terrain.weather.wind.set(0, 0, 0);
            const calm = await settle(terrain);
            terrain.weather.wind.set(15, 0, 0);
            const windy = snap();
            const again = snap();
            layer.sway = 0;
            const stiff = await settle(terrain);
            const meanX = (picture, test) => {
                let sum = 0;
                const count = picture.count((x, y) => x > 65 && x < 110 && test(picture.at(x, y)) && (sum += x));
                return sum / count;
            };
            const shift = (test) => meanX(windy, test) - meanX(calm, test);
            return {
                pole: shift(([red, , blue]) => red > 2 * blue + 4),
                shadow: shift(([red, green]) => red - green < 4 && green < 0.75 * calm.at(159, 89)[1]),
                own: windy.compare(calm, 0, (x) => x < 65).worst,
                again: again.compare(windy).worst,
                stiff: stiff.compare(calm).over,
            };
        });
        expect(result.pole).toBeGreaterThan(1);
        expect(Math.abs(result.shadow / result.pole - 1)).toBeLessThan(0.5);
        expect(result).toMatchObject({ own: 0, again: 0, stiff: 0 });
    });

    testOnce("a far crown does not float, though its trunk is thinner than a pixel", async () => {
        const { crowns, standing } = await run(async () => {
            const { terrain, scene, camera, look, settle, project } = await field();
            const mesh = lollipop(scene);
            mesh.getChildren()[0].scaling.set(0.2, 1, 0.2);
            mesh.getChildren()[1].position.set(0, 6, 0);
            const layer = terrain.addScatter({ mesh, density: 0.0005, range: 9000, impostor: 10, castShadows: false });
            camera.fov = 0.05;
            look([0, 20, -1500], [0, 4, 0]);
            const picture = await settle(terrain);
            const isTree = (x, y) => !picture.isSky(x, y) && Math.abs(picture.at(x, y)[0] - picture.at(x, y)[2]) > 8;
            const showsAt = ({ position }, height) => {
                const [x, y] = project([position.x, height, position.z]).map(Math.floor);
                return [-1, 0, 1].some((shift) => isTree(x + shift, y));
            };
            const trees = (await layer.getObjectsAsync(B.Vector3.Zero(), 60)).filter((tree) => showsAt(tree, 6));
            return { crowns: trees.length, standing: trees.filter((tree) => showsAt(tree, 1.6)).length };
        });
        expect(crowns).toBeGreaterThan(2);
        expect(standing).toBe(crowns);
    });
});
