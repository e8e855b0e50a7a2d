// Shows each scene in turn and posts a report, so no browser needs a driver. The check takes a screenshot before it answers.
import "../../support/page.js";
import { hashHeightsAsync } from "./heightHashes.js";
import { BAR_HEIGHT, barColorOf, HEIGHT, WIDTH } from "./marker.js";
import { SCENES } from "./scenes.js";

const report = (message) => fetch("/", { method: "POST", body: JSON.stringify(message) });

const problems = [];
addEventListener("error", (event) => problems.push(event.message));
addEventListener("unhandledrejection", (event) => problems.push(String(event.reason)));
console.error = console.warn = (...parts) => problems.push(parts.join(" "));

async function showAsync({ build, engineOptions = {} }, sceneIndex) {
    const bar = document.createElement("div");
    bar.style.cssText = `width: ${WIDTH}px; height: ${BAR_HEIGHT}px`;
    document.body.replaceChildren(bar);
    const host = await stage({ width: WIDTH, height: HEIGHT, engineOptions });
    // Firefox offers no texture large enough for the static shadow while it resists fingerprinting, so the sun stands high.
    host.sun.direction.set(-0.25, -1, 0.2);
    const terrain = await build(host);
    terrain.onErrorObservable.add((error) => problems.push(String(error)));
    await host.settle(terrain);
    await new Promise(requestAnimationFrame);
    host.frame();
    bar.style.background = `rgb(${barColorOf(sceneIndex)})`;
    const gl = host.canvas.getContext("webgl2");
    await report({ sceneIndex, isMultisampled: gl.getParameter(gl.SAMPLES) > 1 });
    host.engine.dispose();
}

function canReadCanvas() {
    const context = new OffscreenCanvas(8, 8).getContext("2d");
    context.fillStyle = "#fff";
    context.fillRect(0, 0, 8, 8);
    return context.getImageData(0, 0, 8, 8).data.every((byte) => byte === 255);
}

let hashes;
try {
    for (const [sceneIndex, scene] of SCENES.entries()) await showAsync(scene, sceneIndex);
    hashes = await hashHeightsAsync();
} catch (error) {
    problems.push(`${error}\n${error.stack}`);
}
await report({ hashes, problems, canReadCanvas: canReadCanvas() });
