import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

onBothEngines("blocks", ({ run }) => {
    test("no gap or sparkle where levels meet, loading or settled; and the views of LOD and LOG differ", async () => {
        const result = await run(async () => {
            const { scene, look, snap, settle } = await stage({ width: 192, height: 108 });
            const source = new T.VoxelSource({
                generate: (x, y, z) => Number(y < 7 * Math.sin(x / 9) * Math.cos(z / 13) + 3 * Math.sin(x / 2.3 + z / 3.1)),
                blocks: [{ soil: "grey" }],
                chunkSize: 16,
                viewDistance: 128,
                minY: -32,
                maxY: 16,
                previewDetail: 1,
            });
            // Each view is filled with ground. Back faces are culled, so any gap shows the background.
            const views = [
                [[0.3, 20, -3], [0, 0, 27]],
                [[-70, 16, 50], [-55, 0, 35]],
            ]; // prettier-ignore
            look(...views[0]);
            const terrain = await T.TerrainSystem.CreateAsync(
                "world",
                { source, ...PLAIN, frameBudgetMs: 20, blockPixels: 12 },
                scene,
            );
            const skyPixels = (picture) => picture.count((x, y) => picture.isSky(x, y));
            const shown = () => terrain.getChildMeshes().filter((mesh) => mesh.chunkShading && mesh.isEnabled());
            const result = { sky: 0, frames: 0, levels: 0, withoutBorders: 0, debugDifference: 0 };
            for (const [from, to] of views) {
                look(from, to);
                do {
                    result.sky += skyPixels(snap());
                    result.frames++;
                    await pause(40);
                } while (terrain.stats.pending > 0);
                result.sky += skyPixels(await settle(terrain));
            }
            for (let turn = 0; turn < 6; turn++) {
                look(views[1][0], [-70 + 21 * Math.sin(turn), 0, 50 + 21 * Math.cos(turn)]);
                result.sky += skyPixels(snap());
            }
            look(...views[1]);
            await settle(terrain);
            const { data, length } = scene.getActiveMeshes();
            result.levels = new Set(data.slice(0, length).map((mesh) => mesh.scaling.x)).size;
            terrain.debugView = "lod";
            const lod = await settle(terrain);
            terrain.debugView = "log";
            result.debugDifference = lod.compare(await settle(terrain)).over;
            for (const mesh of shown()) mesh.setBorders(0);
            result.withoutBorders = skyPixels(snap());
            return result;
        });
        expect(result.sky).toBe(0);
        expect(result.frames).toBeGreaterThan(4);
        expect(result.levels).toBeGreaterThanOrEqual(3);
        expect(result.withoutBorders).toBeGreaterThan(0);
        // At full detail the two levels are both 0.
        expect(result.debugDifference).toBeGreaterThan(0.05);
        expect(result.debugDifference).toBeLessThan(0.95);
    });

    test("a merged face tiles its soil, a side has its own, and a dug block goes within 3 frames with no hole", async () => {
        const result = await run(async () => {
            const { scene, look, snap, settle, project } = await stage({ rightHanded: backend === "webgpu" });
            const stripes = image(64, 64, (x, y) => ((x ^ y) & 32 ? COLORS.red : COLORS.green));
            const source = new T.VoxelSource({
                generate: (_, y, z) => Number(y < (z >= 16 ? 4 : 0)),
                blocks: [{ top: "checks", side: "blue", bottom: "checks" }, { soil: "white" }],
                chunkSize: 16,
                viewDistance: 48,
                minY: -16,
                maxY: 16,
            });
            const soils = [{ name: "checks", albedo: stripes, tileSize: 2 }, ...plainSoils("blue", "white")];
            look([0, 9, 5], [0, 0, 12]);
            const terrain = await T.TerrainSystem.CreateAsync("world", { source, soils, ...BARE, debugView: "albedo" }, scene);
            await settle(terrain);
            const colorAt = (picture, point) => colorName(picture.at(...project(point)));
            // It is in the corner of its chunk, so digging it lays bare faces of the neighbours.
            await source.setBlockAsync(-1, -1, 15, 2);
            const before = await settle(terrain);
            const block = [-0.5, 0, 15.5];
            const result = {
                row: Array.from({ length: 10 }, (_, x) => colorAt(before, [x - 4.5, 0, 11.5])),
                side: colorAt(before, [3.5, 1.5, 16]),
                dug: [colorAt(before, block)],
                sky: 0,
            };
            await source.setBlockAsync(-1, -1, 15, 0);
            for (let frame = 0; frame < 3; frame++) {
                await pause(50);
                const picture = snap();
                result.dug.push(colorAt(picture, block));
                result.sky += picture.count((x, y) => picture.isSky(x, y));
            }
            return result;
        });
        expect(result.row.join(" ")).toMatch(/^(red green ?){5}$|^(green red ?){5}$/);
        expect(result.side).toBe("blue");
        expect([result.dug[0], result.dug[3]]).toEqual(["white", "blue"]);
        expect(result.sky).toBe(0);
    });
});
