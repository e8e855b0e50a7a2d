// Exponential shadow maps (Annen et al., 2008), blurred in log space so that nothing overflows. Plain ESM needs the ground in the
// map, or the far background swamps the blur and shadows turn thin and hard. So only texels that hold a caster are averaged, and the
// share that holds none is kept beside the depth, in the same float:
//   value = 2 * (share with no caster, in 31sts) + depth, with depth from 0 to 1
// A caster's own depth is such a value already, and the map is cleared to EMPTY_COLOR.
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Engine } from "@babylonjs/core/Engines/engine.js";
import type { RenderTargetWrapper } from "@babylonjs/core/Engines/renderTargetWrapper.js";
import "@babylonjs/core/Engines/thinEngine.scissor.js";
import { EffectRenderer, EffectWrapper } from "@babylonjs/core/Materials/effectRenderer.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { bindInternalTexture } from "../babylon/materials.js";
import { toLanguage } from "../babylon/shaderDialect.js";
import { watchShader } from "../material/shaderLifetime.js";
import { BLUR_RADIUS, declareMap } from "../material/sunLight.js";
import type { TexelArea } from "./coveredAreas.js";

/** The scratch texture grows in steps of this many texels. */
const SCRATCH_STEP = 128;

/** The blur spreads a caster by its radius, and bounds are rounded to texels. */
const MARGIN = BLUR_RADIUS + 1;
const EVERY_TEXEL: TexelArea = { left: 0, right: Infinity, bottom: 0, top: Infinity };
const WHOLE_MAP = { whole: EVERY_TEXEL, parts: [EVERY_TEXEL] };

/** The first pass reads what the casters wrote, which depth clamping can leave below 0. */
function blurShader(isFirstPass: boolean, isArray: boolean, isWgsl: boolean): string {
    const read = (tap: number): string => {
        const at = isFirstPass
            ? `ivec2(clamp(at.x + ${tap}, 0, last), at.y)`
            : `ivec2(at.x, clamp(at.y + ${tap}, 0, last)) - corner`;
        return `sourceTexel(${at}, int($blurShape.z))`;
    };
    const body = `
    float blurred(vec2 spot) {
        ivec2 corner = ivec2($blurScratch.zw);
        ivec2 at = ${isFirstPass ? "ivec2(spot * $blurScratch.xy) + corner" : "ivec2(spot * $blurShape.y)"};
        int last = int($blurShape.y) - 1;
        vec4 left = max(vec4(${[-3, -2, -1, 0].map(read).join(", ")}), vec4(0.0));
        vec4 right = max(vec4(${[3, 2, 1].map(read).join(", ")}, 62.5), vec4(0.0));
        if (dot(left + right, vec4(1.0)) > 499.9) {
            return 62.5;
        }
        vec4 leftGaps = floor(0.5 * left + 0.25);
        vec4 rightGaps = floor(0.5 * right + 0.25);
        vec4 leftCover = $blurWeights * (1.0 - leftGaps / 31.0);
        vec4 rightCover = $blurWeights * (1.0 - rightGaps / 31.0);
        // Texels with no caster are pushed out of the running for the greatest depth.
        left -= 2.0 * leftGaps + 9.0 * step(vec4(30.5), leftGaps);
        right -= 2.0 * rightGaps + 9.0 * step(vec4(30.5), rightGaps);
        vec4 deeper = max(left, right);
        float deepest = max(max(deeper.x, deeper.y), max(deeper.z, deeper.w));
        float cover = max(dot(leftCover + rightCover, vec4(1.0)), 1e-6);
        float sum = dot(leftCover, exp($blurShape.x * (left - deepest))) + dot(rightCover, exp($blurShape.x * (right - deepest)));
        float gaps = floor(31.5 - 31.0 * cover);
        return mix(2.0 * gaps + clamp(deepest + log(max(sum, 1e-30) / cover) / $blurShape.x, 0.0, 1.0), 62.5, step(30.5, gaps));
    }`;
    const [head, main] = isWgsl
        ? [
              "varying vUV: vec2f;\nuniform blurShape: vec4f;\nuniform blurWeights: vec4f;\nuniform blurScratch: vec4f;",
              "@fragment\nfn main(input: FragmentInputs) -> FragmentOutputs {\nfragmentOutputs.color = vec4f(blurred(input.vUV));\n}",
          ]
        : [
              "varying vec2 vUV;\nuniform vec4 blurShape;\nuniform vec4 blurWeights;\nuniform vec4 blurScratch;",
              "void main(void) {\ngl_FragColor = vec4(blurred(vUV));\n}",
          ];
    return [head, declareMap("source", isArray, isWgsl), toLanguage(body, isWgsl), main].join("\n");
}

/** Blurs the layers of a shadow map in place. */
export class ExponentialBlur {
    private readonly _renderer: EffectRenderer;
    private readonly _passes: EffectWrapper[];
    /** Holds the first pass's result. It is only as large as the areas that have been blurred. */
    private _scratch: RenderTargetWrapper | undefined;

    public constructor(
        private readonly _engine: AbstractEngine,
        isArray: boolean,
    ) {
        const { isWebGPU } = _engine;
        this._renderer = new EffectRenderer(_engine);
        this._passes = [true, false].map(
            (isFirstPass) =>
                new EffectWrapper({
                    engine: _engine,
                    name: `terrainShadowBlur${isFirstPass ? "Across" : "Down"}${isArray ? "Layer" : ""}`,
                    fragmentShader: blurShader(isFirstPass, isFirstPass && isArray, isWebGPU),
                    uniformNames: ["blurShape", "blurWeights", "blurScratch"],
                    samplerNames: ["source"],
                    shaderLanguage: isWebGPU ? ShaderLanguage.WGSL : ShaderLanguage.GLSL,
                }),
        );
    }

    public get isReady(): boolean {
        return this._passes[0].isReady() && this._passes[1].isReady();
    }

    /** `softness` runs from 0, about a texel, to 1, the kernel's whole width. Outside `parts` the map must be empty. */
    public run(map: RenderTargetTexture, layer: number, exponent: number, softness: number, { whole, parts } = WHOLE_MAP): void {
        const engine = this._engine;
        const size = map.getRenderSize();
        // The first pass also fills the rows that the second reads beyond its own.
        const rowMargin = MARGIN + BLUR_RADIUS;
        const cornerX = firstTexel(whole.left - MARGIN, size);
        const cornerY = firstTexel(whole.bottom - rowMargin, size);
        const scratch = this._scratchFor(
            countTexels(cornerX, whole.right + MARGIN, size),
            countTexels(cornerY, whole.top + rowMargin, size),
        );
        const falloff = Math.exp(-0.5 / (0.45 + 1.9 * softness) ** 2);
        const total = 1 + 2 * (falloff + falloff ** 4 + falloff ** 9);
        // On WebGPU the second pass would otherwise overwrite the depths that other materials read.
        const depthWrite = engine.getDepthWrite();
        engine.setDepthWrite(false);
        this._renderer.saveStates();
        for (let pass = 0; pass < 2; pass++) {
            const target = pass === 0 ? scratch : map.renderTarget!;
            const { effect } = this._passes[pass];
            watchShader(effect);
            engine.bindFramebuffer(target, 0, undefined, undefined, true, 0, pass === 0 ? 0 : layer);
            this._renderer.applyEffectWrapper(this._passes[pass]);
            bindInternalTexture(effect, "source", pass === 0 ? map.getInternalTexture() : scratch.texture);
            effect.setFloat4("blurShape", exponent, size, layer, 0);
            effect.setFloat4("blurWeights", falloff ** 9 / total, falloff ** 4 / total, falloff / total, 1 / total);
            effect.setFloat4("blurScratch", scratch.width, scratch.height, cornerX, cornerY);
            for (const { left, right, bottom, top } of parts) {
                const margin = pass === 0 ? rowMargin : MARGIN;
                const x = firstTexel(left - MARGIN, size);
                const y = firstTexel(bottom - margin, size);
                const width = countTexels(x, right + MARGIN, size);
                const height = countTexels(y, top + margin, size);
                if (pass === 0) (engine as Engine).enableScissor(x - cornerX, y - cornerY, width, height);
                else (engine as Engine).enableScissor(x, y, width, height);
                this._renderer.draw();
            }
            (engine as Engine).disableScissor();
            engine.unBindFramebuffer(target, true);
        }
        this._renderer.restoreStates();
        engine.setDepthWrite(depthWrite);
    }

    /** The next run makes it again. */
    public freeScratch(): void {
        this._scratch?.dispose();
        this._scratch = undefined;
    }

    public dispose(): void {
        this.freeScratch();
        this._renderer.dispose();
        for (const pass of this._passes) pass.dispose();
    }

    private _scratchFor(width: number, height: number): RenderTargetWrapper {
        const old = this._scratch;
        if (old && old.width >= width && old.height >= height) return old;
        const grow = (needed: number, present = 0): number => Math.max(SCRATCH_STEP * Math.ceil(needed / SCRATCH_STEP), present);
        const size = { width: grow(width, old?.width), height: grow(height, old?.height) };
        old?.dispose();
        this._scratch = (this._engine as Engine).createRenderTargetTexture(size, {
            type: Constants.TEXTURETYPE_FLOAT,
            format: Constants.TEXTUREFORMAT_R,
            samplingMode: Constants.TEXTURE_NEAREST_SAMPLINGMODE,
            generateDepthBuffer: false,
            generateMipMaps: false,
        });
        return this._scratch;
    }
}

/** The texel of a map that holds the position `from`, or the nearest to it. */
function firstTexel(from: number, size: number): number {
    return Math.min(Math.max(Math.floor(from), 0), size - 1);
}

/** How many texels of a map lie between the texel `first` and the position `to`. At least 1. */
function countTexels(first: number, to: number, size: number): number {
    return Math.max(Math.min(Math.ceil(to), size) - first, 1);
}
