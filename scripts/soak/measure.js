// What the page can count for itself.
import { GlCounter } from "../../bench/glCounter.js";

const GL_OBJECTS = ["Buffer", "Texture", "Framebuffer", "Renderbuffer", "VertexArray", "Program", "Shader", "Sampler", "Query"];

/** Has `watch` told of each call: its result, its first argument and its object. */
function after(owner, name, watch) {
    const original = owner[name];
    owner[name] = function (...values) {
        const result = original.apply(this, values);
        watch(result, values[0], this);
        return result;
    };
}

function watchWebGl(canvas) {
    const gl = canvas.getContext("webgl2", { antialias: false, stencil: true });
    const counter = new GlCounter(gl);
    const living = new Set();
    for (const kind of GL_OBJECTS) {
        after(gl, `create${kind}`, (made) => living.add(made));
        after(gl, `delete${kind}`, (_, gone) => living.delete(gone));
    }
    return () => ({ gpuMB: counter.allBytes / 1e6, gpuObjects: living.size });
}

/** A living shader keeps as many uniform buffers as its busiest frame took, so their number is a matter of luck. */
const countSpareBuffers = (engine) => engine._uniformBuffers.reduce((sum, { _freeSlots }) => sum + (_freeSlots?.length ?? 0), 0);

/** Only buffers and textures are destroyed by a call. A texel counts as four bytes, whatever its format. */
function watchWebGpu() {
    const living = new Map();
    after(GPUDevice.prototype, "createBuffer", (buffer) => living.set(buffer, buffer.size));
    after(GPUDevice.prototype, "createTexture", (texture) => {
        const { width, height, depthOrArrayLayers, mipLevelCount } = texture;
        living.set(texture, 4 * width * height * depthOrArrayLayers * (mipLevelCount > 1 ? 4 / 3 : 1));
    });
    for (const { prototype } of [GPUBuffer, GPUTexture])
        after(prototype, "destroy", (_result, _value, gone) => living.delete(gone));
    return (engine) => ({
        gpuMB: living.values().reduce((sum, bytes) => sum + bytes, 0) / 1e6,
        gpuObjects: living.size - countSpareBuffers(engine),
    });
}

/** Call it before the engine is made. Returns a function that, given the engine, tells what has been made and not yet freed. */
export function watchGpu(canvas, backend) {
    return backend === "webgpu" ? watchWebGpu() : watchWebGl(canvas);
}

export function countHavok(havok) {
    const [, [havokBodies, havokShapes]] = havok.HP_GetStatistics();
    return { havokMB: havok.HEAPU8.length / 1e6, havokBodies, havokShapes };
}

/** The browser collects garbage first. */
export async function weighWorkersAsync() {
    const { breakdown } = await performance.measureUserAgentSpecificMemory();
    const workers = breakdown.filter(({ attribution }) => attribution[0]?.scope === "DedicatedWorkerGlobalScope");
    if (workers.length === 0) throw new Error("The browser weighed no worker.");
    return { largestWorkerMB: Math.max(...workers.map(({ bytes }) => bytes)) / 1e6 };
}

const countObservers = (owner) => Object.values(owner).reduce((sum, value) => sum + (value?.observers?.length ?? 0), 0);

export function countScene(scene) {
    const engine = scene.getEngine();
    const { imageProcessingConfiguration, lights, cameras, transformNodes, materials } = scene;
    const owners = [scene, engine, imageProcessingConfiguration, ...lights, ...cameras, ...transformNodes, ...materials];
    return {
        meshes: scene.meshes.length,
        nodes: transformNodes.length,
        geometries: scene.geometries.length,
        textures: scene.textures.length,
        materials: materials.length,
        effects: Object.keys(engine._compiledEffects).length,
        observers: owners.reduce((sum, owner) => sum + countObservers(owner), 0),
    };
}
