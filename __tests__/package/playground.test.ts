import { describe, expect, test } from "@jest/globals";
import { readdirSync, readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { listBabylonImports } from "../../scripts/bundleScript.js";
import { SCRIPT_URL, usePlayground } from "../support/playground.js";

const session = usePlayground();
const [WIDTH, HEIGHT] = [64, 36];
const SKY = [173, 201, 232];

/** What each must have done besides drawing. These run in the page. */
const PROOFS = {
    "firstTerrain.js": () => terrain.getBounds().max.y > 300,
    "nature.js": () => terrain.sky.hour === 16 && terrain.water.seaLevel === 0 && terrain.scatterLayers.length > 4,
    "heightmap.js": () => Math.round(terrain.getHeightAtCoordinates(0, 0)) === 560 - 330,
    "features.js": () =>
        terrain.features.filter(({ warnings }) => warnings.length === 0).length === 3 &&
        terrain.getWaterAtCoordinates(0, 110).depth > 3,
    "soils.js": () => terrain.atlas.soils.at(-1).name === "sandstone" && terrain.atlas.layout !== undefined,
    "shadows.js": () => terrain.shadows.getShadowMap().renderList.length === 12,
    "physics.js": async () => {
        await terrain.addFocus(BABYLON.Vector3.Zero(), 40).whenReadyAsync();
        for (let step = 0; step < 300; step++) scene._advancePhysicsEngineStep(1000 / 60);
        const balls = scene.meshes.filter(({ name }) => name === "ball");
        const clearances = balls.map(({ position: { x, y, z } }) => y - terrain.getHeightAtCoordinates(x, z));
        return balls.length > 0 && clearances.every((clearance) => clearance > 0.8 && clearance < 5);
    },
    "artistMesh.js": () => terrain.raycast(new BABYLON.Ray(new BABYLON.Vector3(0, 12, 0), BABYLON.Vector3.Up()))?.normal.y < 0,
    "voxels.js": async () => {
        const pick = scene.pick(canvas.width / 2, canvas.height / 2);
        const blockAt = () => terrain.source.getBlock(...pick.pickedPoint.subtract(pick.terrainHit.normal.scale(0.5)).asArray());
        const before = blockAt();
        scene.onPointerPick({ shiftKey: true }, pick);
        await new Promise((resolve) => setTimeout(resolve));
        return before === 10 && blockAt() === 0;
    },
    "atlasBlocks.js": () => terrain === undefined,
};

test.each(readdirSync("playground/snippets"))("the snippet %s draws, offline", async (file) => {
    const text = readFileSync(`playground/snippets/${file}`, "utf8");
    expect(text).toContain(`LoadScriptAsync("${SCRIPT_URL}")`);
    await session.runSnippet(text, { width: WIDTH, height: HEIGHT, renders: false });
    const pixels = await session.run(async () => {
        // The snippet's other meshes must not pass for ground.
        for (const mesh of terrain ? scene.meshes : []) if (!mesh.isDescendantOf(terrain)) mesh.layerMask = 0;
        snap();
        await scene.whenReadyAsync(true);
        return snap();
    });
    const colors = Array.from({ length: WIDTH * HEIGHT }, (_, at) => pixels.slice(4 * at, 4 * at + 3));
    const ground = colors.filter((color) => color.some((value, channel) => Math.abs(value - SKY[channel]) > 20));
    expect(ground.length / colors.length).toBeGreaterThan(0.2);
    expect(new Set(ground.map(String)).size).toBeGreaterThan(50);
    expect(await session.run(PROOFS[file])).toBe(true);
});

describe("the script", () => {
    const readScript = async () => (await fetch(session.scriptUrl)).text();

    test("is ASCII, and a second load keeps the first one's classes", async () => {
        expect(await readScript()).not.toMatch(/[^\n -~\t]/);
        const isKept = await session.run(async (url) => {
            await BABYLON.Tools.LoadScriptAsync(url);
            const { TerrainSystem, AtlasMipBlock } = BABYLON_TERRAIN;
            await BABYLON.Tools.LoadScriptAsync(url);
            return [
                BABYLON_TERRAIN.TerrainSystem === TerrainSystem,
                BABYLON.GetClass("BABYLON.AtlasMipBlock") === AtlasMipBlock,
                TerrainSystem.prototype instanceof BABYLON.TransformNode,
            ];
        }, session.scriptUrl);
        expect(isKept).toEqual([true, true, true]);
    });

    test("finds on the global every name and side effect that the library imports", async () => {
        const { names, effects } = await listBabylonImports();
        expect(names).toEqual(expect.arrayContaining(["TransformNode", "PhysicsShapeHeightField"]));
        const found = await session.run(
            (names) => ({
                missing: names.filter((name) => BABYLON[name] === undefined),
                metadata: typeof Symbol.metadata,
                effects: {
                    "Culling/ray.js": typeof new BABYLON.FreeCamera(
                        "camera",
                        BABYLON.Vector3.Zero(),
                        new BABYLON.Scene(new BABYLON.NullEngine()),
                    ).getForwardRay().intersectsBox,
                    "Engines/thinEngine.scissor.js": typeof BABYLON.ThinEngine.prototype.enableScissor,
                    "Materials/Node/Blocks/index.js": typeof BABYLON.GetClass("BABYLON.CustomBlock"),
                    "Materials/colorCurves.js": typeof BABYLON.SerializationHelper._ColorCurvesParser({}).serialize,
                },
            }),
            names,
        );
        expect(found).toEqual({
            missing: [],
            metadata: "symbol",
            effects: Object.fromEntries(effects.map((path) => [path, "function"])),
        });
    });

    test.each([
        ["no Babylon", undefined, /needs Babylon\.js 9\.26\.1 or later.*load babylon\.js first/],
        ["an old Babylon", { Engine: { Version: "9.4.0" } }, /needs Babylon\.js 9\.26\.1 or later.*this is 9\.4\.0/],
        ["a Babylon that lacks a name", { Engine: { Version: "10.0.0" } }, /this 10\.0\.0 has no AbstractMesh/],
    ])("says what is wrong with %s", async (_, BABYLON, message) => {
        const [script, page] = [await readScript(), { BABYLON }];
        expect(() => runInNewContext(script, page)).toThrow(message);
        expect(page).not.toHaveProperty("BABYLON_TERRAIN");
    });
});
