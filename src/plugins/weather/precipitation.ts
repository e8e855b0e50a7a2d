// What rain and snow leave on the ground, and on what stands on it.
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Node } from "@babylonjs/core/node.js";
import { isUserNode } from "../../scene/userNodes.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import type { ShaderPart } from "../effects/shaderPart.js";
import type { SurfaceEffect } from "../effects/surfaceEffect.js";
import { CLOUD_LAYER, cloudLayerOf } from "./cloudLayer.js";
import { extentOf } from "./extent.js";
import { isLit } from "./isLit.js";
import { WeatherPlugin } from "./weather.js";

/** The height over which snow goes from its first patches to a full cover, as a share of the terrain's relief. */
const SNOW_BAND = 0.22;
/** Metres. Level ground has that band too. */
const LEAST_SNOW_BAND = 4;
/** Lower than any ground. */
const NO_SEA = -1e9;

/** `terrainPrecipitation` holds the height of the lowest snow, the band above it, the sea's level, and the wetness. */
const PRECIPITATION: ShaderPart = {
    name: "TERRAIN_PRECIPITATION",
    uniforms: { terrainPrecipitation: 1 },
    functions: `
        // Value noise from -0.5 to 0.5.
        float terrainPatches(vec2 place) {
            vec2 cell = floor(place);
            vec2 part = smoothstep(vec2(0.0), vec2(1.0), place - cell);
            vec4 x = fract((cell.x + vec4(0.0, 1.0, 0.0, 1.0)) * 0.1031);
            vec4 z = fract((cell.y + vec4(0.0, 0.0, 1.0, 1.0)) * 0.0973);
            vec4 shift = x * (z + 33.33) + z * (x + 33.33) + x * x;
            vec4 corners = fract((x + z + 2.0 * shift) * (x + shift));
            return mix(mix(corners.x, corners.y, part.x), mix(corners.z, corners.w, part.x), part.y) - 0.5;
        }`,
};

const WETNESS = {
    name: "TERRAIN_WETNESS",
    order: 20,
    functions: "float terrainWet;",
    beforeLighting: `
        // Water runs off steep faces, and does not reach under overhangs. Level ground holds it in patches.
        float wetness = $terrainPrecipitation[0].w * smoothstep(-0.6, 0.2, surfaceNormal.y);
        float patches = terrainPatches(surfacePosition.xz * 0.21) + 0.5 * terrainPatches(surfacePosition.zx * 0.83);
        float nearness = 1.0 - smoothstep(60.0, 300.0, length(surfaceFromEye));
        terrainWet = wetness * (0.7 + 0.3 * smoothstep(-0.25, 0.25, patches * nearness) * smoothstep(0.8, 0.97, surfaceNormal.y));
        // A film of water traps light, which darkens a colour and deepens it.
        surfaceAlbedo *= mix(vec3(1.0), 0.5 + 0.36 * surfaceAlbedo, terrainWet);
        surfaceRoughness *= 1.0 - 0.65 * terrainWet;`,
    // Lambert ground has no gloss of its own.
    afterLighting: `
        #ifndef PBR
        vec3 toEye = -normalize(surfaceFromEye);
        float grazing = 1.0 - clamp(dot(toEye, surfaceNormal), 0.0, 1.0);
        float facing = max(dot(normalize(toEye + $terrainClouds[1].yzw + vec3(0.0, 0.0001, 0.0)), surfaceNormal), 0.0);
        vec3 glint = surfaceSunLight * surfaceSunLight * pow(facing, 70.0) * (0.3 + 1.2 * grazing * grazing);
        vec3 sheen = surfaceSkyLight * surfaceSkyLight * (0.015 + 0.22 * pow(grazing, 5.0)) * smoothstep(0.0, 0.8, surfaceNormal.y);
        #ifndef TERRAIN_IS_GROUND
        // The normals of leaves and blades are those of a whole crown or lawn, and a full sheen would look like frost.
        sheen *= 0.2;
        #endif
        surfaceColor += terrainWet * terrainWet * (glint + sheen);
        #endif`,
};

const SNOW = {
    name: "TERRAIN_SNOW",
    order: 22,
    functions: "",
    beforeLighting: `
        vec4 snow = $terrainPrecipitation[0];
        vec2 place = surfacePosition.xz + 0.4 * surfacePosition.y;
        vec2 turned = vec2(dot(place, vec2(0.8, 0.6)), dot(place, vec2(-0.6, 0.8)));
        float away = length(surfaceFromEye);
        // Each size of patch fades before it is smaller than a pixel. Its mean is 0, so the cover is the same from afar.
        float patches = terrainPatches(turned * 0.013) + 0.6 * terrainPatches(place * 0.061) * (1.0 - smoothstep(3000.0, 9000.0, away));
        float fine = terrainPatches(turned * 0.37) * (1.0 - smoothstep(400.0, 1200.0, away)) + 0.6 * terrainPatches(place * 2.3) * (1.0 - smoothstep(60.0, 200.0, away));
        float above = (surfacePosition.y - snow.x) / snow.y;
        float depth = clamp(above + 0.4 * patches * smoothstep(0.0, 0.3, above), 0.0, 1.3) * smoothstep(0.2, 2.0, surfacePosition.y - snow.z + fine);
        // Deeper snow holds on steeper ground, and reaches farther into sheltered places.
        float exposure = surfaceNormal.y - 0.7 * (1.0 - smoothstep(0.1, 0.65, surfaceSky));
        float needed = mix(1.12, 0.76, depth) + 0.11 * fine + 0.05 * patches;
        float cover = smoothstep(-0.035, 0.035, exposure - needed) * smoothstep(0.0, 0.1, depth);
        surfaceAlbedo = mix(surfaceAlbedo, vec3(0.93, 0.94, 0.96) + 0.03 * fine, cover);
        // Snow fills the small hollows.
        surfaceNormal = normalize(surfaceNormal + vec3(0.0, 0.25 * cover, 0.0));
        surfaceRoughness = mix(surfaceRoughness, 1.0, cover);
        #ifdef TERRAIN_WETNESS
        terrainWet *= 1.0 - cover;
        #endif`,
};

/** Writes three world heights into `row`: that of the lowest snow, the band above it, and the sea's level. */
export function readSnowLine(context: TerrainContext, row: number[]): void {
    const { snow } = context.use(WeatherPlugin).values;
    const { bottom, top, seaLevel = NO_SEA } = extentOf(context);
    const band = Math.max(SNOW_BAND * (top - bottom), LEAST_SNOW_BAND);
    const lowest = Math.max(bottom, seaLevel) - 1.5 * band;
    // With no snow, not even a tower above the highest ground has any.
    row[0] = snow > 0 ? top + (lowest - top) * snow : -NO_SEA;
    row[1] = band;
    row[2] = seaLevel;
}

/** A loaded model is a root with its parts below it, so a mesh is also exposed if one of its ancestors is. */
function isExposed(mesh: AbstractMesh, exposed: ReadonlySet<Node>): boolean {
    for (let node: Node | null = mesh; node; node = node.parent) if (exposed.has(node)) return true;
    return false;
}

/** Makes the two effects. They apply to the terrain's own opaque meshes, and to those that the user has exposed. */
export function createPrecipitation(context: TerrainContext): Record<"wetness" | "snow", SurfaceEffect> {
    const weather = context.use(WeatherPlugin).values;
    const layer = cloudLayerOf(context);
    const row = [0, 0, 0, 0];

    function appliesTo(mesh: AbstractMesh): boolean {
        if (weather.exposedMeshes.size > 0 && isExposed(mesh, weather.exposedMeshes)) return true;
        return mesh.parent === context.node && !isUserNode(mesh) && isLit(mesh) && !mesh.material?.needAlphaBlendingForMesh(mesh);
    }

    function bind(effect: Effect): void {
        readSnowLine(context, row);
        row[3] = weather.wetness;
        effect.setArray4("terrainPrecipitation", row);
    }

    return {
        snow: { ...SNOW, needs: [PRECIPITATION], appliesTo, bind },
        wetness: {
            ...WETNESS,
            needs: [PRECIPITATION, CLOUD_LAYER],
            appliesTo,
            bind(effect, mesh) {
                bind(effect);
                layer.bind(effect, mesh.receiveShadows);
            },
        },
    };
}
