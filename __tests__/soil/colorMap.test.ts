import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

/** Runs in the page. Level ground of 128 m under a map of 16 × 16 patches, of which the top row is transparent. */
async function openPatchwork(kind, rightHanded) {
    const view = await stage({ width: 128, height: 128, rightHanded });
    const patchOf = (x, y) => [40 + 13 * (x >> 3), 250 - 14 * (y >> 3), (x ^ y) & 8 ? 230 : 20];
    const colorMap = image(128, 128, (x, y) => (y < 8 ? [0, 0, 0, 0] : patchOf(x, y)));
    const source =
        kind === "mesh"
            ? new T.MeshSource([B.MeshBuilder.CreateGround("ground", { width: 128, height: 128 }, view.scene)])
            : new T.HeightmapSource(
                  grid(33, 33, () => 0),
                  { width: 128, offsets: kind === "heightmap with offsets" || undefined },
              );
    const soils = [T.DEFAULT_SOILS.find(({ name }) => name === "grass"), ...plainSoils("red")];
    const options = { source, soils, colorMap, soilTextureSize: 64, debugView: "albedo", nearRange: 0, texelPixels: 1 };
    const terrain = await T.TerrainSystem.CreateAsync("terrain", options, view.scene);
    view.lookDown(128);
    /** The largest difference from the map, among the pixels in the middles of its patches. */
    const worstOf = (picture) => {
        let worst = 0;
        for (let y = 12; y < 128; y += 8) {
            for (let x = 4; x < 128; x += 8)
                worst = Math.max(worst, ...patchOf(x, y).map((value, channel) => Math.abs(picture.at(x, y)[channel] - value)));
        }
        return worst;
    };
    return { ...view, terrain, worstOf, patchOf };
}

onBothEngines("a colour map", ({ run }) => {
    const helpers = `globalThis.openPatchwork = ${openPatchwork}`;

    test.each([
        ["heightfield", false],
        ["mesh", true],
        ["heightmap with offsets", false],
    ])("shows on a %s, far and near, under paint and over the soils", async (...setup) => {
        await run(helpers);
        const result = await run(async ([kind, rightHanded]) => {
            const { terrain, settle, lookDown, worstOf, patchOf } = await openPatchwork(kind, rightHanded);
            const far = await settle(terrain);
            terrain.nearRange = 1000;
            await terrain.paintAsync({ soil: "red", center: { x: -32, y: 0, z: 0 }, radius: 12, hardness: 1 });
            const painted = await settle(terrain);
            // Four metres in the middle of one patch.
            lookDown(4, 28, rightHanded ? 20 : -20);
            const near = pixelsOf(await settle(terrain));
            return {
                worst: worstOf(far),
                clear: far.at(64, 3),
                paint: colorName(painted.at(32, 64)),
                drift: meanOf(near)
                    .slice(0, 3)
                    .map((value, channel) => Math.abs(value - patchOf(92, 84)[channel])),
                detail: spanOf(near, (pixel) => pixel[1]),
            };
        }, setup);
        expect(result.worst).toBeLessThanOrEqual(4);
        // The grass, and none of the black that lies under the transparent pixels.
        expect(result.clear[1]).toBeGreaterThan(Math.max(70, result.clear[0], result.clear[2]));
        expect(result.paint).toBe("red");
        expect(Math.max(...result.drift)).toBeLessThan(6);
        expect(result.detail[1] - result.detail[0]).toBeGreaterThan(20);
    });

    test("looks the same through the cache of near ground", async () => {
        const result = await run(async () => {
            const view = await stage({ width: 60, height: 360 });
            view.look([3, 2.5, -12], [4, 0, 0]);
            const colorMap = image(32, 32, (x, y) => [120 + 4 * x, 200 - 4 * y, 180]);
            const soils = T.DEFAULT_SOILS.filter(({ name }) => name === "grass");
            const level = grid(65, 65, () => 0);
            const terrain = await view.create(level, { width: 64 }, { soils, colorMap, soilTextureSize: 128 });
            await view.settle(terrain);
            await fillCacheAsync(view, terrain);
            const cached = meanOf(groundOf(view.snap()));
            const covers = contextOf(terrain).nearCache.cache._inView.map(({ cover }) => cover);
            terrain.nearCacheMB = 0;
            return { cached, covers, live: meanOf(groundOf(await view.settle(terrain))) };
        });
        expect(result.covers.some((cover) => cover !== "none")).toBe(true);
        for (const channel of [0, 1, 2]) expect(Math.abs(result.cached[channel] - result.live[channel])).toBeLessThan(2);
    });
});
