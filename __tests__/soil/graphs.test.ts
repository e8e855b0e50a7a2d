import { expect, test } from "@jest/globals";
import { readdirSync, readFileSync } from "node:fs";
import { onBothEngines } from "../support/browser.js";

const FILES = Object.fromEntries(
    readdirSync("nodeMaterials").map((name) => [name, readFileSync(`nodeMaterials/${name}`, "utf8")]),
);

onBothEngines("graphs", (session) => {
    const { run, testOnce } = session;

    test("each exported graph, parsed, draws what the one built in code does, and follows the scene's exposure", async () => {
        const results = await run(async (files) => {
            const { create, look, settle, scene, engine } = await stage({ width: 128, height: 72 });
            const soils = [{ name: "checks", albedo: checks() }];
            const results = [];
            look([-50, 75, -50], [0, 50, 0]);
            for (const [lighting, file] of [
                ["lambert", "terrain.json"],
                ["pbr", "terrainPbr.json"],
            ]) {
                const terrain = await create(grid(129, 129, rough), {}, { soils, lighting, soilTextureSize: 64, nearRange: 60 });
                scene.imageProcessingConfiguration.exposure = 1.5;
                const built = await settle(terrain);
                scene.imageProcessingConfiguration.exposure = 0.5;
                const old = terrain.material;
                await terrain.setMaterialAsync(B.NodeMaterial.Parse(JSON.parse(files[file]), scene));
                scene.imageProcessingConfiguration.exposure = 1.5;
                results.push({
                    isNew: terrain.material !== old,
                    coverage: built.coverage,
                    ...built.compare(await settle(terrain)),
                });
                terrain.dispose();
            }
            const atlas = await T.SoilAtlas.CreateAsync([...plainSoils("red"), ...soils], scene, { soilTextureSize: 64 });
            const plane = B.MeshBuilder.CreateGround("plane", { width: 100, height: 100 }, scene);
            look([0, 30, -10], [0, 0, 0]);
            // Parsed first, while nothing but the package has registered its blocks.
            const parsed = B.NodeMaterial.Parse(JSON.parse(files["atlas.json"]), scene, "", engine.isWebGPU ? 1 : 0);
            parsed.getBlockByName("Atlas wrap").atlas = atlas;
            parsed.getBlockByName("Tile").value = 1;
            parsed.getBlockByName("Repeats").value = 100;
            plane.material = parsed;
            const picture = await settle();
            plane.material = await (await extras.mips()).createTileGraphAsync(atlas, 1, scene);
            return [...results, { isNew: true, coverage: picture.coverage, ...picture.compare(await settle()) }];
        }, FILES);
        for (const { isNew, coverage, worst } of results) expect([isNew, coverage > 0.3, worst]).toEqual([true, true, 0]);
    });

    test("an edit shows near and far from the next frame; a broken graph is refused, and the old one stays", async () => {
        const result = await run(async () => {
            const [{ MultiplyBlock }, { CustomBlock }] = await Promise.all([extras.multiply(), extras.custom()]);
            const { create, look, settle, snap, scene } = await stage({ width: 128, height: 72 });
            const terrain = await create(
                grid(257, 257, () => 0),
                { width: 1024 },
                { soils: imageSoils("white"), ...BARE, nearRange: 30 },
            );
            look([0, 5, -500], [0, 0, -470]);
            await settle(terrain);
            /** A copy of the terrain's graph, with a block put in before the output. */
            const edited = (block, input) => {
                const graph = terrain.material.clone("edited");
                const { rgb } = graph.getBlockByName("Fragment output");
                const color = rgb.connectedPoint;
                color.disconnectFrom(rgb);
                wiring.wire(block, { [input]: color }).outputs[0].connectTo(rgb);
                return graph;
            };
            const redden = () => wiring.wire(new MultiplyBlock("Redden"), { right: wiring.constant("Red", B.Color3.Red()) });
            const red = edited(redden(), "left");
            await terrain.setMaterialAsync(red);
            const before = snap();

            const custom = (code) =>
                Object.assign(new CustomBlock("Custom"), {
                    options: {
                        name: "Custom",
                        target: "Fragment",
                        functionName: "missingFunction",
                        inParameters: [{ name: "color", type: "Color3" }],
                        outParameters: [{ name: "result", type: "Color3" }],
                        code,
                    },
                });
            const miswired = terrain.material.clone("miswired");
            const { sampler } = miswired.getBlockByName("Soil blend");
            sampler.connectedPoint.disconnectFrom(sampler);
            miswired.getBlockByName("Atlas wrap").wrap.connectTo(sampler);
            const nearOnly = edited(redden(), "left");
            nearOnly.getBlockByName("Soil blend")._write = function (shader) {
                T.SoilBlendBlock.prototype._write.call(this, shader);
                shader.code("#ifdef ATLAS\nmissingNearby();\n#endif");
            };
            const refusals = [];
            const standard = new B.StandardMaterial("standard", scene);
            for (const graph of [
                edited(new MultiplyBlock("Loose"), "left"),
                edited(custom([]), "color"),
                miswired,
                nearOnly,
                standard,
            ])
                refusals.push(await refusalOf(terrain.setMaterialAsync(graph)));
            const pixels = groundOf(before);
            const after = await settle(terrain);
            const isKept = terrain.material === red;
            terrain.dispose();
            return {
                coverage: before.coverage,
                reds: spanOf(pixels, ([value]) => value),
                green: spanOf(pixels, ([, value]) => value)[1],
                refusals,
                isKept,
                change: after.compare(before).worst,
                survives: scene.materials.includes(red),
            };
        });
        session.problems = session.problems.filter(
            (text) =>
                !/missingFunction|missingNearby|Loose|must come from|Unable to compile effect|Error compiling effect|^BJS - \S+ (Uniforms|Attributes|Defines|Vertex code|Fragment code|Offending line)/.test(
                    text,
                ),
        );
        expect(result.coverage).toBeGreaterThan(0.6);
        expect([result.reds[0] > 100, result.green]).toEqual([true, 0]);
        const causes = [
            /built.*right.*Loose/s,
            /compile.*missingFunction/s,
            /built.*AtlasMipBlock/s,
            /compile.*missingNearby/s,
            /NodeMaterial/,
        ];
        expect(result.refusals).toEqual(causes.map((cause) => expect.stringMatching(cause)));
        expect(result).toMatchObject({ isKept: true, change: 0, survives: true });
    });

    testOnce("bad input names its cause, and leaves nothing in the scene", async () => {
        const result = await run(async () => {
            const { create, scene, engine, snap } = await stage({ width: 32, height: 32 });
            const good = imageSoils("red")[0];
            const cases = [
                { soils: [good, { name: "moss", albedo: "/absent.png" }] },
                { soils: [good, { ...good, name: "moss", normal: "data:image/jpeg;base64,AAAA" }] },
                { soils: [{ name: "moss", albedo: checks().slice(0, 102) }] },
                { soils: [good], rules: [{ soil: "lava" }] },
                { soils: [good], splat: { maps: checks(), soils: ["lava"] } },
                { soils: Array.from({ length: 33 }, (_, id) => ({ ...good, name: `${id}` })) },
                { soils: [good], tileMap: image(2, 2, () => [0, 0, 0, 7]) },
                { soils: [good], splat: { maps: "/absent.png" } },
                { soils: ["a", "b"].map((name) => ({ ...good, name })), soilTextureSize: 2048 },
            ];
            engine.getCaps().maxTextureSize = 4096;
            const messages = [];
            for (const options of cases)
                messages.push(
                    await refusalOf(
                        create(
                            grid(9, 9, () => 0),
                            {},
                            { ...BARE, ...options },
                        ),
                    ),
                );
            await pause();
            const lists = [scene.meshes, scene.transformNodes, scene.materials, scene.textures];
            return { messages, left: lists.flat().map(({ name }) => name), coverage: snap().coverage };
        });
        session.problems = session.problems.filter((text) => !/status of 404/.test(text));
        const causes = [
            /albedo of soil "moss".*absent\.png.*404/,
            /decode the normal of soil "moss"/,
            /albedo of soil "moss"/,
            /Rule 0.*unknown soil "lava"/,
            /splat\.soils.*unknown soil "lava"/,
            /too many soils: 33.*32/,
            /tile map.*alpha of 7/,
            /splat map.*absent\.png.*404/,
            /do not fit.*soilTextureSize/,
        ];
        expect(result).toEqual({ messages: causes.map((cause) => expect.stringMatching(cause)), left: [], coverage: 0 });
    });
});
