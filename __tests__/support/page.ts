// Runs in Chromium. Tests reach the library as `T`, Babylon as `B`, and the helpers below as globals.
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { Color3, Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Scene } from "@babylonjs/core/scene.js";
import { encode } from "fast-png";
import { contextOf } from "../../bench/context.js";
import { fillCacheAsync } from "../../bench/nearCache.js";
import { compareOutlines } from "../../bench/outline.js";
import { createEngineAsync } from "../../playground/createEngine.js";
import { effectsOf } from "../../src/plugins/effects/sceneEffects.js";
import { windOf } from "../../src/plugins/weather/wind.js";
import * as T from "../../src/index.js";
import * as waterHelpers from "../water/waterPage.js";
import * as B from "./babylon.js";
import * as meshes from "./meshes.js";
import { replay } from "./replay.js";
import * as shaderHelpers from "./shaderPage.js";
import * as shadowHelpers from "./shadowPage.js";
import * as soilHelpers from "./soilPage.js";
import * as terrains from "./terrains.js";

class Picture {
    constructor(
        public data,
        public width,
        public height,
    ) {}

    at(x, y) {
        const start = 4 * (Math.floor(y) * this.width + Math.floor(x));
        return [...this.data.subarray(start, start + 3)];
    }

    isSky(x, y) {
        const start = 4 * (y * this.width + x);
        return this.data[start] > 250 && this.data[start + 1] < 5 && this.data[start + 2] > 250;
    }

    count(test) {
        let count = 0;
        for (let y = 0; y < this.height; y++) for (let x = 0; x < this.width; x++) if (test(x, y)) count++;
        return count;
    }

    /** Share of the picture that is not background. */
    get coverage() {
        return this.count((x, y) => !this.isSky(x, y)) / (this.width * this.height);
    }

    /** Mean, and largest, difference of a channel; and the share of pixels that differ by more than `tolerance`. */
    compare(other, tolerance = 12, include = (_x, _y) => true) {
        let [sum, worst, over] = [0, 0, 0];
        const counted = this.count((x, y) => {
            if (!include(x, y)) return false;
            const theirs = other.at(x, y);
            const difference = Math.max(...this.at(x, y).map((value, channel) => Math.abs(value - theirs[channel])));
            sum += difference;
            worst = Math.max(worst, difference);
            if (difference > tolerance) over++;
            return true;
        });
        return { mean: sum / counted, worst, over: over / counted };
    }
}

/** A scene with a magenta background, a camera, a sun and a sky light. */
async function stage({ width = 256, height = 144, rightHanded = false, engineOptions = {} } = {}) {
    const canvas = Object.assign(document.body.appendChild(document.createElement("canvas")), { width, height });
    const engine = await createEngineAsync(canvas, globalThis.backend ?? "webgl2", { antialias: false, ...engineOptions });
    (engine as any)._device?.addEventListener("uncapturederror", (event) => console.error(`GPU: ${event.error.message}`));
    const scene = new Scene(engine);
    scene.useRightHandedSystem = rightHanded;
    scene.clearColor = new Color4(1, 0, 1, 1);
    const camera = Object.assign(new FreeCamera("camera", new Vector3(0, 200, -400), scene), { minZ: 0.5, maxZ: 50000 });
    camera.setTarget(Vector3.Zero());
    const sun = Object.assign(new DirectionalLight("sun", new Vector3(-0.5, -0.6, 0.4), scene), { intensity: 0.7 });
    const sky = Object.assign(new HemisphericLight("sky", Vector3.Up(), scene), { intensity: 0.3, groundColor: Color3.Black() });
    sun.specular = sky.specular = Color3.Black();
    const copy = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    // The last picture must not show through a transparent one.
    copy.globalCompositeOperation = "copy";

    const frame = () => {
        engine.beginFrame();
        scene.render();
        engine.endFrame();
    };
    const snap = () => {
        frame();
        copy.drawImage(canvas, 0, 0);
        return new Picture(copy.getImageData(0, 0, width, height).data, width, height);
    };
    const look = (from, to) => {
        camera.position.fromArray(from);
        camera.setTarget(Vector3.FromArray(to));
    };
    /** The picture once the terrains have settled and every shader has compiled. */
    const settle = async (...settling) => {
        frame();
        await Promise.all(settling.map((terrain) => terrain.whenSettledAsync()));
        frame();
        await scene.whenReadyAsync(true);
        frame();
        return snap();
    };
    /** Where a world point is in the picture. */
    const project = (point) => {
        const { x, y } = Vector3.Project(
            Vector3.FromArray(point),
            B.Matrix.Identity(),
            scene.getTransformMatrix(),
            camera.viewport.toGlobal(width, height),
        );
        return [x, y];
    };
    /** Looks straight down on a square `size` metres high, with +z at the top. */
    const lookDown = (size, x = 0, z = 0) => {
        camera.mode = 1;
        Object.assign(camera, {
            orthoTop: size / 2,
            orthoBottom: -size / 2,
            orthoLeft: (-size * width) / height / 2,
            orthoRight: (size * width) / height / 2,
        });
        camera.position.set(x, 3000, z);
        camera.rotation.set(rightHanded ? -Math.PI / 2 : Math.PI / 2, 0, 0);
    };
    const create = (input, sourceOptions = {}, options = {}) =>
        T.TerrainSystem.CreateAsync("terrain", { source: new T.HeightmapSource(input, sourceOptions), ...options }, scene);
    return { canvas, engine, scene, camera, sun, sky, frame, snap, look, lookDown, settle, project, create };
}

/** The exact surface as one plain mesh, centred like a terrain in a left-handed scene. */
function exactMesh({ heights, columns, rows }, width, scene) {
    const cell = width / (columns - 1);
    const data = new B.VertexData();
    data.positions = new Float32Array(heights.length * 3);
    data.indices = new Uint32Array((columns - 1) * (rows - 1) * 6);
    for (let row = 0, at = 0, next = 0; row < rows; row++) {
        for (let column = 0; column < columns; column++, at++) {
            data.positions.set([(column - (columns - 1) / 2) * cell, heights[at], ((rows - 1) / 2 - row) * cell], at * 3);
            if (column + 1 === columns || row + 1 === rows) continue;
            data.indices.set([at + columns, at + columns + 1, at, at + columns + 1, at + 1, at], 6 * next++);
        }
    }
    const mesh = new B.Mesh("exact", scene);
    data.applyToMesh(mesh);
    mesh.material = Object.assign(new B.StandardMaterial("exact", scene), {
        disableLighting: true,
        emissiveColor: Color3.Green(),
    });
    return mesh;
}

/** A PNG data URL whose pixels are `color(x, y)`, as RGB or RGBA bytes. */
function image(width, height, color) {
    const data = new Uint8Array(width * height * 4).fill(255);
    for (let at = 0; at < width * height; at++) data.set(color(at % width, Math.floor(at / width)), 4 * at);
    return `data:image/png;base64,${btoa(Array.from(encode({ width, height, data }), (byte) => String.fromCharCode(byte)).join(""))}`;
}

const checks = () => image(64, 64, (x, y) => ((x ^ y) & 16 ? [230, 220, 200] : [40, 60, 30]));

/** Options for tests that are about geometry: one plain soil, and no textures to make or blend. */
const PLAIN = { soils: [{ name: "grey", albedo: new Color3(0.7, 0.7, 0.7) }], soilTextureSize: 32, nearRange: 0 };

const pause = (milliseconds = 0) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Takes the context away, and resolves when the engine has restored it. */
async function loseContext(engine) {
    const restored = new Promise((resolve) => engine.onContextRestoredObservable.addOnce(resolve));
    if (engine.isWebGPU) {
        engine._device.destroy();
    } else {
        const extension = engine._gl.getExtension("WEBGL_lose_context");
        extension.loseContext();
        await pause(300);
        extension.restoreContext();
    }
    await restored;
}

Object.assign(globalThis, {
    loseContext,
    T,
    B,
    stage,
    exactMesh,
    compareOutlines,
    contextOf,
    effectsOf,
    windOf,
    fillCacheAsync,
    image,
    checks,
    PLAIN,
    replay,
    pause,
    ...terrains,
    ...meshes,
    ...soilHelpers,
    ...shaderHelpers,
    ...shadowHelpers,
    ...waterHelpers,
});
