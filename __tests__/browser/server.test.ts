import { expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { useBrowser } from "../support/browser.js";
import { useNullScene } from "../support/nullScene.js";
import { replay } from "../support/replay.js";

const { run } = useBrowser({ "/": process.env.TEST_PAGE, "/havok/": "node_modules/@babylonjs/havok/lib/esm" });
const host = useNullScene();

test("Node gets the browser's heights, rays, soils and physics, bit for bit", async () => {
    const onServer = await replay(host.scene, readFileSync("node_modules/@babylonjs/havok/lib/esm/HavokPhysics.wasm"));
    const inBrowser = await run(async () =>
        replay((await stage()).scene, await (await fetch("havok/HavokPhysics.wasm")).arrayBuffer()),
    );
    expect(JSON.stringify(onServer)).not.toContain("null");
    expect(new Set(onServer.heights).size).toBe(200);
    expect(inBrowser).toEqual(onServer);
});

test("a click in the page picks the terrain", async () => {
    await run(async () => {
        const { create, scene, settle, canvas } = await stage();
        scene.attachControl();
        globalThis.terrain = await create(grid(513, 513, rough), {}, PLAIN);
        await settle(terrain);
        globalThis.picked = new Promise((resolve) => (scene.onPointerDown = (_, pick) => resolve(pick)));
        canvas.dispatchEvent(
            new PointerEvent("pointerdown", { clientX: 128, clientY: 72, pointerType: "mouse", pointerId: 1, bubbles: true }),
        );
    });
    const result = await run(async () => {
        const { pickedMesh, pickedPoint } = await picked;
        return [pickedMesh === terrain.groundMesh, pickedPoint.y - terrain.getHeightAtCoordinates(pickedPoint.x, pickedPoint.z)];
    });
    expect(result).toEqual([true, expect.closeTo(0, 3)]);
});
