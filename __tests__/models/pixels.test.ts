import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

onBothEngines("generated models", (session) => {
    const { run, testOnce } = session;

    testOnce("a tree's two levels cover as much, and are as bright, at the distance where they swap", async () => {
        const ratios = await run(async () => {
            // A tree is about this tall on a small screen at that distance.
            const { scene, camera, look, settle } = await stage({ width: 192, height: 192 });
            const ratios = [];
            for (const species of ["oak", "birch", "spruce", "pine"]) {
                const { mesh, lods } = await T.CreateTreeAsync({ species, seed: 4 }, scene);
                const height = mesh.getBoundingInfo().maximum.y;
                camera.fov = (1.2 * height) / lods[0].distance;
                look([0, 10, -lods[0].distance], [0, height / 2, 0]);
                const measures = [];
                for (const shown of [mesh, lods[0].mesh]) {
                    shown.setEnabled(true);
                    const picture = await settle();
                    let green = 0;
                    const area = picture.count((x, y) => !picture.isSky(x, y));
                    picture.count((x, y) => (green += picture.at(x, y)[1]));
                    measures.push({ area, light: green / area });
                    shown.setEnabled(false);
                }
                ratios.push(measures[1].area / measures[0].area, measures[1].light / measures[0].light);
            }
            return ratios;
        });
        expect(ratios.filter((ratio) => !(Math.abs(ratio - 1) < 0.12))).toEqual([]);
    });

    test("models share their textures until the last goes, leaves pass light, and a lost context changes nothing", async () => {
        const result = await run(async () => {
            const { scene, engine, sun, sky, look, settle } = await stage({ width: 96, height: 72 });
            const countTextures = () => engine.getLoadedTexturesCache().filter(({ width }) => width >= 512).length;
            const [first, second] = await Promise.all([1, 2].map((seed) => T.CreateTreeAsync({ species: "bush", seed }, scene)));
            const textures = [countTextures()];
            first.mesh.dispose(false, true);
            textures.push(countTextures());

            // The sun now shines up from behind the bush, so the top is lit only through its leaves.
            look([0, 4, -3], [0, 1, 0]);
            const lit = await settle();
            sky.intensity = 0;
            sun.direction = new B.Vector3(0, 1, -0.8);
            const backlit = await settle();
            const glowing =
                backlit.count((x, y) => !backlit.isSky(x, y) && backlit.at(x, y)[1] > 20) / (96 * 72 * backlit.coverage);

            await loseContext(engine);
            const restored = (await settle()).compare(backlit).over;
            second.mesh.dispose(false, true);
            textures.push(countTextures(), scene.textures.length);
            const leaves = lit.count((x, y) => lit.at(x, y)[1] > 1.5 * lit.at(x, y)[2] + 10) / (96 * 72 * lit.coverage);
            return { textures, coverage: lit.coverage, leaves, glowing, restored };
        });
        session.problems = session.problems.filter(
            (text) => !/context (lost|successfully restored)|CONTEXT_LOST_WEBGL/i.test(text),
        );
        expect(result.textures).toEqual([2, 2, 0, 0]);
        expect(result.coverage).toBeGreaterThan(0.1);
        expect(result.leaves).toBeGreaterThan(0.8);
        expect(result.glowing).toBeGreaterThan(0.7);
        expect(result.restored).toBeLessThan(0.002);
    });

    test("in a scene lit for PBR, a rock and its impostors are as bright as a PBR material, in sun and shade", async () => {
        const seen = await run(async () => {
            const { scene, sun, sky, look, settle, snap, create } = await stage({ width: 48, height: 36 });
            const [{ RawCubeTexture }, { SphericalPolynomial }] = await Promise.all([extras.cube(), extras.harmonics()]);
            scene.environmentTexture = new RawCubeTexture(scene, Array(6).fill(new Uint8Array(256)), 8);
            scene.environmentTexture.sphericalPolynomial = new SphericalPolynomial();
            scene.environmentTexture.sphericalPolynomial.addAmbient(new B.Color3(0.3, 0.3, 0.3));
            sky.dispose();
            const { mesh } = await T.CreateRockAsync({}, scene);
            look([1, 1.5, -1.5], [0, 0.2, 0]);
            const measure = () =>
                [0, 3].map((intensity) => {
                    sun.intensity = intensity;
                    const picture = snap();
                    let sum = 0;
                    const area = picture.count((x, y) => !picture.isSky(x, y));
                    picture.count((x, y) => (sum += picture.at(x, y)[1]));
                    return sum / area;
                });
            await settle();
            const ours = measure();
            const { material } = mesh;
            const settings = { albedoTexture: material.diffuseTexture, metallic: 0, roughness: 1, metallicF0Factor: 0 };
            mesh.material = Object.assign(new PBRMaterial("pbr", scene), settings);
            await settle();
            const pbr = measure();
            mesh.material = material;
            const terrain = await create(
                grid(9, 9, () => 0),
                { width: 64 },
                PLAIN,
            );
            terrain.addScatter({ mesh, density: 0.01, impostor: 20 });
            await settle(terrain);
            const impostors = scene.materials.find(({ name }) => name === "rock 0 impostor");
            return { ours, pbr, areImpostorsLit: impostors.pluginManager.getPlugin("TerrainEnvironmentLight") !== null };
        });
        for (const index of [0, 1]) expect(Math.abs(seen.ours[index] / seen.pbr[index] - 1)).toBeLessThan(0.15);
        expect(seen.areImpostorsLit).toBe(true);
    });

    testOnce("a rock and its relief are lit alike in left- and right-handed scenes", async () => {
        const result = await run(async () => {
            const pictures = [];
            for (const rightHanded of [false, true]) {
                const { scene, look, settle } = await stage({ width: 128, height: 96, rightHanded });
                await T.CreateRockAsync({ seed: 1 }, scene);
                look([1.5, 1.5, -1.5], [0, 0.2, 0]);
                pictures.push(await settle());
            }
            const mirrored = { at: (x, y) => pictures[1].at(127 - x, y) };
            return { coverage: pictures[0].coverage, ...pictures[0].compare(mirrored, 6) };
        });
        expect(result.coverage).toBeGreaterThan(0.2);
        expect(result.over).toBeLessThan(0.02);
    });
});
