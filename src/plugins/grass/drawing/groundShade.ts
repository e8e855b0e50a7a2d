// Blades cast no shadows, so the ground between them would be brighter than they are. Near the camera, a sheet that lies just
// above the ground darkens it by as much as the blades that are drawn there would.
import { float, toLanguage } from "../../../babylon/shaderDialect.js";
import type { ShaderPart } from "../../effects/shaderPart.js";
import { LAYER, PATCH_CELLS } from "../baking/tileLayout.js";
import { BLADE_GROUND, BLADE_NOISE } from "./bladeGround.js";
import { SHADE_RANGE } from "./bladeLevels.js";
import { grassRow } from "./grassUniforms.js";

/** The vertex stage. It has the same `grassMakeVertex` as the blades, and the alpha of `grassAlbedo` is the darkness. */
export const GROUND_SHADE: ShaderPart = {
    name: "TERRAIN_GROUND_SHADE",
    needs: [BLADE_NOISE, BLADE_GROUND],
    functions: `
        vec3 grassPosition;
        vec3 grassNormal;
        vec4 grassAlbedo;

        void grassMakeVertex(vec4 vertex, vec4 frame, vec4 cell, vec4 run, mat4 toWorld, mat4 toClip) {
            // A corner is read from just inside its own cell, since the next cell may be bare or at another height.
            vec2 spot = (vertex.xy + mix(vec2(0.001), vec2(0.999), vertex.zw)) / ${float(PATCH_CELLS)};
            float stored = grassReadHeight(cell.xy, spot);
            vec2 level = frame.xy + (vertex.xy + vertex.zw) * ${grassRow("cell")}.xy;
            vec3 foot = vec3(level.x, frame.z + stored * frame.w, level.y);
            float metres = distance(foot, ${grassRow("eye")}.xyz);
            float lift = 0.01 + (1.0 + ${grassRow("look")}.w) * grassPixelAt(foot, toWorld, toClip);
            grassPosition = step(0.5, stored) * (foot + vec3(0.0, min(lift, 0.25 * ${grassRow("size")}.y), 0.0));
            grassNormal = vec3(0.0, 1.0, 0.0);

            float cover = grassCoverAt(foot, grassReadLayer(cell.xy, spot, ${LAYER.color}).a) * smoothstep(0.0, 1.0, run.y);
            float height = ${grassRow("size")}.y * grassStatureOf(grassMeadowAt(cell.zw + spot)) * cover * cover;
            float patchArea = ${float(PATCH_CELLS ** 2)} * ${grassRow("cell")}.x * ${grassRow("cell")}.y;
            float blades = ${grassRow("size")}.x / patchArea / grassThinningAt(metres);
            float fade = 1.0 - smoothstep(0.0, ${float(SHADE_RANGE)} * ${grassRow("size")}.z, metres);
            grassAlbedo = vec4(0.0, 0.0, 0.0, 0.62 * fade * (1.0 - exp(-0.012 * blades * height)));
        }`,
};

export function shadeFragment(isWgsl: boolean): Record<string, string> {
    const darkness = `${isWgsl ? "fragmentInputs." : ""}grassAlbedoAt.a`;
    return { CUSTOM_FRAGMENT_BEFORE_FOG: toLanguage(`color = vec4(0.0, 0.0, 0.0, clamp(${darkness}, 0.0, 1.0));`, isWgsl) };
}
