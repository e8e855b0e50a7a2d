import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

onBothEngines("far ground", ({ run, testOnce }) => {
    test("reads the cascades only where they reach, and is never left out while its shader changes", async () => {
        const result = await run(async () => {
            const { scene, camera, land, unseenBox, look, settle, snap, shades } = await shadowStage();
            look([-100, 30, -112], [-100, 0, -100]);
            const settings = { nearRange: 0, texelPixels: 0.25, shadows: { mapSize: 256, range: 60 } };
            const terrain = await land(513, 1024, () => 0, settings);
            const readCascades = async () => {
                await settle(terrain);
                const effects = scene.meshes
                    .filter((mesh) => mesh.chunkShading && scene.isActiveMesh(mesh))
                    .map((mesh) => mesh.subMeshes[0]._getDrawWrapper(camera.renderPassId).effect);
                return [...new Set(effects.map(({ defines }) => defines.includes("TERRAIN_CASCADES")))].sort();
            };
            await settle(terrain);
            const withoutCasters = await readCascades();

            terrain.shadows.addShadowCaster(unseenBox([-107, 7, -100], [6, 0.2, 6]));
            const coverage = [snap().coverage, snap().coverage];
            const shadow = shades(await settle(terrain), [-100, 0, -100], [-90, 0, -100]);
            look([-100, 30, -112], [0, 0, 0]);
            await settle(terrain);
            const withCasters = await readCascades();
            // This freezes the material, and leaves its defines as they are.
            terrain.material.checkReadyOnlyOnce = true;
            snap();
            return { withoutCasters, coverage, shadow, withCasters, frozen: await readCascades() };
        });
        expect(result).toEqual({
            withoutCasters: [false],
            coverage: [1, 1],
            shadow: "#.",
            withCasters: [false, true],
            frozen: [true],
        });
    });

    testOnce(
        "has the same static shadow from the short lookup as from the full one, across grids and in a crossfade",
        async () => {
            const result = await run(async () => {
                const { scene, camera, aim, land, look, settle, snap } = await shadowStage();
                look([-900, 900, -900], [0, 0, 0]);
                aim(8, 30);
                const terrain = await land(513, 4096, (x, z) => 3 * rough(x / 8, z / 8), {
                    debugView: "shadow",
                    texelPixels: 0.5,
                });
                await settle(terrain);
                const before = await settle(terrain);
                const countShort = () =>
                    scene.meshes
                        .filter((mesh) => scene.isActiveMesh(mesh))
                        .filter((mesh) =>
                            mesh.subMeshes[0]._getDrawWrapper(camera.renderPassId).effect.defines.includes("TWO_READS"),
                        ).length;
                const compare = () => {
                    const short = snap();
                    const count = countShort();
                    terrain.material.allowShaderHotSwapping = false;
                    const { worst } = snap().compare(short);
                    const countAfter = countShort();
                    terrain.material.allowShaderHotSwapping = true;
                    return { hasShort: count > 0, countAfter, isSame: worst <= 1 };
                };
                const settled = compare();

                // The clock stands still, so the crossfade waits at its start.
                let time = performance.now();
                performance.now = () => time;
                aim(8, 200);
                const { _texture: texture } = [...terrain.shadows._casterSources][0].staticShadow;
                while (texture._fade === 1) {
                    snap();
                    await pause(10);
                }
                time += 150;
                return { settled, fading: compare(), change: snap().compare(before).worst };
            });
            const same = { hasShort: true, countAfter: 0, isSame: true };
            expect(result).toMatchObject({ settled: same, fading: same });
            expect(Math.abs(result.change - 128)).toBeLessThan(3);
        },
    );
});
