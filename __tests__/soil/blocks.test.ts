import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

/** Steps of 255 between a mip method and the texture array, as docs/node-blocks.md states them. */
const TOLERANCE = { mean: 0.5, worst: 4 };
const METHODS = ["branch", "gradient", "computed", "lookup"];

onBothEngines("the atlas blocks on an ordinary mesh", ({ run }) => {
    test("each mip method matches a texture array, in a strip and in columns, and naive wrapping does not", async () => {
        const results = await run(async () => {
            const { scene, engine, camera, look, settle } = await stage();
            const { createMipRigAsync, differenceOf, MIP_VIEWS } = await extras.mips();
            camera.minZ = 0.1;
            const results = [];
            for (const maxTextureSize of [4096, 400]) {
                engine.getCaps().maxTextureSize = maxTextureSize;
                const { plane, atlas, materials } = await createMipRigAsync(scene);
                for (const [view, ends] of Object.entries(MIP_VIEWS)) {
                    look(...ends);
                    const pictures = {};
                    for (const [name, material] of Object.entries(materials)) {
                        plane.material = material;
                        pictures[name] = await settle();
                    }
                    const errors = Object.keys(pictures).map((name) => [
                        name,
                        differenceOf(pictures[name].data, pictures.array.data),
                    ]);
                    results.push({
                        view,
                        columns: atlas.layout.columns,
                        coverage: pictures.array.coverage,
                        ...Object.fromEntries(errors),
                    });
                }
                plane.dispose();
            }
            return results;
        });
        expect(results.map(({ columns }) => columns)).toEqual([1, 1, 1, 2, 2, 2]);
        for (const result of results) {
            expect(result.coverage).toBeGreaterThan(0.5);
            expect(
                METHODS.filter((method) => result[method].worst > TOLERANCE.worst || result[method].mean > TOLERANCE.mean),
            ).toEqual([]);
            expect(result.naive.worst).toBeGreaterThan(10 * TOLERANCE.worst);
        }
    });

    test("at a grazing angle, the branch method comes close to the hardware's anisotropic filter", async () => {
        const results = await run(async () => {
            const { scene, camera, look, settle } = await stage();
            const { createMipRigAsync, differenceOf } = await extras.mips();
            const { plane, atlas, materials } = await createMipRigAsync(scene);
            camera.minZ = 0.1;
            look([0.3, 1, 0.2], [3, 0, 6]);
            const draw = async (method) => ((plane.material = materials[method]), (await settle()).data);
            const results = [];
            for (const anisotropy of [4, 16]) {
                (atlas.settings as any).anisotropy = anisotropy;
                const hardware = await draw("gradient");
                results.push(
                    [await draw("branch"), await draw("computed")].map((picture) => differenceOf(picture, hardware).mean),
                );
            }
            return results;
        });
        for (const [branch, isotropic] of results) expect(branch).toBeLessThan(isotropic / 3);
    });

    test("no neighbour bleeds in at any level, with anisotropy on, in a strip and in columns", async () => {
        const results = await run(async (methods) => {
            const { scene, engine, camera, look, settle, snap } = await stage({ width: 128, height: 72 });
            const { createTileGraphAsync, MIP_VIEWS } = await extras.mips();
            camera.minZ = 0.01;
            const plane = B.MeshBuilder.CreateGround("plane", { width: 200, height: 200, subdivisions: 4 }, scene);
            const soils = Array.from({ length: 9 }, (_, tile) => ({
                ...plainSoils(tile === 4 ? "red" : "green")[0],
                name: `${tile}`,
                // With no image at all, the atlas would have its smallest tiles.
                height: image(2, 2, () => [128, 128, 128]),
            }));
            // Along each axis and between them, a hand's breadth above the ground.
            const lowViews = [
                [50, 0, 0],
                [0, 0, 50],
                [40, 0, 50],
            ].map((to) => [[0.3, 0.1, 0.2], to]);
            const results = [];
            for (const [maxTextureSize, soilMipLevels] of [
                [4096, 4],
                [256, 4],
                [4096, 1],
            ]) {
                engine.getCaps().maxTextureSize = maxTextureSize;
                const atlas = await T.SoilAtlas.CreateAsync(soils, scene, { soilTextureSize: 64, soilMipLevels, anisotropy: 16 });
                plane.material = await createTileGraphAsync(atlas, 4, scene);
                for (const method of methods) {
                    plane.material.getBlockByName("Atlas mip").method = method;
                    await settle();
                    const pixels = [];
                    for (const view of [...Object.values(MIP_VIEWS), ...lowViews]) {
                        look(...view);
                        pixels.push(groundOf(snap()));
                    }
                    const stray = spanOf(pixels.flat(), ([red, green, blue]) => Math.max(255 - red, green, blue))[1];
                    results.push({ columns: atlas.layout.columns, method, stray });
                }
            }
            return results;
        }, METHODS);
        expect(results).toEqual([1, 3, 1].flatMap((columns) => METHODS.map((method) => ({ columns, method, stray: 0 }))));
    });

    test("ids and weights from vertex attributes blend any soils, by their heights, with no third soil and no dark band", async () => {
        const result = await run(async () => {
            const { scene, lookDown, settle, project } = await stage({ width: 128, height: 128 });
            const { FragmentOutputBlock } = await extras.output();
            const { wire, attribute, createEmptyGraph, addVertexStage } = wiring;
            const stripes = image(8, 8, (_, y) => (y < 4 ? COLORS.white : COLORS.black));
            const soils = Array.from({ length: 32 }, (_, id) => ({ ...plainSoils("yellow")[0], name: `${id}` }));
            const kinds = { 0: "red", 1: "green", 2: "blue", 30: "white", 31: "white" };
            for (const [id, name] of Object.entries(kinds)) soils[id].albedo = imageSoils(name)[0].albedo;
            soils[9] = { ...imageSoils("red")[0], name: "striped", height: stripes, tileSize: 10 };
            const atlas = await T.SoilAtlas.CreateAsync(soils, scene, { soilTextureSize: 32 });

            const graph = createEmptyGraph("painted", scene);
            const { position } = addVertexStage(graph);
            const { wrap } = Object.assign(new T.AtlasWrapBlock(), { atlas });
            const [ids, weights] = ["soilIds", "soilWeights"].map((name) => attribute(name, position.type));
            const { sampler } = wire(new T.AtlasMipBlock(), { wrap });
            const blend = wire(new T.SoilBlendBlock(), { sampler, place: position, facing: attribute("normal"), ids, weights });
            Object.assign(blend, { secondScale: 0, closeDetail: 0 });
            graph.addOutputNode(wire(new FragmentOutputBlock("output"), { rgb: blend.albedo }));
            await wiring.buildAsync(graph);
            const plane = B.MeshBuilder.CreateGround("plane", { width: 10, height: 10 }, scene);
            plane.material = graph;
            lookDown(10);
            // The corners are top left, top right, bottom left and bottom right.
            const paint = (soilIds, slots) => {
                plane.setVerticesData(
                    "soilIds",
                    slots.flatMap(() => soilIds),
                    false,
                    3,
                );
                plane.setVerticesData(
                    "soilWeights",
                    slots.flatMap((slot) => [0, 1, 2].map((each) => Number(each === slot))),
                    false,
                    3,
                );
                return settle();
            };
            const pairs = [];
            for (const [first, second, absent] of [
                [0, 2, 1],
                [1, 0, 2],
                [2, 1, 0],
            ]) {
                const picture = await paint([first, second, absent], [0, 1, 0, 1]);
                pairs.push({
                    sides: [picture.at(2, 64), picture.at(125, 64)].map(colorName),
                    middle: picture.at(64, 64)[first],
                    absent: spanOf(pixelsOf(picture), (pixel) => pixel[absent])[1],
                });
            }
            const junction = await paint([0, 1, 2], [0, 1, 2, 2]);
            const whites = await paint([30, 31, 0], [0, 1, 0, 1]);
            const sharpened = await paint([9, 2, 0], [0, 1, 0, 1]);
            return {
                pairs,
                allThree: spanOf(pixelsOf(junction), (pixel) => Math.min(...pixel))[1],
                sums: spanOf(pixelsOf(junction), ([red, green, blue]) => red + green + blue),
                darkest: spanOf(pixelsOf(whites), (pixel) => Math.min(...pixel))[0],
                atHalves: [2.5, -2.5].map((z) => sharpened.at(...project([0, 0, z]))[0]),
            };
        });
        expect(result.pairs.map(({ sides }) => sides.join())).toEqual(["red,blue", "green,red", "blue,green"]);
        for (const { middle, absent } of result.pairs) expect([middle > 110 && middle < 145, absent]).toEqual([true, 0]);
        expect(result.allThree).toBeGreaterThan(75);
        expect(result.sums[0] >= 253 && result.sums[1] <= 257).toBe(true);
        expect(result.darkest).toBeGreaterThanOrEqual(254);
        // At equal weights the striped soil wins where it is high, and loses where it is low.
        expect(result.atHalves.map((red) => Math.round(red / 25.5))).toEqual([0, 10]);
    });
});
