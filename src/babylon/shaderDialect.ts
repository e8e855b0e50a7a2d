// Shader logic is written once, in the part of GLSL that WGSL also has, and rewritten here. To stay inside that part:
// put a function's header on one line, give every variable but a global a first value, brace every branch and loop, and use no `?:`, `mod`,
// swizzle on the left of `=`, assignment to a parameter, or scalar bound in `min`, `max` or `clamp` of a vector.
// Take derivatives, and call `texture()`, only where every pixel does: in no loop, and in no branch but on a uniform.
// A uniform is written `$name`. A texture is named, never passed as a parameter.

const WGSL_TYPES: Record<string, string> = {
    float: "f32",
    int: "i32",
    bool: "bool",
    vec2: "vec2f",
    vec3: "vec3f",
    vec4: "vec4f",
    ivec2: "vec2i",
    ivec3: "vec3i",
    mat3: "mat3x3f",
    mat4: "mat4x4f",
};
const TYPE = `(${Object.keys(WGSL_TYPES).join("|")})`;
const WGSL_SAMPLING: Record<string, string> = {
    texture: "textureSample",
    textureLod: "textureSampleLevel",
    textureGrad: "textureSampleGrad",
};
const WGSL_FUNCTIONS: Record<string, string> = {
    dFdx: "dpdx",
    dFdy: "dpdy",
    inversesqrt: "inverseSqrt",
    texelFetch: "textureLoad",
};

export function toLanguage(code: string, isWgsl: boolean): string {
    // Babylon's shader processors read line by line, and stumble over comments.
    const bare = code.replace(/\/\/.*/g, "").replace(/^\s+/gm, "");
    if (!isWgsl) return bare.replace(/\$/g, "");
    return bare
        .replace(
            new RegExp(`^(?:void|${TYPE}) (\\w+)\\((.*)\\) \\{`, "gm"),
            (_, result: string | undefined, name: string, list: string) => {
                const parameters = list.replace(
                    new RegExp(`${TYPE} (\\w+)`, "g"),
                    (_, type: string, id: string) => `${id}: ${WGSL_TYPES[type]}`,
                );
                return `fn ${name}(${parameters})${result ? ` -> ${WGSL_TYPES[result]}` : ""} {`;
            },
        )
        .replace(
            new RegExp(`^${TYPE} (\\w+);`, "gm"),
            (_, type: string, name: string) => `var<private> ${name}: ${WGSL_TYPES[type]};`,
        )
        .replace(new RegExp(`\\b${TYPE} (\\w+) =`, "g"), (_, type: string, name: string) => `var ${name}: ${WGSL_TYPES[type]} =`)
        .replace(new RegExp(`\\b${TYPE}\\(`, "g"), (_, type: string) => `${WGSL_TYPES[type]}(`)
        .replace(
            /\b(texture(?:Lod|Grad)?)\((\w+),/g,
            (_, call: string, name: string) => `${WGSL_SAMPLING[call]}(${name}, ${name}Sampler,`,
        )
        .replace(/\b(dFdx|dFdy|inversesqrt|texelFetch)\(/g, (_, call: string) => `${WGSL_FUNCTIONS[call]}(`)
        .replace(/\bgl_FrontFacing\b/g, "fragmentInputs.frontFacing")
        .replace(/\$/g, "uniforms.");
}

/** A number as a shader's float literal. */
export function float(value: number): string {
    return Number.isInteger(value) ? value.toFixed(1) : String(value);
}

/** Reads texture channels as numbers from -1 to 1, in which the byte 128 is exactly 0. */
export function signed(channels: string): string {
    return `(${channels} * ${(255 / 127).toFixed(6)} - ${(128 / 127).toFixed(6)})`;
}
