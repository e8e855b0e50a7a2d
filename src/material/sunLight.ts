// The one lookup of how much sun reaches a point, for the terrain's block and for the plugin on the host's materials.
import { float, toLanguage } from "../babylon/shaderDialect.js";

export const MAX_CASCADES = 4;
/** Texels that a shadow map's blur reads on each side of the middle one. */
export const BLUR_RADIUS = 3;
/** The vec4s of a uniform array that describe one shadow map. `writeMapRows` gives their layout. */
export const ROWS_PER_MAP = 5;
/** Rows of `terrainCascades`: the camera's position and the range; the band, darkness and count; the cascades; the static meshes' map. */
export const CASCADE_ROW = {
    camera: 0,
    fade: 1,
    maps: 2,
    staticMeshes: 2 + ROWS_PER_MAP * MAX_CASCADES,
    count: 2 + ROWS_PER_MAP * (MAX_CASCADES + 1),
};
/** Rows of `terrainSweep`: x, y and z in the terrain's space; the share of the newer bake; then each of the two bakes. */
export const SWEEP_ROW = { place: 0, blend: 3, bakes: 4, perBake: 7, count: 18 };

export const SUN_LIGHT_UNIFORMS = ["terrainCascades", "terrainSweep", "terrainGround"];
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

/**
 * `<name>Light(world, first, layer)` gives the light, and how far inside the map the point is, from 0 to 1.
 * A cascade ends in depth too: what lies beyond it is the next one's. The static meshes' map shades all that is behind it.
 */
const exponentialLookup = (name: string, endsInDepth: boolean, rows = "terrainCascades"): string => `
vec2 ${name}Light(vec4 world, int first, int layer) {
    vec4 shape = $${rows}[first + 3];
    vec2 spot = vec2(dot($${rows}[first], world), dot($${rows}[first + 1], world));
    float depth = dot($${rows}[first + 2], world);
    vec2 margin = 0.5 - (abs(spot - 0.5 * shape.y) + ${float(BLUR_RADIUS + 1)}) / shape.y;
    float inside = clamp(min(min(margin.x, margin.y), ${endsInDepth ? "0.5 - abs(depth - 0.5)" : "1.0"}) / ${endsInDepth ? "0.06" : "0.01"}, 0.0, 1.0);
    vec4 covered = $${rows}[first + 4];
    vec2 beyond = abs(spot - covered.xy) - covered.zw;
    if (inside <= 0.0 || max(beyond.x, beyond.y) > 0.0) {
        return vec2(1.0, inside);
    }
    // Float maps cannot be filtered on every device, and the exponential must be taken before the filter anyway.
    ivec2 at = ivec2(spot - 0.5);
    vec4 texels = vec4(${name}Texel(at, layer), ${name}Texel(at + ivec2(1, 0), layer), ${name}Texel(at + ivec2(0, 1), layer), ${name}Texel(at + ivec2(1, 1), layer));
    vec4 gaps = floor(0.5 * texels + 0.25);
    vec2 part = fract(spot - 0.5);
    vec4 cover = vec4(1.0 - part.x, part.x, 1.0 - part.x, part.x) * vec4(1.0 - part.y, 1.0 - part.y, part.y, part.y) * (1.0 - gaps / 31.0);
    // A texel may count for a little more than full light. On a slope it then makes up for its neighbour, and there is no acne.
    vec4 shade = 1.0 - exp(min(shape.x * (texels - 2.0 * gaps - depth), vec4(1.0)));
    return vec2(1.0 - max(dot(cover, shade), 0.0), inside);
}`;

const SWEEP_LOOKUP = `
// A bake's rows: its count of levels, and its ceilings' lowest value and range; then two rows a level, from fine to coarse.
float terrainBakeLight(vec3 place, int first, float isGround, float unbaked) {
    vec4 bake = $terrainSweep[first];
    float light = 0.0;
    float left = 1.0;
    for (int level = 0; level < int(bake.x); level++) {
        vec4 frame = $terrainSweep[first + 1 + 2 * level];
        vec2 spot = place.xz * frame.xy + frame.zw;
        vec2 margin = 0.5 - abs(spot - 0.5);
        // The coarsest level reaches to its very edge, and a little beyond, for the skirts.
        float isLast = step(bake.x - 1.5, float(level));
        float share = left * clamp(min(margin.x, margin.y) * 12.0 + 1.1 * isLast, 0.0, 1.0);
        if (share > 0.0) {
            vec4 slot = $terrainSweep[first + 2 + 2 * level];
            vec3 texel = textureLod(terrainSweepMap, clamp(spot, vec2(0.0), vec2(1.0)) * slot.xy + slot.zw, 0.0).xyz;
            float clearance = place.y - bake.y - bake.z * dot(texel.yz, vec2(0.99611, 0.003891));
            light += share * max(texel.x, (1.0 - isGround) * clamp(clearance / bake.w, 0.0, 1.0));
            left -= share;
            if (left <= 0.0) {
                break;
            }
        }
    }
    return light + left * unbaked;
}`;

const SUN_LIGHT = `
// outwards leads away from the surface. unbaked is the light to assume where there is no static shadow.
float terrainSunLightAt(vec3 spot, vec3 outwards, float isGround, float unbaked) {
    vec4 world = vec4(spot, 1.0);
    float light = unbaked;
#ifdef TERRAIN_SWEEP
    vec3 place = vec3(dot($terrainSweep[0], world), dot($terrainSweep[1], world), dot($terrainSweep[2], world));
    float newer = $terrainSweep[${SWEEP_ROW.blend}].x;
    light = 0.0;
    for (int older = 0; older < 2; older++) {
        light += abs(float(older) - newer) * terrainBakeLight(place, ${SWEEP_ROW.bakes} + ${SWEEP_ROW.perBake} * older, isGround, unbaked);
        if (newer >= 1.0) {
            break;
        }
    }
#endif
#ifdef TERRAIN_GROUND_MAP
    vec4 lift = $terrainGround[${ROWS_PER_MAP}];
    light = mix(unbaked, terrainGroundMapLight(vec4(spot + outwards * lift.x, 1.0), 0, 0).x, lift.y);
#endif
    vec4 fade = $terrainCascades[${CASCADE_ROW.fade}];
#ifdef TERRAIN_CASCADES
    float nearness = smoothstep(0.0, 1.0, ($terrainCascades[0].w - distance(spot, $terrainCascades[0].xyz)) / fade.x);
    float cascaded = 0.0;
    float left = 1.0;
    if (nearness * light > 0.0) {
        for (int cascade = 0; cascade < int(fade.z); cascade++) {
            vec2 found = terrainCascadeMapLight(world, ${CASCADE_ROW.maps} + ${ROWS_PER_MAP} * cascade, cascade);
            cascaded += left * found.y * found.x;
            left -= left * found.y;
            if (left <= 0.0) {
                break;
            }
        }
    }
    // The terrain's own shadow is the same near and far, and the darker term wins; so nothing marks where the cascades end.
    float distant = 1.0;
#ifdef TERRAIN_MESH_MAP
    if (light * (1.0 - nearness) > 0.0) {
        distant = terrainMeshMapLight(world, ${CASCADE_ROW.staticMeshes}, 0).x;
    }
#endif
    light = min(light, mix(distant, cascaded + left, nearness));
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
    return {
        uniforms:
            under("TERRAIN_SUN", array("terrainCascades", CASCADE_ROW.count)) +
            under("TERRAIN_SWEEP", array("terrainSweep", SWEEP_ROW.count)) +
            under("TERRAIN_GROUND_MAP", array("terrainGround", ROWS_PER_MAP + 1)),
        functions: [
            under(
                "TERRAIN_CASCADES",
                declareMap("terrainCascadeMap", true, isWgsl),
                toLanguage(exponentialLookup("terrainCascadeMap", true), isWgsl),
            ),
            under(
                "TERRAIN_MESH_MAP",
                declareMap("terrainMeshMap", false, isWgsl),
                toLanguage(exponentialLookup("terrainMeshMap", false), isWgsl),
            ),
            under(
                "TERRAIN_GROUND_MAP",
                declareMap("terrainGroundMap", false, isWgsl),
                toLanguage(exponentialLookup("terrainGroundMap", false, "terrainGround"), isWgsl),
            ),
            under("TERRAIN_SWEEP", sweepMap, toLanguage(SWEEP_LOOKUP, isWgsl)),
            under("TERRAIN_SUN", toLanguage(SUN_LIGHT, isWgsl)),
        ].join(""),
    };
}
