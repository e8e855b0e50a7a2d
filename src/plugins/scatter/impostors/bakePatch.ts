// Makes the user's own material draw one view of an impostor, with no light on it.
import type { ShaderPart } from "../../effects/shaderPart.js";
import type { ShaderPatch } from "../shading/shaderPatch.js";
import { VIEWS } from "./views.js";

/** What a view can hold. Empty texels are 0, so filtering multiplies every channel by the coverage. */
export const CHANNELS = {
    /** The albedo in gamma space, and 1. */
    color: 0,
    /** The normal in the model's space, and the depth towards the eye. */
    shape: 1,
    /** A PBR material's metalness, roughness and ambient occlusion, and 1. */
    surface: 2,
} as const;

/** The material is told that the eye is this many metres away, in the direction of the view. */
const EYE_DISTANCE = "150.0";

/**
 * Row 0 holds the view's cell, the channels, and the light that the part is expected to get. Row 1 holds the colour that the
 * impostor's material has in that light, and row 2 the scene's eye.
 */
const BAKE_ROWS: ShaderPart = { name: "TERRAIN_BAKE_ROWS", uniforms: { terrainBake: 3 }, functions: "" };

/** A Standard material multiplies its texture by its lit colours. The impostor's material does too, so only their ratio is baked. */
const STANDARD = `
    vec3 bakedColor = baseColor.rgb * baseAmbientColor * (diffuseColor * $terrainBake[0].w + emissiveColor);
    vec3 bakedSurface = vec3(0.0, 1.0, 1.0);`;

const PBR = `
    vec3 bakedColor = pow(max(bakedAlbedo, vec3(0.0)), vec3(1.0 / 2.2)) * $terrainBake[0].w;
    vec3 bakedSurface = vec3(0.0, 1.0, 1.0);
    #ifndef UNLIT
    bakedSurface = vec3(0.0, roughness, aoOut.ambientOcclusionColor.g);
    #ifdef METALLICWORKFLOW
    bakedSurface.x = reflectivityOut.metallic;
    #endif
    #endif`;

/** The ground hides what is buried of a mesh, but it would not hide that part of a card that leans back. */
const WRITE = `
    if (in.terrainBakePlace.y < 0.0) {
        discard;
    }
    #ifdef ALPHABLEND
    if (alpha < 0.5) {
        discard;
    }
    #endif
    vec4 baked = vec4(bakedColor / $terrainBake[1].xyz, 1.0);
    if ($terrainBake[0].z == ${CHANNELS.shape}.0) {
        baked = vec4(normalW, in.terrainBakePlace.x) * 0.5 + 0.5;
    }
    if ($terrainBake[0].z == ${CHANNELS.surface}.0) {
        baked = vec4(bakedSurface, 1.0);
    }
    out.color = baked;`;

export const BAKE_PATCH: ShaderPatch = {
    name: "TERRAIN_IMPOSTOR_BAKE",
    priority: 130,
    // The depth towards the eye, and the height above the ground.
    varyings: ["terrainBakePlace"],
    forbids: [
        ...["", 2, 3, 4, 5, 6].map((number) => `CLIPPLANE${number}`),
        ...["LOGARITHMICDEPTH", "PREPASS", "ORDER_INDEPENDENT_TRANSPARENCY", "DEPTHPREPASS", "MULTIVIEW"],
    ],
    vertex: {
        parts: [VIEWS, BAKE_ROWS],
        statements: () => ({
            CUSTOM_VERTEX_UPDATE_WORLDPOS: `
                vec3 bakeDirection = terrainViewDirection($terrainBake[0].xy);
                vec3 bakePoint = positionUpdated - $terrainImpostorShape[0].xyz;
                worldPos = vec4($terrainBake[2].xyz + bakePoint - ${EYE_DISTANCE} * bakeDirection, 1.0);
                out.vPositionW = worldPos.xyz;`,
            CUSTOM_VERTEX_MAIN_END: `
                float bakeDepth = dot(bakePoint, bakeDirection) / $terrainImpostorShape[1].z;
                out.terrainBakePlace = vec4(bakeDepth, positionUpdated.y * step(0.01, bakeDirection.y), 0.0, 0.0);
                #ifdef USE_REVERSE_DEPTHBUFFER
                bakeDepth = -bakeDepth;
                #endif
                out.position = vec4(terrainViewSpot(bakeDirection, bakePoint), 0.5 - 0.5 * bakeDepth, 1.0);`,
        }),
    },
    fragment: {
        parts: [BAKE_ROWS],
        statements: (kind): Record<string, string> =>
            kind === "standard"
                ? { CUSTOM_FRAGMENT_MAIN_END: STANDARD + WRITE }
                : { CUSTOM_FRAGMENT_BEFORE_LIGHTS: "vec3 bakedAlbedo = surfaceAlbedo;", CUSTOM_FRAGMENT_MAIN_END: PBR + WRITE },
    },
};
