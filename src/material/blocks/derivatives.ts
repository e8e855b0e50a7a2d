import type { ShaderWriter } from "../shaderWriter.js";

const HAS_DERIVATIVES = `
// Whether uv changes from pixel to pixel by about dx and dy. It does not where a neighbouring pixel reads something else.
bool hasDerivatives(vec2 uv, vec2 dx, vec2 dy) {
    vec2 mismatch = abs(dFdx(uv) - dx) + abs(dFdy(uv) - dy);
    vec2 allowed = 0.25 * (abs(dx) + abs(dy));
    return mismatch.x + mismatch.y <= allowed.x + allowed.y;
}`;

/** Declares `hasDerivatives`, which must be called in no branch. */
export function declareDerivativeCheck(shader: ShaderWriter): void {
    shader.functions("hasDerivatives", HAS_DERIVATIVES);
}
