import { HeightmapSource, ProceduralSource } from "babylon-terrain-system";
import { playAsync } from "./play.js";

const SOURCES = {
    file: (bytes) => new HeightmapSource(new Uint8Array(bytes), { width: 100, maxHeight: 255 }),
    function: () => new ProceduralSource({ width: 100, height: (x, z, { base }) => base + 0 * x * z, params: { base: 12 } }),
    module: () => new ProceduralSource({ width: 100, heightModule: "/heights.js" }),
    worker: () =>
        new ProceduralSource({
            width: 100,
            createWorker: () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" }),
        }),
};

globalThis.play = (kind, bytes, options) => playAsync(SOURCES[kind](bytes), options);
