import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

onBothEngines("where soils lie", ({ run, testOnce }) => {
    testOnce("each condition of a rule shows where queries say, near and far, as the rules change", async () => {
        const results = await run(async () => {
            const { create, lookDown, settle, project } = await stage({ width: 128, height: 128 });
            // A ridge along z, whose flanks are 35° at their steepest, with a hole in one corner.
            const ridge = grid(129, 129, (u, v) => (u < 6 && v < 6 ? NaN : 20 * Math.exp(-(((u - 64) / 24) ** 2))));
            const terrain = await create(ridge, {}, { soils: imageSoils("red", "green", "blue"), ...BARE, debugView: "albedo" });
            lookDown(128);
            const cases = {
                none: [],
                slope: [{ soil: "green", slope: [25, 90] }],
                height: [{ soil: "green", height: [10, Infinity] }],
                curvature: [{ soil: "green", curvature: [0.03, Infinity] }],
                both: [{ soil: "green", slope: [25, 90], height: [5, Infinity] }],
                later: [
                    { soil: "green", height: [5, Infinity] },
                    { soil: "blue", height: [15, Infinity] },
                ],
                noise: [{ soil: "green", noise: [0.5, 1], noiseSize: 20 }],
            };
            const results = {};
            for (const [name, rules] of Object.entries(cases)) {
                terrain.rules = rules;
                results[name] = [];
                for (const nearRange of [1000, 0]) {
                    terrain.nearRange = nearRange;
                    const picture = await settle(terrain);
                    // A pixel averages four texels. Where it is more than three quarters one soil, that is the answer.
                    const differing = picture.count((x, y) => {
                        const shown = ["red", "green", "blue"][picture.at(x, y).findIndex((value) => value > 200)];
                        return shown && !picture.isSky(x, y) && shown !== terrain.getSoilAtCoordinates(x - 63.5, 63.5 - y);
                    });
                    results[name].push({
                        along: [0, 15, 31, 60].map((x) => colorName(picture.at(...project([x + 0.5, 0, 0])))).join(),
                        green: meanOf(groundOf(picture))[1] / 255,
                        differing,
                    });
                }
            }
            return results;
        });
        const expected = {
            none: "red,red,red,red",
            slope: "red,green,red,red",
            height: "green,green,red,red",
            curvature: "green,red,red,red",
            both: "red,green,red,red",
            later: "blue,green,red,red",
        };
        for (const [name, along] of Object.entries(expected))
            expect([name, ...results[name].map((each) => each.along)]).toEqual([name, along, along]);
        for (const { green } of results.noise) expect(Math.abs(green - 0.5)).toBeLessThan(0.2);
        for (const { differing } of Object.values(results).flat()) expect(differing).toBe(0);
    });

    testOnce("a user's rule blends within 1 m or 2°, on fine and coarse maps, and over more if it asks", async () => {
        const results = await run(async () => {
            const { create, lookDown, settle } = await stage({ width: 400, height: 40 });
            const options = { soils: plainSoils("red", "green"), debugView: "albedo" };
            /** The values of `measure` at the two ends of the blend, which lies about x = 0. */
            const blendOf = async (samples, width, height, rule, measure, shown) => {
                const map = grid(samples, samples, (u) => height((u / (samples - 1) - 0.5) * width));
                const terrain = await create(map, { width }, { ...options, ...BARE, rules: [{ soil: "green", ...rule }] });
                lookDown(shown / 10);
                const picture = await settle(terrain);
                terrain.dispose();
                const greens = Array.from({ length: 400 }, (_, x) => picture.at(x, 20)[1]);
                const ends = [greens.findIndex((green) => green > 5), greens.findLastIndex((green) => green < 250)];
                return ends.map((pixel) => measure(((pixel + 0.5) / 400 - 0.5) * shown));
            };
            const rise = (x) => 0.3 * x;
            const bowl = (x) => x * Math.tan(Math.PI / 6) + (x * x) / 600;
            const degrees = (x) => (Math.atan(Math.tan(Math.PI / 6) + x / 300) * 180) / Math.PI - 30;
            return {
                heights: [
                    await blendOf(129, 128, rise, { height: [0, 1e4] }, rise, 40),
                    await blendOf(33, 3200, rise, { height: [0, 1e4] }, rise, 40),
                    await blendOf(
                        33,
                        128,
                        (x) => x,
                        { height: [0, 1e4] },
                        (x) => x,
                        40,
                    ),
                ],
                slopes: [
                    await blendOf(257, 256, bowl, { slope: [30, 90] }, degrees, 100),
                    await blendOf(9, 256, bowl, { slope: [30, 90] }, degrees, 100),
                ],
                wide: await blendOf(129, 128, rise, { height: [0, 1e4], blend: { height: 5 } }, rise, 40),
            };
        });
        for (const [from, to] of results.heights) expect([to - from <= 1, from >= -1, to <= 0.5]).toEqual([true, true, true]);
        for (const [from, to] of results.slopes) expect([to - from <= 2, from >= -2, to <= 0.5]).toEqual([true, true, true]);
        expect(results.wide[1] - results.wide[0]).toBeGreaterThan(2);
    });

    testOnce(
        "a tile map lays soils and tint like the image, in either handedness, with smooth borders and no soil between",
        async () => {
            const results = await run(async () => {
                const results = [];
                for (const rightHanded of [false, true]) {
                    const { create, lookDown, settle } = await stage({ width: 128, height: 128, rightHanded });
                    const soils = Array.from({ length: 32 }, (_, id) => ({ ...imageSoils("green")[0], name: `${id}` }));
                    [soils[0], soils[31], soils[21], soils[10]] = imageSoils("red", "blue", "white", "black");
                    // Red, then blue past a slanting border, above; tinted white, then the rules' black, below.
                    const tileMap = image(32, 32, (x, y) =>
                        y < 16 ? [255, 255, 255, x > y + 8 ? 31 : 0] : x < 16 ? [128, 64, 255, 21] : [255, 255, 255, 255],
                    );
                    const terrain = await create(
                        grid(65, 65, () => 0),
                        {},
                        { soils, tileMap, rules: [{ soil: "black" }], ...BARE, debugView: "albedo" },
                    );
                    lookDown(64);
                    const up = rightHanded ? -16 : 16;
                    const asked = [
                        [-16, up],
                        [16, up],
                        [-16, -up],
                        [16, -up],
                    ].map(([x, z]) => terrain.getSoilAtCoordinates(x, z));
                    for (const nearRange of [1000, 0]) {
                        terrain.nearRange = nearRange;
                        const picture = await settle(terrain);
                        // How far right the border lies in each row, less the slant.
                        const border = Array.from({ length: 32 }, (_, row) => {
                            const y = 16 + row;
                            return picture.count((x, each) => each === y && picture.at(x, y)[0] > 127) - y;
                        });
                        results.push({
                            asked,
                            shown: [
                                [20, 40],
                                [110, 20],
                                [30, 100],
                                [100, 100],
                            ].map(([x, y]) => picture.at(x, y)),
                            greenAbove: spanOf(pixelsOf(picture).slice(0, 128 * 56), ([, green]) => green)[1],
                            steps: Math.max(...border) - Math.min(...border),
                        });
                    }
                }
                return results;
            });
            const colors = [
                [255, 0, 0],
                [0, 0, 255],
                [128, 64, 255],
                [0, 0, 0],
            ].flat();
            for (const { asked, shown, greenAbove, steps } of results) {
                expect(asked).toEqual(["red", "blue", "white", "black"]);
                expect(Math.max(...shown.flat().map((value, at) => Math.abs(value - colors[at])))).toBeLessThanOrEqual(2);
                expect(greenAbove).toBe(0);
                // A map's pixel is four of the picture's, which is how far a staircase would stray.
                expect(steps).toBeLessThanOrEqual(1);
            }
        },
    );

    testOnce(
        "splat maps draw what TerrainMaterial and MixMaterial draw, or shares of the whole, in either handedness",
        async () => {
            const results = await run(async () => {
                const [{ Texture }, { TerrainMaterial }, { MixMaterial }] = await Promise.all([
                    extras.texture(),
                    extras.terrainMaterial(),
                    extras.mixMaterial(),
                ]);
                const soils = imageSoils("red", "green", "blue", "white", "yellow", "cyan", "grey", "black");
                const ramp = (value) => Math.round(Math.min(Math.max(value, 0), 1) * 255);
                const three = image(64, 64, (x, y) => [255, ramp(x / 48), ramp((y - 20) / 40)]);
                const first = image(64, 64, (x, y) => [255, ramp((20 - y) / 20), 0, 255 - ramp((x - 20) / 40)]);
                const second = image(64, 64, (x, y) =>
                    y < 32 ? [0, 0, 0, 255] : [0, 0, 0, 255].with(x >> 4, x < 48 ? 100 : 155),
                );
                const shares = [
                    image(2, 2, (x, y) => (y === 0 ? [20 * x, 0, 0] : [0, 0, 60 * x])),
                    image(2, 2, (x) => [0, 20 * x, 0, 0]),
                ];
                const results = { stock: [], shares: [] };
                for (const rightHanded of [false, true]) {
                    const { create, lookDown, settle, scene, sun, sky } = await stage({ width: 64, height: 64, rightHanded });
                    sun.dispose();
                    sky.intensity = 1;
                    lookDown(64);
                    const draw = async (options) => {
                        const terrain = await create(
                            grid(65, 65, () => 0),
                            {},
                            { ...BARE, ...options },
                        );
                        const near = await settle(terrain);
                        terrain.nearRange = 0;
                        const far = await settle(terrain);
                        terrain.dispose();
                        return [near, far];
                    };
                    const ours = [
                        await draw({ soils: soils.slice(0, 3), splat: { maps: three } }),
                        await draw({ soils, splat: { maps: [first, second] } }),
                    ];
                    const splat = { maps: shares, mode: "weights", soils: ["red", null, "blue", "white", null, "green"] };
                    for (const picture of await draw({ soils, splat, rules: [{ soil: "black" }] }))
                        results.shares.push(
                            [
                                [5, 5],
                                [58, 5],
                                [58, 58],
                            ].map(([x, y]) => picture.at(x, y)),
                        );

                    // Stock's ground has its first row at +z in either handedness, so it is drawn in the left-handed scene only.
                    if (!rightHanded) {
                        const load = (url) => Object.assign(new Texture(url, scene), { wrapU: 0, wrapV: 0 });
                        const layers = Object.fromEntries(
                            soils.map(({ albedo }, index) => [`diffuseTexture${index + 1}`, load(albedo)]),
                        );
                        const ground = B.MeshBuilder.CreateGround("stock", { width: 64, height: 64 }, scene);
                        ground.material = Object.assign(new TerrainMaterial("three", scene), layers, { mixTexture: load(three) });
                        globalThis.stockPictures = [await settle()];
                        ground.material = Object.assign(new MixMaterial("eight", scene), layers, {
                            mixTexture1: load(first),
                            mixTexture2: load(second),
                        });
                        stockPictures.push(await settle());
                    }
                    results.stock.push(
                        ...ours.flatMap((pictures, index) =>
                            pictures.map((picture) => picture.compare(stockPictures[index], 16)),
                        ),
                    );
                }
                return results;
            });
            for (const { mean, over } of results.stock) expect([mean < 5, over < 0.005]).toEqual([true, true]);
            const shares = [
                [0, 0, 0],
                [128, 128, 0],
                [0, 64, 191],
            ].flat();
            for (const shown of results.shares)
                expect(Math.max(...shown.flat().map((value, at) => Math.abs(value - shares[at])))).toBeLessThanOrEqual(6);
        },
    );

    test("on a terrain, soils neither bleed, nor blend through another, nor darken where they meet", async () => {
        const result = await run(async () => {
            const { create, look, lookDown, settle, camera } = await stage();
            const flat = grid(257, 257, () => 0);
            const options = { ...BARE, debugView: "albedo", anisotropy: 16 };
            const soils = [...imageSoils("green", "red"), { ...imageSoils("green")[0], name: "also green" }];
            let terrain = await create(flat, { width: 400 }, { ...options, soils, rules: [{ soil: "red" }], secondScale: 1 });
            look([-190, 1, -190], [0, -20, 0]);
            const bleeding = [];
            for (const method of ["branch", "gradient", "computed", "lookup"]) {
                terrain.mipMethod = method;
                bleeding.push(spanOf(groundOf(await settle(terrain)), ([, green]) => green)[1]);
            }
            terrain.dispose();

            // Red, green and blue meet at a junction, with a white between each two in the atlas. Below, two of the whites meet.
            const six = imageSoils("red", "white", "green", "white", "blue", "white").map((soil, id) => ({
                ...soil,
                name: `${id}`,
            }));
            const tileMap = image(16, 16, (x, y) => [255, 255, 255, y < 4 ? (x < 8 ? 0 : 4) : y < 10 ? 2 : x < 8 ? 1 : 5]);
            terrain = await create(
                grid(33, 33, () => 0),
                {},
                { ...options, soils: six, tileMap },
            );
            camera.minZ = 1;
            const meetings = [];
            for (const nearRange of [250, 0]) {
                terrain.nearRange = nearRange;
                const around = async (x, z) => (lookDown(4, x, z), pixelsOf(await settle(terrain)));
                const junction = await around(0, 8);
                meetings.push({
                    strangers: [
                        spanOf(await around(0, 13), (pixel) => pixel[1])[1],
                        spanOf(await around(-8, 8), (pixel) => pixel[2])[1],
                        spanOf(await around(8, 8), (pixel) => pixel[0])[1],
                    ],
                    allThree: spanOf(junction, (pixel) => Math.min(...pixel))[1],
                    sums: spanOf(junction, ([red, green, blue]) => red + green + blue),
                    darkest: spanOf(await around(0, -11), (pixel) => Math.min(...pixel))[0],
                });
            }
            return { bleeding, meetings };
        });
        expect(result.bleeding).toEqual([0, 0, 0, 0]);
        for (const { strangers, allThree, sums, darkest } of result.meetings) {
            expect(strangers).toEqual([0, 0, 0]);
            expect(allThree).toBeGreaterThan(60);
            expect([sums[0] >= 252, sums[1] <= 258, darkest >= 254]).toEqual([true, true, true]);
        }
    });
});
