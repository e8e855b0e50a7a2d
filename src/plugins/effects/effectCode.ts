// Joins the surface effects into the two functions that every material calls.
import { toLanguage } from "../../babylon/shaderDialect.js";
import { declareParts, texturesOf, uniformsOf, WORLD_OFFSET } from "./shaderPart.js";
import type { SurfaceEffect } from "./surfaceEffect.js";

/** Defined if any effect applies to the mesh. */
export const ANY_EFFECT = "TERRAIN_EFFECTS";
/** Defined if an effect that applies has code for that stage. */
export const BEFORE_LIGHTING = "TERRAIN_BEFORE_LIGHTING";
export const AFTER_LIGHTING = "TERRAIN_AFTER_LIGHTING";
/** With the index of the sun among the mesh's lights added, this is defined where `surfaceSun` is to be applied. */
export const SUN_PREFIX = "TERRAIN_EFFECT_SUN";

const VARIABLES = `
vec3 surfacePosition;
vec3 surfaceEye;
vec3 surfaceFromEye;
vec3 surfaceAlbedo;
vec3 surfaceNormal;
float surfaceRoughness;
float surfaceSun;
float surfaceSky;
vec3 surfaceSunColor;
vec3 surfaceSkyColor;
vec3 surfaceAmbient;
vec3 surfaceEnvironment;
vec3 surfaceSunLight;
vec3 surfaceSkyLight;
vec4 surfaceSpecular;

// Babylon's PBR shader has a local variable of the same name, which hides ours.
vec3 terrainSurfaceAlbedo() {
    return surfaceAlbedo;
}`;

export function under(define: string, code: string): string {
    return `\n#ifdef ${define}\n${code}\n#endif\n`;
}

/** Converts between gamma space and linear light, as Babylon's shaders do. */
export const toLinear = (color: string): string => `pow(max(${color}, vec3(0.0)), vec3(2.2))`;
export const toGamma = (color: string): string => `pow(max(${color}, vec3(0.0)), vec3(${1 / 2.2}))`;

/** The code of a set of effects. Which of them run is up to each mesh's defines. */
export class EffectCode {
    public readonly effects: readonly SurfaceEffect[];
    public readonly uniforms: string[];
    public readonly textures: string[];
    private readonly _declarations = new Map<boolean, string>();

    public constructor(effects: readonly SurfaceEffect[]) {
        this.effects = effects.toSorted((a, b) => a.order - b.order);
        this.uniforms = uniformsOf([WORLD_OFFSET, ...effects]);
        this.textures = texturesOf(effects);
    }

    /** Declares `terrainBeforeLighting` and `terrainAfterLighting`, with all that they use. */
    public declarations(isWgsl: boolean): string {
        // Babylon asks again for every material, and whenever one gets another plugin.
        if (!this._declarations.has(isWgsl)) this._declarations.set(isWgsl, this._declare(isWgsl));
        return this._declarations.get(isWgsl)!;
    }

    private _declare(isWgsl: boolean): string {
        const functions = `
            void terrainBeforeLighting(vec3 place, vec3 eye, vec3 albedo, vec3 direction, float openSky) {
                surfacePosition = place + terrainWorldOffset();
                surfaceEye = eye + terrainWorldOffset();
                surfaceFromEye = place - eye;
                surfaceAlbedo = albedo;
                surfaceNormal = direction;
                surfaceRoughness = 1.0;
                surfaceSun = 1.0;
                surfaceSky = openSky;
                surfaceSunColor = vec3(1.0);
                surfaceSkyColor = vec3(1.0);
                surfaceAmbient = vec3(0.0);
                surfaceEnvironment = vec3(1.0);
                surfaceSunLight = vec3(0.0);
                surfaceSkyLight = vec3(0.0);
                surfaceSpecular = vec4(0.0, 0.0, 0.0, 1.0);
                ${this._statements("beforeLighting")}
            }

            vec3 terrainAfterLighting(vec3 lit) {
                vec3 surfaceColor = lit;
                ${this._statements("afterLighting")}
                return surfaceColor;
            }`;
        const parts = this.effects.map((effect) => under(effect.name, declareParts([effect], isWgsl)));
        const code = [
            declareParts([WORLD_OFFSET], isWgsl),
            toLanguage(VARIABLES, isWgsl),
            ...parts,
            toLanguage(functions, isWgsl),
        ];
        return under(ANY_EFFECT, code.join("\n"));
    }

    /** Each effect has a block of its own, so that their local variables cannot clash. */
    private _statements(stage: "beforeLighting" | "afterLighting"): string {
        return this.effects.map((effect) => (effect[stage] ? under(effect.name, `{\n${effect[stage]}\n}`) : "")).join("");
    }
}
