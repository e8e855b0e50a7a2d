// Weighs the process after garbage collection, the workers too. It must be imported before any of them starts.
import threads from "node:worker_threads";

const ANSWER_WHEN_ASKED = `{
    const { port1: port } = process.getBuiltinModule("node:worker_threads").workerData;
    port.on("message", () => (gc(), gc(), port.postMessage(process.memoryUsage())));
}`;

const living = new Set();

threads.Worker = class extends threads.Worker {
    constructor(script, options) {
        const { port1, port2 } = new MessageChannel();
        super(ANSWER_WHEN_ASKED + script, { ...options, workerData: { port1 }, transferList: [port1] });
        living.add(port2);
        port2.once("close", () => living.delete(port2)).unref();
    }
};

/** A worker that ends meanwhile weighs nothing. */
function weighAsync(port) {
    return new Promise((resolve) => {
        const answer = ({ heapUsed = 0, external = 0 }) => {
            port.off("message", answer).off("close", answer);
            resolve(heapUsed + external);
        };
        port.on("message", answer).on("close", answer).postMessage("weigh");
    });
}

const countObservers = (owner) => Object.values(owner).reduce((sum, value) => sum + (value?.observers?.length ?? 0), 0);

export async function measureAsync(scene) {
    const engine = scene.getEngine();
    const workers = await Promise.all([...living].map(weighAsync));
    // Array buffers are freed after the collection that finds them.
    gc();
    gc();
    // `arrayBuffers` would leave out those that came from a worker.
    const { heapUsed, external, rss } = process.memoryUsage();
    const owners = [
        scene,
        engine,
        scene.imageProcessingConfiguration,
        ...scene.lights,
        ...scene.cameras,
        ...scene.transformNodes,
    ];
    return {
        heapMB: heapUsed / 1e6,
        buffersMB: external / 1e6,
        largestWorkerMB: Math.max(0, ...workers) / 1e6,
        residentMB: rss / 1e6,
        threads: workers.length,
        meshes: scene.meshes.length,
        geometries: scene.geometries.length,
        textures: scene.textures.length,
        gpuTextures: engine.getLoadedTexturesCache().length,
        materials: scene.materials.length,
        effects: Object.keys(engine._compiledEffects).length,
        observers: owners.reduce((sum, owner) => sum + countObservers(owner), 0),
    };
}
