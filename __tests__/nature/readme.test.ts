import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { expect, test } from "@jest/globals";
import { readPictureCode } from "../../scripts/picture/readCode.js";
import { TerrainSystem } from "../../src/index.js";
import { useNullScene } from "../support/nullScene.js";

const host = useNullScene();

test("the code under the README's picture makes a landscape, with a camera above its ground", async () => {
    // The manual's tests compile the block with its imports.
    const body = readPictureCode().code.replace(/^import .*/gm, "");
    const names = { DirectionalLight, FreeCamera, TerrainSystem, Vector3, scene: host.scene };
    await new Function(...Object.keys(names), `return (async () => { ${body} })();`)(...Object.values(names));

    const terrain = host.scene.transformNodes.find((node) => node instanceof TerrainSystem);
    const { position } = host.scene.activeCamera;
    await terrain.addFocus(position, 5).whenReadyAsync();
    expect(position.y).toBeGreaterThan(Math.max(terrain.getHeightAtCoordinates(position.x, position.z) ?? 0, 0));
    expect([terrain.sky, terrain.water]).not.toContain(undefined);
    expect(terrain.scatterLayers.length).toBeGreaterThan(4);
});
