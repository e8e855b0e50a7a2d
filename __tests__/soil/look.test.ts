import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

onBothEngines("how soils look", ({ run, testOnce }) => {
    test("on level ground and on cliffs facing each way, textures are unstretched and normal maps lean the right way", async () => {
        const result = await run(async () => {
            const { create, look, lookDown, settle, snap, camera } = await stage({ width: 96, height: 96 });
            // A mesa with walls of 80°.
            const mesa = grid(129, 129, (u, v) =>
                Math.min(Math.max(5.67 * (40 - Math.max(Math.abs(u - 64), Math.abs(v - 64))), 0), 60),
            );
            // Leaning to the right of the image, and half as much to its top; with a stripe across it every 2 m.
            const soil = {
                name: "ribbed",
                albedo: image(16, 16, (_, y) => (y < 8 ? COLORS.white : COLORS.black)),
                normal: image(2, 2, () => [128 + 64, 128 + 32, 235]),
                tileSize: 2,
            };
            const normalNow = (picture) => picture.at(48, 48).map((byte) => byte / 127.5 - 1);
            const stripesIn = (picture) =>
                picture.count((x, y) => x === 48 && y > 0 && picture.at(x, y)[0] > 127 !== picture.at(x, y - 1)[0] > 127);
            let terrain = await create(mesa, {}, { soils: [soil], ...BARE });
            const faces = [];
            for (const [x, z] of [
                [0, 0],
                [0, -1],
                [0, 1],
                [-1, 0],
                [1, 0],
            ]) {
                lookDown(20);
                if (x || z) look([100 * x, 30, 100 * z], [0, 30, 0]);
                terrain.debugView = "normal";
                const normal = normalNow(await settle(terrain));
                terrain.debugView = "albedo";
                faces.push({ normal, stripes: stripesIn(await settle(terrain)) });
            }
            terrain.cliffProjection = false;
            const stretched = stripesIn(await settle(terrain));
            terrain.dispose();
            terrain = await create(
                grid(33, 33, () => 0),
                {},
                { soils: [{ ...soil, invertNormalY: true }], ...BARE, debugView: "normal" },
            );
            terrain.rotation.y = Math.PI / 2;
            camera.rotation.setAll(0);
            lookDown(20);
            await settle(terrain);
            return { faces, stretched, inverted: normalNow(snap()) };
        });
        const rounded = (normal) => normal.map((value) => Math.round(value * 5) / 5 + 0);
        // The image's right is +x, or +z on a wall that faces along x. Its top is +z on level ground, and up on a wall.
        expect(result.faces.map(({ normal }) => rounded(normal))).toEqual([
            [0.4, 0.8, 0.2],
            [0.4, 0.4, -0.8],
            [0.4, 0.4, 0.8],
            [-0.8, 0.4, 0.4],
            [0.8, 0.4, 0.4],
        ]);
        for (const { stripes } of result.faces) expect(Math.abs(stripes - 20)).toBeLessThanOrEqual(1);
        expect(result.stretched).toBeLessThan(5);
        expect(rounded(result.inverted)).toEqual([-0.2, 0.8, -0.4]);
    });

    testOnce(
        "the change from near to far is unseen, and the second scale and the close detail each show where they should",
        async () => {
            const result = await run(async () => {
                const { create, look, lookDown, settle, camera } = await stage({ width: 192, height: 108 });
                const speckled = (seed, color) =>
                    image(64, 64, (x, y) => color.map((value) => value * (0.6 + 0.4 * hash(x, y, seed))));
                const soils = [
                    { name: "turf", albedo: speckled(1, [90, 160, 60]) },
                    { name: "stone", albedo: speckled(2, [200, 180, 170]) },
                ];
                const rules = [{ soil: "stone", noise: [0.5, 1], blend: { noise: 0.2 } }];
                const terrain = await create(
                    grid(257, 257, () => 0),
                    { width: 512 },
                    { soils, rules, soilTextureSize: 64, nearRange: 1000, texelPixels: 1 },
                );
                // Steeply, so that pixels are no larger than the pages' texels: far colours are filtered, and soil pages are not.
                look([0, 110, -110], [0, 0, -20]);
                const near = await settle(terrain);
                terrain.nearRange = 200;
                const mixed = await settle(terrain);
                const rowOf = (picture, y) => meanOf(pixelsOf(picture).slice(192 * y, 192 * (y + 1)));
                const bands = Array.from({ length: 108 }, (_, y) =>
                    Math.max(...rowOf(near, y).map((value, channel) => Math.abs(value - rowOf(mixed, y)[channel]))),
                );
                const transition = { ...near.compare(mixed), band: Math.max(...bands) };

                Object.assign(terrain, { ...BARE, rules: [], nearRange: 1000, debugView: "albedo" });
                /** The difference between pixels one tile apart; a pixel is a sixteenth of one. */
                const unlikeness = (picture) => picture.compare({ at: (x, y) => picture.at(x + 16, y) }, 0, (x) => x < 176).mean;
                lookDown(27);
                const repeating = unlikeness(await settle(terrain));
                terrain.secondScale = 1;
                const varied = unlikeness(await settle(terrain));
                const detailFrom = async (height) => {
                    camera.mode = 0;
                    look([0, height, 0], [0, 0, 0.01 * height]);
                    terrain.closeDetail = 0;
                    const without = await settle(terrain);
                    terrain.closeDetail = 1;
                    const detailed = await settle(terrain);
                    const [before, after] = [without, detailed].map((picture) => meanOf(pixelsOf(picture)));
                    const hues = pixelsOf(detailed).filter(([, green]) => green > 60);
                    return {
                        ...detailed.compare(without),
                        shift: after[1] / before[1],
                        hue: spanOf(hues, ([red, green]) => red / green),
                    };
                };
                return { transition, repeating, varied, close: await detailFrom(1.5), distant: await detailFrom(40) };
            });
            // The two pictures do differ, by the speckle that fades out, but no row's brightness does.
            expect(result.transition.worst).toBeGreaterThan(1);
            expect(result.transition.over).toBeLessThan(0.001);
            expect(result.transition.band).toBeLessThan(2);
            expect(result.repeating).toBeLessThan(0.1);
            expect(result.varied).toBeGreaterThan(2);
            expect(result.close.mean).toBeGreaterThan(3);
            expect(Math.abs(result.close.shift - 1)).toBeLessThan(0.03);
            expect(result.close.hue[1] - result.close.hue[0]).toBeLessThan(0.05);
            expect(result.distant.worst).toBe(0);
        },
    );

    testOnce("occlusion dims the sky in a trench and not the sun, and each debug view shows its own thing, unlit", async () => {
        const result = await run(async () => {
            const { create, look, lookDown, settle, project, sun, sky, camera } = await stage({ width: 128, height: 128 });
            // A trench 30 m deep, with walls of 56°, along x = 0.
            const trench = grid(257, 257, (u) => Math.min(Math.max(1.5 * (Math.abs(u - 128) - 6), 0), 30));
            const tileMap = image(2, 2, (x) => (x === 0 ? [255, 255, 255, 255] : [128, 255, 255, 255]));
            const rules = [{ soil: "red", slope: [30, 90] }];
            const terrain = await create(
                trench,
                {},
                { soils: imageSoils("white", "red"), rules, tileMap, ...BARE, ambientOcclusion: 1 },
            );
            lookDown(256);
            const sample = async (settings) => {
                Object.assign(terrain, settings);
                const picture = await settle(terrain);
                const [floor, wall, rim, tinted] = [1, -17, -100, 100].map((x) => picture.at(...project([x, 0, 0])));
                return { floor, wall, rim, tinted };
            };
            sun.direction.set(0, -1, 0);
            [sun.intensity, sky.intensity] = [0.5, 0];
            const sunlit = await sample({});
            [sun.intensity, sky.intensity] = [0, 0.5];
            const skylit = await sample({});
            const unoccluded = await sample({ ambientOcclusion: 0 });
            const views = {};
            for (const debugView of ["albedo", "normal", "occlusion", "soil"])
                views[debugView] = await sample({ debugView, ambientOcclusion: 1 });

            camera.mode = 0;
            look([-100, 33, -120], [-100, 25, -90]);
            /** The colours met going up the middle of the picture. */
            const bandsOf = async (settings) => {
                Object.assign(terrain, settings);
                const picture = await settle(terrain);
                const rows = Array.from({ length: 128 }, (_, row) => 127 - row).filter((y) => !picture.isSky(64, y));
                return [...new Set(rows.map((y) => colorName(picture.at(64, y))))];
            };
            const mip = await bandsOf({ debugView: "mip", anisotropy: 1 });
            const lod = await bandsOf({ debugView: "lod" });
            look([-100, 3000, -1], [-100, 0, 0]);
            return { sunlit, skylit, unoccluded, ...views, mip, lod: [lod, await bandsOf({})] };
        });
        const { sunlit, skylit, unoccluded, albedo, normal, occlusion, soil } = result;
        expect(Math.abs(sunlit.floor[1] - sunlit.rim[1])).toBeLessThanOrEqual(1);
        expect(Math.abs(unoccluded.floor[1] - unoccluded.rim[1])).toBeLessThanOrEqual(1);
        // The rims stand 49° high, so the floor sees about half of the sky.
        expect(skylit.floor[1] / skylit.rim[1]).toBeCloseTo(0.5, 1);
        expect(occlusion.floor[0] / 255).toBeCloseTo(0.5, 1);
        expect(occlusion.rim).toEqual([255, 255, 255]);
        expect([albedo.rim, albedo.wall.slice(1), albedo.tinted.map((byte) => byte >> 3)]).toEqual([
            [255, 255, 255],
            [0, 0],
            [16, 31, 31],
        ]);
        [0.83, 0.55, 0].forEach((value, axis) => expect(normal.wall[axis] / 127.5 - 1).toBeCloseTo(value, 1));
        expect([soil.floor, soil.tinted]).toEqual([soil.rim, soil.rim]);
        expect(Math.abs(soil.wall[1] - soil.rim[1])).toBeGreaterThan(100);
        expect(result.mip.join()).toMatch(/yellow,green,cyan,blue/);
        expect(result.lod).toEqual([["yellow"], ["red"]]);
    });

    test("from afar, rock has strata that dip, and a gully is darker than a crest", async () => {
        const result = await run(async () => {
            const { create, look, lookDown, settle, camera } = await stage({ width: 96, height: 96 });
            const rock = T.DEFAULT_SOILS.find(({ name }) => name === "rock");
            // A wall that faces -z, under a top with one gully and one crest along z.
            const fold = (u) => 0.5 * (Math.max(0, 8 - Math.abs(u - 84)) - Math.max(0, 8 - Math.abs(u - 44)));
            const map = grid(129, 129, (u, v) => Math.min(12 * (128 - v), 400) + 4 * fold(u));
            const options = { soils: [rock], soilTextureSize: 32, nearRange: 0, debugView: "albedo" };
            const terrain = await create(map, { width: 256 }, options);
            lookDown(96, 0, 40);
            const top = await settle(terrain);
            lookDown(192);
            look([0, 200, -600], [0, 200, 0]);
            camera.rotation.setAll(0);
            const wall = await settle(terrain);

            const meanOf = (values) => values.reduce((sum, value) => sum + value) / values.length;
            const run = Array.from({ length: 56 }, (_, index) => index + 20);
            const down = (column) => meanOf(run.map((y) => top.at(column, y)[1]));
            // Beds show as differences between the means of lines, but only of lines that follow them.
            const contrastAt = (dip) => {
                const means = run.map((y) => meanOf(run.map((x) => wall.at(x, y - dip * (x - 48) + 0.5)[1])));
                return meanOf(means.slice(2).map((value, index) => Math.abs(value - means[index])));
            };
            return { gully: down(8), crest: down(88), alongBeds: contrastAt(0.2), acrossBeds: contrastAt(-0.2) };
        });
        expect(result.crest).toBeGreaterThan(1.15 * result.gully);
        expect(result.alongBeds).toBeGreaterThan(2 * result.acrossBeds);
    });

    test("the atlas's settings apply live, frozen material or not, and changing back restores the picture", async () => {
        const result = await run(async () => {
            const { create, look, settle, scene } = await stage({ width: 192, height: 108 });
            const albedo = image(100, 60, (x, y) => [0, 1, 2].map((seed) => 255 * hash(x >> seed, y >> seed, seed)));
            const start = { ...BARE, soilTextureSize: 128, soilMipLevels: 6, anisotropy: 8, mipMethod: "branch" };
            const terrain = await create(
                grid(65, 65, () => 0),
                {},
                { soils: [{ name: "noise", albedo, tileSize: 8 }], ...start },
            );
            look([0, 2, -30], [0, 0, -25]);
            const before = await settle(terrain);
            const [textures, { textureBytes }] = [scene.textures.length, terrain.stats];
            const changes = [];
            for (const change of [{ soilTextureSize: 32 }, { soilMipLevels: 1 }, { anisotropy: 1 }, { mipMethod: "computed" }]) {
                Object.assign(terrain, change);
                const { mean } = (await settle(terrain)).compare(before);
                const saved = textureBytes - terrain.stats.textureBytes;
                Object.assign(terrain, start);
                changes.push({ mean, saved, back: (await settle(terrain)).compare(before).worst });
                terrain.material.freeze();
            }
            return { changes, leaked: scene.textures.length - textures };
        });
        for (const { mean, back } of result.changes) expect([mean > 0.5, back]).toEqual([true, 0]);
        expect(result.changes[0].saved).toBeGreaterThan(100_000);
        expect(result.leaked).toBe(0);
    });

    test("an atlas of plain colours takes next to no memory", async () => {
        const bytes = await run(async () => {
            const soils = [B.Color3.Red(), B.Color3.Blue()].map((albedo, index) => ({ name: `soil ${index}`, albedo }));
            return (await T.SoilAtlas.CreateAsync(soils, (await stage()).scene)).bytes;
        });
        expect([bytes > 0, bytes < 100_000]).toEqual([true, true]);
    });

    testOnce("a copy of a built-in soil keeps its picture, and takes the roughness and normals that it is given", async () => {
        const [same, dry, tilted] = await run(async () => {
            const { scene } = await stage({ width: 16, height: 9 });
            const readAsync = async (more) => {
                const atlas = await T.SoilAtlas.CreateAsync([{ ...T.DEFAULT_SOILS[0], ...more }], scene, { soilTextureSize: 32 });
                const layers = await Promise.all([atlas.albedoTexture.readPixels(), atlas._textures.normal.texture.readPixels()]);
                const [red, lean, roughness] = [
                    [0, 0],
                    [1, 0],
                    [1, 2],
                ].map(([layer, channel]) => [...layers[layer]].filter((_, at) => at % 4 === channel));
                return { red, lean, roughness };
            };
            return Promise.all([{}, { roughness: 0.2 }, { normal: image(4, 4, () => [200, 128, 230]) }].map(readAsync));
        });
        expect(dry).toEqual({ ...same, roughness: same.roughness.map(() => 51) });
        expect(tilted).toEqual({ ...same, lean: same.lean.map(() => 200) });
    });
});
