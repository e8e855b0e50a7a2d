// Runs in Chromium. It gives the README's code an empty scene, and takes the picture once that code has run.
import { Engine, Scene } from "@babylonjs/core";
import { TerrainSystem } from "babylon-terrain-system";

const { searchParams } = new URL(location.href);
const width = Number(searchParams.get("width"));
const canvas = Object.assign(document.createElement("canvas"), { width, height: Math.round((width * 9) / 16) });
const engine = new Engine(canvas, true);

export const scene = new Scene(engine);

/** Resolves to a JPEG, in base 64. */
export async function takePictureAsync() {
    const terrains = scene.transformNodes.filter((node) => node instanceof TerrainSystem);
    const render = () => {
        engine.beginFrame();
        scene.render();
        engine.endFrame();
    };
    // The first frame asks for detail, and the second draws the shadows of that detail.
    for (let pass = 0; pass < 2; pass++) {
        render();
        await Promise.all(terrains.map((terrain) => terrain.whenSettledAsync()));
        await scene.whenReadyAsync(true);
    }
    render();
    return canvas.toDataURL("image/jpeg", 0.88).split(",")[1];
}
