// The one lookup of how much sun reaches a point, for the terrain's block and for the plugin on the host's materials.
import { float, toLanguage } from "../babylon/shaderDialect.js";
import { MAX_SWEEP_LEVELS } from "../core/light/sweepLevels.js";

export const MAX_CASCADES = 4;
/** Texels that a shadow map's blur reads on each side of the middle one. */
export const BLUR_RADIUS = 3;
/** The vec4s of a uniform array that describe one shadow map. `writeMapRows` gives their layout. */
export const ROWS_PER_MAP = 4;
/** Rows of `terrainCascades`. From `scale` to `reach`, a row holds one number for each cascade. */
export const CASCADE_ROW = {
    /** The camera's position, and the range. */
    camera: 0,
    /** The width of the crossfade, the darkness, the cascades' size and their exponent. */
    fade: 1,
    /** Three rows: the axes of the light's space, which all cascades share. */
    axes: 2,
    /** Turns metres into a cascade's own space, which runs from -0.5 to 0.5. */
    scale: 5,
    /** Three rows: the camera's x, y and z in that space. */
    eye: 6,
    /** Two rows each: the middle and the reach, in x and y, of the texels that can hold shadow. */
    middle: 9,
    reach: 11,
    staticMeshes: 13,
    count: 13 + ROWS_PER_MAP,
};
/**
 * Rows of `terrainSweep`: x, y and z in the terrain's space; the share of the newer bake, and a texel's height; then each of the two
 * bakes. A bake has a row for the heights of its shadow, and then two rows a level, from coarse to fine.
 */
export const SWEEP_ROW = { place: 0, blend: 3, bakes: 4, perBake: 7, count: 18 };

export const SUN_LIGHT_UNIFORMS = ["terrainCascades", "terrainSweep", "terrainSweepStart", "terrainGround"];
export const SUN_LIGHT_SAMPLERS = ["terrainCascadeMap", "terrainMeshMap", "terrainSweepMap", "terrainGroundMap"];

/** Declares a float map that is read without a sampler, and `<name>Texel(at, layer)` to read it. */
export function declareMap(name: string, isArray: boolean, isWgsl: boolean): string {
    if (isWgsl) {
        return `var ${name}: texture_2d${isArray ? "_array" : ""}<f32>;
            fn ${name}Texel(at: vec2i, layer: i32) -> f32 { return textureLoad(${name}, at, ${isArray ? "layer, " : ""}0).x; }\n`;
    }
    return `uniform highp sampler2D${isArray ? "Array" : ""} ${name};
        float ${name}Texel(ivec2 at, int layer) { return texelFetch(${name}, ${isArray ? "ivec3(at, layer)" : "at"}, 0).x; }\n`;
}

/** `<name>Shade` gives the shade, from 0 to 1, at a place in texels and a depth. */
const exponentialFilter = (name: string): string => `
float ${name}Shade(vec2 spot, float depth, int layer, float exponent) {
    // Float maps cannot be filtered on every device, and the exponential must be taken before the filter anyway.
    ivec2 at = ivec2(spot - 0.5);
    vec4 texels = vec4(${name}Texel(at, layer), ${name}Texel(at + ivec2(1, 0), layer), ${name}Texel(at + ivec2(0, 1), layer), ${name}Texel(at + ivec2(1, 1), layer));
    vec4 gaps = floor(0.5 * texels + 0.25);
    vec2 part = fract(spot - 0.5);
    vec4 cover = vec4(1.0 - part.x, part.x, 1.0 - part.x, part.x) * vec4(1.0 - part.y, 1.0 - part.y, part.y, part.y) * (1.0 - gaps * ${1 / 31});
    // A texel may count for a little more than full light. On a slope it then makes up for its neighbour, and there is no acne.
    return max(dot(cover, 1.0 - exp(min(exponent * (texels - 2.0 * gaps - depth), vec4(1.0)))), 0.0);
}`;

/** `<name>Light` gives the light from a map that shades all that is behind it, or `missing` while it has not been drawn. */
const mapLookup = (name: string, rows: string, first: number): string => `
float ${name}Light(vec4 world, float missing) {
    vec4 shape = $${rows}[${first + 3}];
    vec2 spot = vec2(dot($${rows}[${first}], world), dot($${rows}[${first + 1}], world));
    vec2 margin = 0.5 * shape.y - abs(spot - 0.5 * shape.y);
    if (shape.z * (min(margin.x, margin.y) - ${float(BLUR_RADIUS + 1)}) <= 0.0) {
        return mix(missing, 1.0, shape.z);
    }
    return 1.0 - ${name}Shade(spot, dot($${rows}[${first + 2}], world), 0, shape.x);
}`;

const cascadeRow = (row: number): string => `$terrainCascades[${row}]`;

// Each lane of a vec4 is one cascade. That spares the shader from indexing its uniforms, and from visiting cascades that it does not read.
const CASCADE_LOOKUP = `
float terrainCascadeShade(vec3 fromEye) {
    vec4 fade = ${cascadeRow(CASCADE_ROW.fade)};
    ${["x", "y", "z"].map((name, axis) => `vec4 ${name} = dot(${cascadeRow(CASCADE_ROW.axes + axis)}.xyz, fromEye) * ${cascadeRow(CASCADE_ROW.scale)} + ${cascadeRow(CASCADE_ROW.eye + axis)};`).join("\n")}
    // A cascade fades out towards its sides and its ends, and the next takes the share that it leaves.
    vec4 inside = clamp((0.5 - max(max(abs(x), abs(y)) + ${float(BLUR_RADIUS + 1)} / fade.z, abs(z))) * 16.7, vec4(0.0), vec4(1.0));
    vec4 left = 1.0 - inside;
    vec4 beyond = max(abs(x - ${cascadeRow(CASCADE_ROW.middle)}) - ${cascadeRow(CASCADE_ROW.reach)}, abs(y - ${cascadeRow(CASCADE_ROW.middle + 1)}) - ${cascadeRow(CASCADE_ROW.reach + 1)});
    vec4 shares = inside * vec4(1.0, left.x, left.x * left.y, left.x * left.y * left.z) * step(beyond, vec4(0.0));
    float shade = 0.0;
    for (int turn = 0; turn < ${MAX_CASCADES}; turn++) {
        // This is 1 for the first cascade that still has a share, and 0 for the others.
        vec4 chosen = sign(shares);
        chosen *= 1.0 - vec4(0.0, chosen.x, max(chosen.x, chosen.y), max(max(chosen.x, chosen.y), chosen.z));
        float share = dot(chosen, shares);
        if (share > 0.0) {
            vec2 spot = (vec2(dot(chosen, x), dot(chosen, y)) + 0.5) * fade.z;
            shade += share * terrainCascadeMapShade(spot, dot(chosen, z) + 0.5, int(dot(chosen, vec4(0.0, 1.0, 2.0, 3.0))), fade.w);
        }
        shares -= chosen * shares;
        if (dot(shares, vec4(1.0)) <= 0.0) {
            break;
        }
    }
    return shade;
}`;

// `terrainSweepStart` holds the first rows of three levels: the finest of the newer and of the older bake that reach the receiver,
// and the second one for `TERRAIN_TWO_READS` to read. The general loop goes from fine to coarse, and then through the older bake
// while that fades out. It ends as soon as the point has all its light, which for most points is after one read.
const SWEEP_LOOKUP = `
vec2 terrainLevelSpot(vec3 place, int row) {
    vec4 frame = $terrainSweep[row];
    return place.xz * frame.xy + frame.zw;
}

// A level fades out towards its edge. The coarsest reaches to its very edge, and a little beyond, for the skirts.
float terrainLevelShare(vec2 spot, bool isCoarsest) {
    vec2 away = abs(spot - 0.5);
    return clamp(6.0 - 12.0 * max(away.x, away.y) + 1.1 * float(isCoarsest), 0.0, 1.0);
}

// The planes are the light, and the high and the low byte of the shadow's height.
float terrainLevelRead(vec2 spot, int row, float plane) {
    vec4 slot = $terrainSweep[row + 1];
    vec2 shift = vec2(0.0, plane * (slot.y + $terrainSweep[${SWEEP_ROW.blend}].y));
    return textureLod(terrainSweepMap, clamp(spot, vec2(0.0), vec2(1.0)) * slot.xy + slot.zw + shift, 0.0).x;
}

float terrainSweptLight(vec4 world, float unbaked) {
    vec3 place = vec3(dot($terrainSweep[0], world), dot($terrainSweep[1], world), dot($terrainSweep[2], world));
    float newer = $terrainSweep[${SWEEP_ROW.blend}].x;
    int bake = ${SWEEP_ROW.bakes};
    int row = int($terrainSweepStart.x);
    float light = 0.0;
#ifdef TERRAIN_TWO_READS
    vec2 spot = terrainLevelSpot(place, row);
    float share = newer * terrainLevelShare(spot, row == bake + 1);
    if (share < 1.0) {
        light = terrainLevelRead(terrainLevelSpot(place, int($terrainSweepStart.z)), int($terrainSweepStart.z), 0.0);
    }
    light = mix(light, terrainLevelRead(spot, row, 0.0), share);
#else
    float left = newer;
    for (int turn = 0; turn < ${2 * MAX_SWEEP_LEVELS}; turn++) {
        vec2 spot = terrainLevelSpot(place, row);
        float share = left * terrainLevelShare(spot, row == bake + 1);
        if (share > 0.0) {
            float lit = terrainLevelRead(spot, row, 0.0);
#ifndef TERRAIN_IS_GROUND
            // What stands on shaded ground may reach up out of the shadow.
            if (lit < 1.0) {
                float top = 0.99611 * terrainLevelRead(spot, row, 1.0) + 0.003891 * terrainLevelRead(spot, row, 2.0);
                vec4 heights = $terrainSweep[bake];
                lit = clamp((place.y - heights.x - heights.y * top) / heights.z, lit, 1.0);
            }
#endif
            light += share * lit;
        }
        left -= share;
        row -= 2;
        if (left <= 0.0 || row < bake) {
            light += left * unbaked;
            if (newer >= 1.0 || bake > ${SWEEP_ROW.bakes}) {
                break;
            }
            bake += ${SWEEP_ROW.perBake};
            row = int($terrainSweepStart.y);
            left = 1.0 - newer;
        }
    }
#endif
    return light;
}`;

const SUN_LIGHT = `
// outwards leads away from the surface. unbaked is the light to assume where there is no static shadow.
float terrainSunLightAt(vec3 spot, vec3 outwards, float unbaked) {
    vec4 world = vec4(spot, 1.0);
    float light = unbaked;
#ifdef TERRAIN_SWEEP
    light = terrainSweptLight(world, unbaked);
#endif
#ifdef TERRAIN_GROUND_MAP
    light = terrainGroundMapLight(vec4(spot + outwards * $terrainGround[${ROWS_PER_MAP}].x, 1.0), unbaked);
#endif
    vec4 fade = ${cascadeRow(CASCADE_ROW.fade)};
#if defined(TERRAIN_CASCADES) || defined(TERRAIN_MESH_MAP)
    vec4 camera = ${cascadeRow(CASCADE_ROW.camera)};
    float nearness = smoothstep(0.0, 1.0, (camera.w - distance(spot, camera.xyz)) / fade.x);
    float nearby = 1.0;
    float distant = 1.0;
#ifdef TERRAIN_CASCADES
    if (light * nearness > 0.0) {
        nearby -= terrainCascadeShade(spot - camera.xyz);
    }
#endif
#ifdef TERRAIN_MESH_MAP
    if (light * (1.0 - nearness) > 0.0) {
        distant = terrainMeshMapLight(world, 1.0);
    }
#endif
    // The terrain's own shadow is the same near and far, and the darker term wins; so nothing marks where the cascades end.
    light = min(light, mix(distant, nearby, nearness));
#endif
    return mix(fade.y, 1.0, light);
}`;

/** Declarations and functions, active under the defines that `setReceiverDefines` sets. */
export function sunLightCode(isWgsl: boolean): { uniforms: string; functions: string } {
    const array = (name: string, rows: number): string =>
        isWgsl ? `uniform ${name}: array<vec4f, ${rows}>;` : `uniform vec4 ${name}[${rows}];`;
    const sweepMap = isWgsl
        ? "var terrainSweepMapSampler: sampler;\nvar terrainSweepMap: texture_2d<f32>;"
        : "uniform highp sampler2D terrainSweepMap;";
    const under = (define: string, ...parts: string[]): string => `#ifdef ${define}\n${parts.join("\n")}\n#endif\n`;
    const map = (define: string, name: string, isArray: boolean, lookup: string): string =>
        under(define, declareMap(name, isArray, isWgsl), toLanguage(exponentialFilter(name) + lookup, isWgsl));
    const sweepStart = isWgsl ? "uniform terrainSweepStart: vec3f;" : "uniform vec3 terrainSweepStart;";
    return {
        uniforms:
            under("TERRAIN_SUN", array("terrainCascades", CASCADE_ROW.count)) +
            under("TERRAIN_SWEEP", array("terrainSweep", SWEEP_ROW.count), sweepStart) +
            under("TERRAIN_GROUND_MAP", array("terrainGround", ROWS_PER_MAP + 1)),
        functions: [
            map("TERRAIN_CASCADES", "terrainCascadeMap", true, CASCADE_LOOKUP),
            map(
                "TERRAIN_MESH_MAP",
                "terrainMeshMap",
                false,
                mapLookup("terrainMeshMap", "terrainCascades", CASCADE_ROW.staticMeshes),
            ),
            map("TERRAIN_GROUND_MAP", "terrainGroundMap", false, mapLookup("terrainGroundMap", "terrainGround", 0)),
            under("TERRAIN_SWEEP", sweepMap, toLanguage(SWEEP_LOOKUP, isWgsl)),
            under("TERRAIN_SUN", toLanguage(SUN_LIGHT, isWgsl)),
        ].join(""),
    };
}
