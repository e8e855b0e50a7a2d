// Pieces of shader code that several materials share. They are written in the dialect of `babylon/shaderDialect.ts`.
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { toLanguage } from "../../babylon/shaderDialect.js";

export interface ShaderPart {
    /** In capitals, and starting with `TERRAIN_`. Parts with the same name must have the same code. */
    readonly name: string;
    /** The parts whose functions or uniforms this one uses. */
    readonly needs?: readonly ShaderPart[];
    /** The length of each array of vec4. The code reads `$name[row]`, and `effect.setArray4` sets the array. */
    readonly uniforms?: Readonly<Record<string, number>>;
    /** 2D textures that can be filtered. On WebGPU, each must be bound for every draw. */
    readonly textures?: readonly string[];
    readonly functions: string;
}

/** With a floating origin, a shader's world positions are relative to the camera. Adding `terrainWorldOffset()` makes them absolute. */
export const WORLD_OFFSET: ShaderPart = {
    name: "TERRAIN_WORLD_OFFSET",
    uniforms: { terrainOffset: 1 },
    functions: `
        vec3 terrainWorldOffset() {
            return $terrainOffset[0].xyz;
        }`,
};

const offsetRow = [0, 0, 0, 0];

export function bindWorldOffset(effect: Effect, scene: Scene): void {
    (scene.floatingOriginOffset as Vector3).toArray(offsetRow);
    effect.setArray4("terrainOffset", offsetRow);
}

/** Lists the parts with all that they need, each once and after its needs. */
function withNeeds(parts: readonly ShaderPart[]): ShaderPart[] {
    return [...new Set(parts.flatMap((part) => [...withNeeds(part.needs ?? []), part]))];
}

export function uniformsOf(parts: readonly ShaderPart[]): string[] {
    return withNeeds(parts).flatMap((part) => Object.keys(part.uniforms ?? {}));
}

export function texturesOf(parts: readonly ShaderPart[]): string[] {
    return withNeeds(parts).flatMap((part) => part.textures ?? []);
}

/**
 * Declares the parts and all that they need, for either stage. Each has an include guard, so several plugins of one material can
 * declare the same part.
 */
export function declareParts(parts: readonly ShaderPart[], isWgsl: boolean): string {
    return withNeeds(parts)
        .map((part) => declarePart(part, isWgsl))
        .join("");
}

function declarePart({ name, uniforms = {}, textures = [], functions }: ShaderPart, isWgsl: boolean): string {
    const arrays = Object.entries(uniforms).map(([array, rows]) =>
        isWgsl ? `uniform ${array}: array<vec4f, ${rows}>;` : `uniform vec4 ${array}[${rows}];`,
    );
    const samplers = textures.map((texture) =>
        isWgsl ? `var ${texture}Sampler: sampler;\nvar ${texture}: texture_2d<f32>;` : `uniform highp sampler2D ${texture};`,
    );
    const guard = `DECLARED_${name}`;
    return [`#ifndef ${guard}`, `#define ${guard}`, ...arrays, ...samplers, toLanguage(functions, isWgsl), "#endif", ""].join(
        "\n",
    );
}
