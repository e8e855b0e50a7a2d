// Past the device's limit on textures. The software renderer's WebGL2 allows 32, so there the tests lower what the engine is told.
import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

/** In the page. Ground with every texture that it can have, a hut on it, and `addLamp()`, which adds a spot light with a shadow. */
async function crowdedStage({ units = 16, kind = "heightmap", lampsFirst = 0, mipMethod = "computed" } = {}) {
    const [{ RawCubeTexture }, { SphericalPolynomial }, { SpotLight }, { Texture }] = await Promise.all([
        extras.cube(),
        extras.harmonics(),
        extras.spot(),
        extras.texture(),
    ]);
    const set = await stage({ width: 48, height: 32 });
    const { scene, engine, sun, sky } = set;
    if (!engine.isWebGPU && units) engine.getCaps().maxTexturesImageUnits = units;
    sky.dispose();
    scene.environmentTexture = new RawCubeTexture(scene, Array(6).fill(new Uint8Array(256)), 8, undefined, undefined, true);
    scene.environmentTexture.sphericalPolynomial = new SphericalPolynomial();
    set.look([0, 24, -6], [0, 0, 0]);
    const hut = B.MeshBuilder.CreateBox("hut", { size: 3 }, scene);
    hut.position.y = 4;
    hut.material = Object.assign(new B.StandardMaterial("hut", scene), { disableLighting: true });

    const lamps = [];
    const addLamp = ({ projects = false, isSoft = false } = {}) => {
        const turn = 2.4 * lamps.length;
        const place = new B.Vector3(10 * Math.cos(turn), 14, 10 * Math.sin(turn));
        const lamp = new SpotLight(`lamp ${"abcdefghijkl"[lamps.length]}`, place, place.negate().normalize(), 1.6, 1, scene);
        Object.assign(lamp, { intensity: 60, shadowMinZ: 1, shadowMaxZ: 60 });
        const generator = new ShadowGenerator(32, lamp).addShadowCaster(hut);
        generator.useContactHardeningShadow = isSoft;
        if (projects) lamp.projectionTexture = new Texture(checks(), scene);
        lamps.push(lamp);
    };
    for (let count = 0; count < lampsFirst; count++) addLamp({ projects: true, isSoft: true });

    const floor = Object.assign(B.MeshBuilder.CreateGround("floor", { width: 64, height: 64, subdivisions: 4 }, scene), {
        isVisible: false,
    });
    const source =
        kind === "mesh"
            ? new T.MeshSource([floor])
            : new T.HeightmapSource(
                  grid(33, 33, () => 0),
                  { width: 64 },
              );
    // These settings leave every texture in the shader, and make it as short as it can be. Compiling takes most of the time.
    const quick = { mipMethod, cliffProjection: false, soilTextureSize: 32, anisotropy: 1, pixelError: 16, texelPixels: 16 };
    const options = { source, sun, shadows: { mapSize: 32, numCascades: 2 }, lighting: "pbr", ...quick };
    const terrain = await T.TerrainSystem.CreateAsync("terrain", options, scene);
    const notices = [];
    terrain.onErrorObservable.add(({ message }) => notices.push(message));
    terrain.material.maxSimultaneousLights = 8;
    terrain.shadows.addStaticCaster(hut);
    /** The old shader is drawn with until a smaller one is ready, so this waits for a frame in which no mesh asks for another. */
    const settle = async () => {
        for (;;) {
            await set.settle(terrain);
            let isAsking = false;
            const observers = scene.materials.map((material) => material.onEffectCreatedObservable.add(() => (isAsking = true)));
            const picture = set.snap();
            for (const observer of observers) observer.remove();
            await pause();
            if (!isAsking) return picture;
        }
    };
    return { ...set, terrain, notices, lamps, addLamp, settle, Texture };
}

onBothEngines("past the limit on textures", (session, backend) => {
    const run = async (body, argument?) => {
        await session.page.addScriptTag({ content: crowdedStage.toString() });
        return session.run(body, argument);
    };
    const SLOW = 300_000;

    test(
        "each further light still lights the ground, what was dropped is said once, and it comes back with the room",
        async () => {
            const result = await run(async () => {
                const { terrain, notices, lamps, addLamp, settle } = await crowdedStage();
                addLamp({ projects: true });
                const pictures = [await settle()];
                while (notices.length === 0 && lamps.length < 7) {
                    addLamp({ projects: true });
                    pictures.push(await settle());
                }
                const [fitting, crowded] = pictures.slice(-2);
                const first = [...notices];
                lamps.at(-1).setEnabled(false);
                const back = await settle();
                const hasMap = terrain
                    .getChildMeshes()
                    .some((mesh) => mesh.subMeshes?.[0] && isDrawnWith(mesh, "TERRAIN_MESH_MAP"));
                lamps.at(-1).setEnabled(true);
                const again = await settle();
                return {
                    first,
                    notices,
                    hasMap,
                    coverage: crowded.coverage,
                    gain: meanOf(groundOf(crowded))[1] - meanOf(groundOf(fitting))[1],
                    changes: [back.compare(fitting).worst, again.compare(crowded).worst],
                };

                function isDrawnWith(mesh, define) {
                    const { effect } = mesh.subMeshes[0]._getDrawWrapper(mesh.getScene().activeCamera.renderPassId) ?? {};
                    return ["ATLAS", define].every((name) => effect?.defines.includes(`#define ${name}\n`));
                }
            });
            expect(result.first).toEqual([
                expect.stringMatching(
                    /needs 1[78] textures where this device allows 16, so it is drawn without the distant.*To make/,
                ),
            ]);
            expect(result).toMatchObject({ notices: result.first, hasMap: true, coverage: 1, changes: [0, 0] });
            expect(result.gain).toBeGreaterThan(0.5);
        },
        SLOW,
    );

    test.each(session.variants(["mesh"], ["heightmap"]))(
        "a %s is drawn under seven lamps with shadows and textures, and the first keeps its shadow longest",
        async (kind) => {
            const { coverage, gain, notices } = await run(async (kind) => {
                const { notices, addLamp, settle } = await crowdedStage({ kind });
                const before = await settle();
                for (let count = 0; count < 7; count++) addLamp({ projects: true });
                const after = await settle();
                return { coverage: after.coverage, gain: meanOf(groundOf(after))[1] - meanOf(groundOf(before))[1], notices };
            }, kind);
            expect(coverage).toBe(1);
            expect(gain).toBeGreaterThan(5);
            expect(notices.join()).toContain('the shadow of the light "lamp g"');
            expect(notices.join()).not.toMatch(/texture of the light "lamp a"|cascades|soils/);
        },
        SLOW,
    );

    session.testOnce(
        "a terrain that is made among too many lights loads, and tells an observer that is added afterwards",
        async () => {
            const { coverage, notices } = await run(async () => {
                const { notices, settle } = await crowdedStage({ lampsFirst: 3, units: 12 });
                return { coverage: (await settle()).coverage, notices };
            });
            expect(coverage).toBe(1);
            expect(notices.join()).toContain('the shadow of the light "lamp c"');
        },
        SLOW,
    );

    test(
        "textures that a user adds to the graph take the room of lesser inputs, and a graph that cannot fit is refused",
        async () => {
            const result = await run(async () => {
                const [{ MultiplyBlock }, { TextureBlock }] = await Promise.all([extras.multiply(), extras.textureBlock()]);
                const { terrain, scene, notices, settle, Texture } = await crowdedStage();
                const tinted = async (count) => {
                    const graph = B.NodeMaterial.Parse(terrain.material.serialize(), scene, "", terrain.material.shaderLanguage);
                    while (graph.buildIsInProgress) await pause();
                    const { rgb } = graph.getBlockByName("Fragment output");
                    let color = rgb.connectedPoint;
                    color.disconnectFrom(rgb);
                    for (let index = 0; index < count; index++) {
                        const block = wiring.wire(new TextureBlock("Tint"), { uv: graph.getBlockByName("Screen depth").xy });
                        block.texture = new Texture(
                            image(1, 1, () => [255, 255, 0]),
                            scene,
                        );
                        color = wiring.wire(new MultiplyBlock("Tinted"), { left: color, right: block.rgb }).output;
                    }
                    color.connectTo(rgb);
                    return graph;
                };
                await terrain.setMaterialAsync(await tinted(10));
                const ten = await settle();
                const dropped = notices.splice(0);
                const refusal = await refusalOf(terrain.setMaterialAsync(await tinted(7)));
                const change = (await settle()).compare(ten).worst;
                return { coverage: ten.coverage, color: meanOf(groundOf(ten)), dropped, refusal, change };
            });
            expect(result).toMatchObject({ coverage: 1, change: 0 });
            expect(result.color[1]).toBeGreaterThan(20);
            expect(result.color[2]).toBe(0);
            expect(result.dropped.join()).toContain("the soils' textures");
            expect(result.refusal).toMatch(/needs \d+ textures where this device allows 16\. Give it fewer textures/);
        },
        SLOW,
    );

    test.each(session.variants(["PBRMaterial"], ["StandardMaterial"]))(
        "a host's %s gives up the terrain's shadow maps and keeps its own textures",
        async (className) => {
            const result = await run(async (className) => {
                const { terrain, scene, notices, addLamp, lamps, settle, Texture, project } = await crowdedStage();
                const material =
                    className === "PBRMaterial" ? new PBRMaterial("deck", scene) : new B.StandardMaterial("deck", scene);
                const plain = (color) =>
                    new Texture(
                        image(1, 1, () => color),
                        scene,
                    );
                Object.assign(material, { maxSimultaneousLights: 8, metallic: 0, roughness: 1, specularColor: B.Color3.Black() });
                material.albedoTexture = material.diffuseTexture = plain([255, 0, 0]);
                for (const slot of ["ambient", "emissive", "lightmap"]) material[`${slot}Texture`] = plain([60, 0, 0]);
                // They share their shaders.
                const decks = [material, material.clone("second deck")].map((material, index) => {
                    const deck = B.MeshBuilder.CreateGround("deck", { width: 6, height: 6 }, scene);
                    deck.position.set(16 * index - 8, 1, 0);
                    return Object.assign(deck, { material, receiveShadows: true });
                });
                const ofDecks = () => notices.filter((notice) => notice.includes('deck"'));
                const addDeckLamp = () => {
                    addLamp({ projects: true });
                    lamps.at(-1).includedOnlyMeshes = decks;
                    lamps.at(-1).intensity = className === "PBRMaterial" ? 60 : 0.2;
                };
                // These fit, so they are not drawn one by one.
                for (let count = 0; count < (className === "PBRMaterial" ? 3 : 4); count++) addDeckLamp();
                let picture;
                while (ofDecks().length === 0 && lamps.length < 7) {
                    addDeckLamp();
                    picture = await settle();
                }
                const colors = decks.map(({ position }) => picture.at(...project(position.asArray())));
                const definesOf = () => decks[0].subMeshes[0]._getDrawWrapper(scene.activeCamera.renderPassId).effect.defines;
                const crowded = definesOf();
                lamps.at(-1).dispose();
                await settle();
                const roomy = definesOf();
                terrain.dispose();
                await pause();
                const observers = material.onEffectCreatedObservable.observers.length;
                return { colors, coverage: picture.coverage, notices: ofDecks(), crowded, roomy, last: lamps.length, observers };
            }, className);
            expect(result).toMatchObject({ coverage: 1, observers: 0 });
            for (const [red, green] of result.colors) expect(red).toBeGreaterThan(green + 60);
            expect(result.notices).toEqual(
                Array(2).fill(expect.stringContaining("without the distant shadows of static casters")),
            );
            expect(result.crowded).toContain(`#define SHADOW${result.last}\n`);
            expect(result.crowded).not.toContain("TERRAIN_MESH_MAP");
            expect(result.roomy).toContain("TERRAIN_MESH_MAP");
        },
        SLOW,
    );

    test(
        "clustered lights, whose textures are needed for them to shine at all, outlast the lamps' shadows",
        async () => {
            const result = await run(async () => {
                const { ClusteredLightContainer } = await extras.clusteredLights();
                const { scene, notices, addLamp, settle } = await crowdedStage();
                const bulb = new B.PointLight("bulb", new B.Vector3(0, 12, 0), scene);
                Object.assign(bulb, { diffuse: B.Color3.Blue(), intensity: 600, range: 60 });
                new ClusteredLightContainer("bulbs", [bulb], scene);
                for (let count = 0; count < 6; count++) addLamp({ projects: true });
                const picture = await settle();
                return { coverage: picture.coverage, color: meanOf(groundOf(picture)), notices };
            });
            expect(result.coverage).toBe(1);
            expect(result.color[2]).toBeGreaterThan(result.color[0]);
            expect(result.notices.join()).toContain('the shadow of the light "lamp f"');
            expect(result.notices.join()).not.toContain("bulbs");
        },
        SLOW,
    );

    test(
        "the mip lookup, an IES profile and an area light all give way before the soils do",
        async () => {
            const result = await run(async () => {
                const [{ RectAreaLight }, { SpotLight }] = await Promise.all([extras.areaLight(), extras.spot()]);
                const { terrain, scene, engine, notices, settle, Texture } = await crowdedStage({ mipMethod: "lookup" });
                engine.getCaps().maxTexturesImageUnits = 8;
                const white = new Texture(
                    image(1, 1, () => COLORS.white),
                    scene,
                );
                // Babylon would download these tables.
                scene._ltcTextures = { LTC1: white, LTC2: white };
                new RectAreaLight("panel", new B.Vector3(0, 9, 0), 4, 4, scene);
                const lamp = new SpotLight("lamp", new B.Vector3(0, 14, 0), B.Vector3.Down(), 2.5, 1, scene);
                Object.assign(lamp, { diffuse: B.Color3.Blue(), intensity: 900, iesProfileTexture: white });
                const picture = await settle();
                const { renderPassId } = scene.activeCamera;
                const definesOf = (mesh) => mesh.subMeshes?.[0]?._getDrawWrapper(renderPassId)?.effect?.defines ?? "";
                const near = terrain
                    .getChildMeshes()
                    .map(definesOf)
                    .find((text) => text.includes("#define ATLAS\n"));
                return { coverage: picture.coverage, color: meanOf(groundOf(picture)), notices: notices.join(), near };
            });
            expect(result.coverage).toBe(1);
            expect(result.color[2]).toBeGreaterThan(result.color[0]);
            for (const label of ['mipMethod "lookup"', 'the texture of the light "lamp"', 'and the light "panel"'])
                expect(result.notices).toContain(label);
            expect(result.notices).not.toContain("soils");
            expect(result.near).toContain("ATLAS_MIP_COMPUTED");
            expect(result.near).not.toMatch(/ATLAS_MIP_LOOKUP|IESLIGHTTEXTURE|AREALIGHT\d/);
        },
        SLOW,
    );

    const onlyOn = (name) => (backend === name ? test : () => {});

    onlyOn("webgpu")(
        "a device with room for more textures still has its limit on samplers",
        async () => {
            const { coverage, notices } = await run(async () => {
                const { engine, notices, addLamp, settle } = await crowdedStage();
                // The software renderer has no more than 16 of either, so the test claims more textures, and fewer samplers.
                engine.getCaps().maxTexturesImageUnits = 48;
                Object.defineProperty(engine, "currentLimits", { value: { maxSamplersPerShaderStage: 13 } });
                for (let count = 0; count < 7; count++) addLamp({ projects: true });
                return { coverage: (await settle()).coverage, notices };
            });
            expect(coverage).toBe(1);
            expect(notices.join()).toMatch(/needs \d+ samplers where this device allows 13/);
        },
        SLOW,
    );

    onlyOn("webgl2")(
        "where the driver itself refuses to link, the ground is drawn all the same",
        async () => {
            const { coverage, gain, notices } = await run(async () => {
                const { notices, addLamp, settle } = await crowdedStage({ units: 0 });
                const before = await settle();
                for (let count = 0; count < 7; count++) addLamp({ projects: true, isSoft: true });
                const after = await settle();
                return { coverage: after.coverage, gain: meanOf(groundOf(after))[1] - meanOf(groundOf(before))[1], notices };
            });
            expect(coverage).toBe(1);
            expect(gain).toBeGreaterThan(5);
            expect(notices.join()).toContain("where this device allows 32");
            // Babylon logs the shader that it could not link.
            expect(session.problems.splice(0).join()).toMatch(/MAX_TEXTURE_IMAGE_UNITS/);
        },
        SLOW,
    );
});
