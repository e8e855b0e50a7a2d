import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

onBothEngines("lighting and scene features", ({ run, testOnce }) => {
    test.each(["lambert", "pbr"])("%s: each feature, added later, draws as on Babylon's own material", async (lighting) => {
        const steps = await run(async (lighting) => {
            const [{ SpotLight }, { PBRMaterial }, { RawCubeTexture }, { SphericalPolynomial }] = await Promise.all(
                ["spot", "pbr", "cube", "harmonics"].map((name) => extras[name]()),
            );
            const { create, look, settle, scene } = await stage({ width: 128, height: 72 });
            const map = grid(33, 33, (u, v) => 0.2 * u + 0.1 * v);
            const albedo = new B.Color3(0.6, 0.5, 0.4);
            const terrain = await create(
                map,
                { width: 64 },
                { soils: [{ name: "clay", albedo, roughness: 0.5 }], lighting, ...BARE },
            );
            const mesh = exactMesh(map, 64, scene);
            mesh.createNormals(false);
            mesh.material =
                lighting === "pbr"
                    ? Object.assign(new PBRMaterial("stock", scene), {
                          albedoColor: albedo.toLinearSpace(),
                          metallic: 0,
                          roughness: 0.5,
                      })
                    : Object.assign(new B.StandardMaterial("stock", scene), {
                          diffuseColor: albedo,
                          specularColor: B.Color3.Black(),
                      });
            look([-20, 40, -45], [0, 0, -5]);
            const power = lighting === "pbr" ? 100 : 1;
            const environment = () => {
                const face = new Uint8Array(4 * 64).map((_, at) => [20, 60, 160, 255][at & 3]);
                const cube = new RawCubeTexture(scene, Array(6).fill(face), 8, undefined, undefined, true);
                cube.sphericalPolynomial = new SphericalPolynomial();
                cube.sphericalPolynomial.addAmbient(new B.Color3(0.02, 0.1, 0.4));
                scene.environmentTexture = cube;
            };
            const features = {
                start() {},
                ...(lighting === "pbr" && { environment }),
                lamps() {
                    const spot = new SpotLight("spot", new B.Vector3(15, 25, -10), B.Vector3.Down(), 1, 2, scene);
                    Object.assign(spot, { diffuse: new B.Color3(0, 0.4, 0.2), intensity: lighting === "pbr" ? 400 : 1.5 });
                    Object.assign(new B.PointLight("torch", new B.Vector3(-15, 12, 0), scene), {
                        range: 30,
                        diffuse: new B.Color3(0.5, 0.1, 0),
                        intensity: power,
                    });
                },
                fog: () => Object.assign(scene, { fogMode: 3, fogStart: 30, fogEnd: 150, fogColor: new B.Color3(0.1, 0.3, 0.9) }),
                imageProcessing: () =>
                    Object.assign(scene.imageProcessingConfiguration, { exposure: 1.6, contrast: 1.3, toneMappingEnabled: true }),
                clipPlane: () => (scene.clipPlane = new B.Plane(1, 0, 0, -10)),
                // A box half sunk in the ground shows the right half only if both write the same kind of depth.
                logarithmicDepth() {
                    const box = B.MeshBuilder.CreateBox("box", { size: 16 }, scene);
                    box.material = Object.assign(new B.StandardMaterial("box", scene), { useLogarithmicDepth: true });
                    terrain.material.useLogarithmicDepth = mesh.material.useLogarithmicDepth = true;
                },
            };
            const steps = {};
            let previous = await settle();
            for (const [name, apply] of Object.entries(features)) {
                apply();
                const [ours, stock] = [await show(true), await show(false)];
                steps[name] = {
                    changed: name === "start" ? stock.coverage : stock.compare(previous, 8).over,
                    ...ours.compare(stock, 5),
                };
                previous = stock;
            }
            return steps;

            function show(isOurs) {
                terrain.setEnabled(isOurs);
                mesh.setEnabled(!isOurs);
                return isOurs ? settle(terrain) : settle();
            }
        }, lighting);
        expect(Object.entries<any>(steps).filter(([, { changed, over }]) => changed < 0.02 || over > 0.005)).toEqual([]);
    });

    testOnce(
        "SSAO2 darkens the ground as it does a standard mesh; motion blur leaves it sharp, and the prepass goes with it",
        async () => {
            const result = await run(async () => {
                const { SSAO2RenderingPipeline } = await extras.ssao();
                const { MotionBlurPostProcess } = await extras.motionBlur();
                const { create, look, settle, scene, camera } = await stage({ width: 128, height: 72 });
                const map = grid(33, 33, () => 0);
                const terrain = await create(map, {}, { soils: plainSoils("white"), ...BARE });
                B.MeshBuilder.CreateBox("box", { size: 4 }, scene).position.y = 2;
                camera.maxZ = 100;
                look([-6, 7, -8], [0, 0, 0]);
                const without = await settle(terrain);
                const blur = new MotionBlurPostProcess("blur", scene, 1, camera);
                await settle(terrain);
                const smeared = (await settle(terrain)).compare(without).over;
                blur.dispose(camera);
                await settle(terrain);
                const keepsPrePass = scene.prePassRenderer.enabled;
                Object.assign(new SSAO2RenderingPipeline("ssao", scene, 1, [camera]), { radius: 3, totalStrength: 2 });
                await settle(terrain);
                const ours = await settle(terrain);
                terrain.dispose();
                const mesh = exactMesh(map, 32, scene);
                mesh.createNormals(false);
                mesh.material = new B.StandardMaterial("white", scene);
                return { smeared, keepsPrePass, darkened: ours.compare(without, 12).over, ...ours.compare(await settle(), 6) };
            });
            expect(result).toMatchObject({ smeared: 0, keepsPrePass: false });
            expect(result.darkened).toBeGreaterThan(0.02);
            expect(result.over).toBeLessThan(0.005);
        },
    );

    testOnce("WaterMaterial reflects and refracts the ground as it does a standard mesh, until it is taken out", async () => {
        const result = await run(async () => {
            const { WaterMaterial } = await extras.water();
            const { Texture } = await extras.texture();
            const { create, look, settle, scene } = await stage({ width: 128, height: 72 });
            // A hill that rises out of the water, with its top above the picture.
            const map = grid(129, 129, (u, v) => 60 * Math.exp(-((u - 64) ** 2 + (v - 30) ** 2) / 400) - 5);
            const terrain = await create(map, {}, { soils: plainSoils("green"), ...BARE, pixelError: 0.25, debugView: "albedo" });
            const water = Object.assign(new WaterMaterial("water", scene, { x: 128, y: 128 }), {
                bumpTexture: new Texture(
                    image(2, 2, () => [128, 128, 255]),
                    scene,
                ),
                waveHeight: 0,
                windForce: 0,
                bumpHeight: 0,
                colorBlendFactor: 0,
                colorBlendFactor2: 0,
            });
            B.MeshBuilder.CreateGround("lake", { width: 400, height: 400 }, scene).material = water;
            look([0, 8, -75], [0, -15, 0]);
            const targets = [water.reflectionTexture, water.refractionTexture];
            const without = await settle(terrain);
            terrain.addToRenderTargets(...targets);
            await settle(terrain);
            const ours = await settle(terrain);
            terrain.removeFromRenderTargets(...targets);
            const removed = await settle(terrain);
            terrain.addToRenderTargets(...targets);
            terrain.dispose();
            water.addToRenderList(exactMesh(map, 128, scene));
            await settle();
            return {
                added: ours.compare(without).over,
                removed: removed.compare(without).worst,
                hooks: targets.filter((target) => target.getCustomRenderList).length,
                ...ours.compare(await settle()),
            };
        });
        expect(result.added).toBeGreaterThan(0.2);
        expect(result.over).toBeLessThan(0.01);
        expect(result).toMatchObject({ removed: 0, hooks: 0 });
    });

    testOnce("under temporal anti-aliasing the picture is stable while the camera crosses a LOD boundary", async () => {
        const result = await run(async () => {
            const { TAARenderingPipeline } = await extras.taa();
            const { create, look, settle, snap, scene, camera } = await stage({ width: 128, height: 72 });
            const terrain = await create(grid(257, 257, rough), {}, { soils: plainSoils("white"), ...BARE, pixelError: 0.5 });
            const at = (distance) => look([0, 120, -distance], [0, 50, 0]);
            const trianglesAt = async (distance) => (at(distance), await settle(terrain), terrain.stats.triangles);
            // Going in from afar, the first place where the chunks change.
            const coarse = await trianglesAt(900);
            let distance = 900;
            while ((await trianglesAt(distance * 0.95)) === coarse) distance *= 0.95;
            await trianglesAt(900);
            Object.assign(new TAARenderingPipeline("taa", scene, [camera]), { disableOnCameraMove: false, factor: 0.1 });
            at(distance);
            await settle(terrain);
            for (let frame = 0; frame < 30; frame++) {
                snap();
                await pause();
            }
            const [changes, triangles] = [[], new Set()];
            for (let step = 0, previous = snap(); step <= 40; step++) {
                at(distance * (1 - step / 800));
                await terrain.whenSettledAsync();
                const picture = snap();
                changes.push(picture.compare(previous).mean);
                triangles.add(terrain.stats.triangles);
                previous = picture;
            }
            return { changes, levels: triangles.size };
        });
        const sorted = result.changes.toSorted((a, b) => a - b);
        expect(result.levels).toBeGreaterThan(1);
        expect(sorted.at(-1)).toBeLessThan(2 * sorted[20]);
    });
});
