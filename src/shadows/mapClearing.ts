import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { Color4 } from "@babylonjs/core/Maths/math.color.js";

/** A texel with no caster. exponentialBlur.ts explains the value. */
export const EMPTY_COLOR = new Color4(62.5, 0, 0, 1);

/** Glow layers and other effects can leave blending on, which would mix depths, and is an error on WebGPU. */
export function stopBlending(engine: AbstractEngine): void {
    engine.setAlphaMode(Constants.ALPHA_DISABLE);
}
