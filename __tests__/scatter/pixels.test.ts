import { beforeEach, expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

/** Runs in the page. */
function defineHelpers() {
    /** A red post under a mirrored root, as Babylon imports glTF. */
    globalThis.post = (scene) => {
        const root = new B.Mesh("__root__", scene);
        root.scaling.z = -1;
        const mesh = B.MeshBuilder.CreateBox("post", { width: 2, depth: 1, height: 5 }, scene);
        mesh.material = Object.assign(new B.StandardMaterial("red", scene), { diffuseColor: B.Color3.Red() });
        Object.assign(mesh, { parent: root }).position.set(0, 2.5, 0.3);
        return root;
    };
    globalThis.redPixels = (picture) => picture.count((x, y) => picture.at(x, y)[0] > 3 * (picture.at(x, y)[2] + 1));
    globalThis.field = async (stageOptions = {}, height: (u, v) => number = () => 0) => {
        const host = await stage(stageOptions);
        const terrain = await host.create(grid(129, 129, height), {}, { ...PLAIN, sun: host.sun });
        return { ...host, terrain };
    };
}

onBothEngines("scatter", (session) => {
    const { run, testOnce } = session;
    beforeEach(() => run(defineHelpers));

    test.each(session.variants([true], [false]))(
        "objects stand, cast and receive as ordinary meshes do (right-handed: %s)",
        async (rightHanded) => {
            const result = await run(async (rightHanded) => {
                const { terrain, scene, look, settle } = await field({ rightHanded }, (u, v) => 3 * Math.sin(u / 9) + 0.1 * v);
                terrain.position.set(40, -6, 10);
                terrain.rotation.y = 0.7;
                terrain.scaling.setAll(0.8);
                look([40, 14, -25], [40, 0, 10]);
                const mesh = post(scene);
                const layer = terrain.addScatter({ mesh, density: 0.012, scale: [0.7, 1.5], tilt: 0.5, range: 900 });
                const ours = await settle(terrain);
                layer.castShadows = false;
                const shadowless = await settle(terrain);
                const objects = await layer.getObjectsAsync(terrain.position, 100);
                layer.dispose();
                mesh.setEnabled(false);
                for (const { position, rotation, scaling } of objects) {
                    const holder = Object.assign(new B.Mesh("holder", scene), {
                        position,
                        rotationQuaternion: rotation,
                        scaling,
                    });
                    const copy = mesh.clone("copy", holder);
                    copy.setEnabled(true);
                    copy.getChildMeshes()[0].receiveShadows = true;
                    terrain.shadows.addShadowCaster(copy);
                }
                const plain = await settle(terrain);
                return { red: redPixels(ours), ours: ours.compare(plain), shadowless: shadowless.compare(plain) };
            }, rightHanded);
            expect(result.red).toBeGreaterThan(2000);
            expect(result.shadowless.over).toBeGreaterThan(0.05);
            expect(result.ours.over).toBeLessThan(0.003);
        },
    );

    testOnce("objects and their shadows shrink away together", async () => {
        const result = await run(async () => {
            const { terrain, scene, camera, look, settle, snap } = await field();
            const layer = terrain.addScatter({ mesh: post(scene), density: 0.001, range: 40, thinFrom: 40 });
            const [{ position }] = await layer.getObjectsAsync({ x: 0, z: 0 }, 60);
            camera.fov = 0.3;
            const rise = (height) => look([position.x, height, position.z - 0.1], position.asArray());
            rise(28);
            await settle(terrain);
            return [28, 32, 34, 36, 38, 41].map((height) => {
                rise(height);
                const picture = snap();
                const lit = picture.at(255, 143)[1];
                const shadow = picture.count((x, y) => picture.at(x, y)[1] > 20 && picture.at(x, y)[1] < 0.75 * lit);
                return [redPixels(picture), shadow].map((pixels) => pixels * height ** 2);
            });
        });
        for (const part of [0, 1]) {
            const shares = result.map((areas) => areas[part] / result[0][part]);
            for (let step = 1; step < 5; step++) expect(shares[step]).toBeLessThan(shares[step - 1]);
            expect(shares[2]).toBeGreaterThan(0.2);
            expect(shares[4]).toBeLessThan(0.05);
            expect(shares[5]).toBe(0);
        }
    });

    testOnce("leaves are cut out of the picture and of the shadow, and take their tint", async () => {
        const result = await run(async () => {
            const { terrain, scene, look, settle } = await field();
            const half = image(16, 16, (x) => [255, 255, 255, x < 8 ? 255 : 0]);
            const mesh = B.MeshBuilder.CreateGround("leaf", { width: 3, height: 3 }, scene);
            mesh.position.y = 4;
            mesh.material = new B.StandardMaterial("leaf", scene);
            const texture = (mesh.material.diffuseTexture = new (await extras.texture()).Texture(half, scene));
            look([0, 45, -1], [0, 0, 0]);
            terrain.addScatter({ mesh, density: 0.005, tint: [B.Color3.Red(), B.Color3.Red()] });
            const measure = async () => {
                const picture = await settle(terrain);
                return [redPixels(picture), picture.count((x, y) => picture.at(x, y)[1] > 20 && picture.at(x, y)[1] < 90)];
            };
            const whole = await measure();
            texture.hasAlpha = true;
            scene.resetDrawCache();
            return { whole, cut: await measure() };
        });
        for (const part of [0, 1]) {
            expect(result.whole[part]).toBeGreaterThan(500);
            expect(Math.abs(result.cut[part] / result.whole[part] - 0.5)).toBeLessThan(0.15);
        }
    });

    testOnce("a render target draws the objects of its own view, which the camera does not see", async () => {
        const result = await run(async () => {
            const { terrain, scene, look, settle } = await field();
            const RenderTargetTexture = terrain.shadows.getShadowMap().constructor;
            const activeCamera = new B.FreeCamera("rear", new B.Vector3(0, 7, 0), scene);
            const target = Object.assign(new RenderTargetTexture("rear", 64, scene), { activeCamera, renderList: [] });
            scene.customRenderTargets.push(target);
            look([0, 7, 0], [0, 30, -10]);
            terrain.addScatter({ mesh: post(scene), density: 0.02, range: 60 });
            terrain.addToRenderTargets(target);
            const picture = await settle(terrain);
            const bytes = await target.readPixels();
            const red = bytes.filter((value, at) => at % 4 === 0 && value > 3 * (bytes[at + 2] + 1));
            return { camera: redPixels(picture), target: red.length };
        });
        expect(result.camera).toBe(0);
        expect(result.target).toBeGreaterThan(200);
    });

    test("the picture is the same 5,000 km out, and after a lost context; dispose frees the sun", async () => {
        const result = await run(async () => {
            const { terrain, scene, engine, sun, look, settle } = await field({
                engineOptions: { useLargeWorldRendering: true },
            });
            terrain.addScatter({ mesh: post(scene), density: 0.02, range: 90 });
            const shoot = (x, z) => (terrain.position.set(x, 0, z), look([x, 9, z - 40], [x, 0, z]), settle(terrain));
            const home = await shoot(0, 0);
            const far = await shoot(5e6, -4e6);
            await loseContext(engine);
            const again = (await settle(terrain)).compare(far);
            terrain.dispose();
            return { red: redPixels(home), far: far.compare(home), again, hasGenerator: sun.getShadowGenerator() !== null };
        });
        session.problems = session.problems.filter(
            (text) => !/context (lost|successfully restored)|CONTEXT_LOST_WEBGL/i.test(text),
        );
        expect(result.red).toBeGreaterThan(2000);
        // Shadow texels lie elsewhere on the moved ground.
        expect(result.far.over).toBeLessThan(0.03);
        expect(result.again.over).toBeLessThan(0.005);
        expect(result.hasGenerator).toBe(false);
    });
});
