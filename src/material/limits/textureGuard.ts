import type { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { markFailed, processedCodeOf } from "../../babylon/materials.js";
import { TerrainError } from "../../core/terrainError.js";
import type { HeldShader, ShaderFitter } from "./shaderFitter.js";

/** Shaders that are known to fit their device. */
const fitting = new WeakSet<Effect>();

/** A quick count over both stages together, which errs on the side of too many. No sampler comes without a texture. */
function mayExceedLimits(effect: Effect): boolean {
    const engine = effect.getEngine() as WebGPUEngine;
    const caps = engine.getCaps();
    const code = processedCodeOf(effect);
    const textures = new Set(code.match(/uniform[\w ]+sampler[\w ]+|var +\w+ *: *texture/g)).size;
    const limit = Math.min(caps.maxTexturesImageUnits, engine.currentLimits?.maxSamplersPerShaderStage ?? Infinity);
    return textures > limit || code.includes(`@location(${caps.maxVaryingVectors - 1})`);
}

function markFitting(effect: Effect): void {
    fitting.add(effect);
    Reflect.deleteProperty(effect, "isReady");
}

/**
 * Keeps a material from drawing with a shader that has more textures than the device allows, which on WebGPU stops the whole frame.
 * The code that makes a smaller shader is loaded when it is first needed.
 */
export class TextureGuard {
    public fitter: ShaderFitter | undefined;
    private readonly _held = new WeakMap<Effect, HeldShader>();
    private readonly _observer;
    private _isDisposed = false;

    public constructor(
        private readonly _material: Material,
        private readonly _onNotice: (notice: TerrainError) => void,
    ) {
        this._observer = _material.onEffectCreatedObservable.add(({ effect, subMesh }) => {
            if (subMesh && !fitting.has(effect)) this._hold(effect, subMesh);
        });
    }

    public dispose(): void {
        this._isDisposed = true;
        this._observer.remove(true);
        this.fitter?.dispose();
    }

    /** The shader counts as not ready until it is known to fit. Meanwhile Babylon draws with the one before it. */
    private _hold(effect: Effect, subMesh: SubMesh): void {
        const defines = subMesh.materialDefines as MaterialDefines;
        if (this._held.get(effect)?.users.add(defines)) return;
        const held = { effect, defines: String(defines), users: new Set([defines]), mesh: subMesh.getMesh() };
        this._held.set(effect, held);
        const wasReady = effect.isReady.bind(effect);
        let isCounted = false;
        effect.isReady = () => {
            // The guard of another material may hold the same shader, and must have its turn.
            wasReady();
            if (!isCounted && processedCodeOf(effect)) {
                isCounted = true;
                if (mayExceedLimits(effect)) void this._fitAsync(held);
                else markFitting(effect);
            }
            return fitting.has(effect) && effect.isReady();
        };
    }

    private async _fitAsync(held: HeldShader): Promise<void> {
        try {
            const { ShaderFitter } = await import("./shaderFitter.js");
            if (!this._isDisposed) this.fitter ??= new ShaderFitter(this._material, this._onNotice);
            if (this._isDisposed || this.fitter!.review(held) === "fits") markFitting(held.effect);
        } catch (error) {
            // The code did not load. The shader then counts as one that did not compile, so that nobody waits for it.
            const notice = TerrainError.From(error, "A material has too many textures");
            markFailed(held.effect, notice.message);
            this._onNotice(notice);
        }
    }
}
