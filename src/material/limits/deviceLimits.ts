import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";

/** The most that one stage of a shader may have. */
export interface StageLimits {
    textures: number;
    samplers: number;
    varyings: number;
}

export function limitsOf(engine: AbstractEngine, isVertex: boolean): StageLimits {
    const caps = engine.getCaps();
    const webGpu = engine.isWebGPU ? (engine as WebGPUEngine).currentLimits : undefined;
    return {
        textures: isVertex ? caps.maxVertexTextureImageUnits : caps.maxTexturesImageUnits,
        samplers: webGpu?.maxSamplersPerShaderStage ?? Infinity,
        // Babylon's fragment stage always asks which way a triangle faces, which counts as one. WebGL packs varyings as it likes.
        varyings: webGpu ? caps.maxVaryingVectors - (isVertex ? 0 : 1) : Infinity,
    };
}
