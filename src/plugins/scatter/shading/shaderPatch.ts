// Code that scatter puts into the shaders of its own meshes: the materials' and the shadow map's alike.
//
// It is written in the dialect of `babylon/shaderDialect.ts`, with four additions:
// - `in.name` reads an attribute or, in a fragment shader, a varying; and `out.name` writes an output.
// - `scene.name` reads one of Babylon's scene uniforms.
// - `pixel.xy` is the fragment's place in pixels.
// - `replace vec3 name = value;` gives a varying another value for the rest of the fragment shader.
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { toLanguage } from "../../../babylon/shaderDialect.js";
import { declareParts, texturesOf, uniformsOf, type ShaderPart } from "../../effects/shaderPart.js";

export type ShaderKind = "standard" | "pbr" | "shadow";
export type Stage = "vertex" | "fragment";

export interface StagePatch {
    readonly parts: readonly ShaderPart[];
    /** Statements, by the name of Babylon's injection point. */
    statements(kind: ShaderKind): Record<string, string>;
}

export interface ShaderPatch {
    /** The define that switches it on. */
    readonly name: string;
    /** Patches with lower numbers come first at an injection point. */
    readonly priority: number;
    /** Each is a vec4. */
    readonly attributes?: readonly string[];
    readonly varyings?: readonly string[];
    /** Float textures that the vertex shader reads with `texelFetch`. */
    readonly dataTextures?: readonly string[];
    /** Babylon's defines that must be off wherever the patch is on. */
    readonly forbids?: readonly string[];
    readonly vertex: StagePatch;
    readonly fragment?: StagePatch;
}

/** A patch, and the way to set its uniforms for one mesh. */
export interface BoundPatch {
    readonly patch: ShaderPatch;
    bind(effect: Effect, subMesh: SubMesh): void;
}

export function uniformNamesOf({ vertex, fragment }: ShaderPatch): string[] {
    return uniformsOf([...vertex.parts, ...(fragment?.parts ?? [])]);
}

export function samplerNamesOf({ vertex, fragment, dataTextures = [] }: ShaderPatch): string[] {
    return [...texturesOf([...vertex.parts, ...(fragment?.parts ?? [])]), ...dataTextures];
}

/** The code for each injection point of one stage, under the patch's define. */
export function codeOf(patch: ShaderPatch, stage: Stage, kind: ShaderKind, isWgsl: boolean): Record<string, string> {
    const guarded = (code: string): string => `#ifdef ${patch.name}\n${code}\n#endif\n`;
    const code = { [`CUSTOM_${stage.toUpperCase()}_DEFINITIONS`]: guarded(declarationsOf(patch, stage, isWgsl)) };
    for (const [point, statements] of Object.entries(patch[stage]?.statements(kind) ?? {})) {
        code[point] = guarded(translate(statements, stage, isWgsl));
        // In WGSL, a PBR shader reads some varyings from its parameter, which cannot be written to.
        if (isWgsl && kind === "pbr" && /\breplace /.test(statements)) code["!\\binput\\.(v\\w+)"] = "fragmentInputs.$1";
    }
    return code;
}

function declarationsOf(patch: ShaderPatch, stage: Stage, isWgsl: boolean): string {
    const { attributes = [], varyings = [], dataTextures = [] } = patch;
    const declare = (qualifier: string, name: string): string =>
        isWgsl ? `${qualifier} ${name}: vec4f;` : `${qualifier} vec4 ${name};`;
    const lines = varyings.map((name) => declare("varying", name));
    if (stage === "vertex") {
        lines.push(...attributes.map((name) => declare("attribute", name)));
        lines.push(
            ...dataTextures.map((name) => (isWgsl ? `var ${name}: texture_2d<f32>;` : `uniform highp sampler2D ${name};`)),
        );
    }
    return [...lines, declareParts(patch[stage]?.parts ?? [], isWgsl)].join("\n");
}

function translate(statements: string, stage: Stage, isWgsl: boolean): string {
    const code = isWgsl
        ? statements
              .replace(/\breplace \w+ (\w+) =/g, "in.$1 =")
              .replace(/\bpixel\./g, "in.position.")
              .replace(/\bin\./g, `${stage}Inputs.`)
              .replace(/\bout\./g, `${stage}Outputs.`)
        : statements
              .replace(/\breplace /g, "")
              .replace(/\bpixel\./g, "gl_FragCoord.")
              .replace(/\bout\.position\b/g, "gl_Position")
              .replace(/\bout\.color\b/g, "gl_FragColor")
              .replace(/\b(in|out|scene)\./g, "");
    return toLanguage(code, isWgsl);
}
