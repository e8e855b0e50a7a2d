import type { AbstractEngine, AbstractEngineOptions } from "@babylonjs/core/Engines/abstractEngine.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";

export type Backend = "webgl2" | "webgpu";

export async function createEngineAsync(
    canvas: HTMLCanvasElement,
    backend: Backend,
    options: AbstractEngineOptions,
): Promise<AbstractEngine> {
    if (backend === "webgl2") return new Engine(canvas, options.antialias, options);
    const { WebGPUEngine } = await import("@babylonjs/core/Engines/webgpuEngine.js");
    const engine = new WebGPUEngine(canvas, options);
    await engine.initAsync();
    return engine;
}
