import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

onBothEngines("far ground", ({ run }) => {
    test.each([false, true])("reads the cascades only where they reach, and is never left out (frozen: %s)", async (isFrozen) => {
        const result = await run(async (isFrozen) => {
            const { scene, camera, land, unseenBox, look, settle, snap, shades } = await shadowStage();
            look([-100, 30, -112], [-100, 0, -100]);
            const settings = { nearRange: 0, texelPixels: 0.25, shadows: { mapSize: 256, range: 60 } };
            const terrain = await land(513, 1024, () => 0, settings);
            await settle(terrain);
            if (isFrozen) terrain.material.freeze();
            const readsCascades = () =>
                scene.meshes
                    .filter((mesh) => mesh.chunkShading && scene.isActiveMesh(mesh))
                    .map((mesh) =>
                        mesh.subMeshes[0]._getDrawWrapper(camera.renderPassId).effect.defines.includes("TERRAIN_CASCADES"),
                    );
            snap();
            const withoutCasters = [...new Set(readsCascades())];

            terrain.shadows.addShadowCaster(unseenBox([-107, 7, -100], [6, 0.2, 6]));
            const coverage = [snap().coverage, snap().coverage];
            await settle(terrain);
            const shadow = shades(await settle(terrain), [-100, 0, -100], [-90, 0, -100]);
            await terrain.setLightingAsync("pbr");
            coverage.push(snap().coverage);
            look([-100, 30, -112], [0, 0, 0]);
            await settle(terrain);
            await settle(terrain);
            return { withoutCasters, coverage, shadow, withCasters: [...new Set(readsCascades())].sort() };
        }, isFrozen);
        expect(result).toEqual({ withoutCasters: [false], coverage: [1, 1, 1], shadow: "#.", withCasters: [false, true] });
    });
});
