import type { TerrainContext } from "../../terrain/plugin.js";
import type { SurfaceEffect } from "../effects/surfaceEffect.js";
import { CLOUD_FIELD_CODE } from "./cloudField.js";
import { CLOUD_LAYER, cloudLayerOf } from "./cloudLayer.js";
import { isLit } from "./isLit.js";

/** The share of the sun's light that passes through a cloud. */
const THROUGH_CLOUD = 0.36;

/** Dims the sun under each cloud, and greys all colours under a closed sky. */
export function createCloudShadows(context: TerrainContext): SurfaceEffect {
    const layer = cloudLayerOf(context);
    return {
        name: "TERRAIN_CLOUD_SHADOWS",
        order: 12,
        needs: [CLOUD_LAYER],
        functions: `${CLOUD_FIELD_CODE}
            float terrainOvercast() {
                return smoothstep(0.1, 2.0, -$terrainClouds[1].x);
            }

            float terrainCloudShade(vec3 place) {
                vec4 layer = $terrainClouds[0];
                vec3 toSun = $terrainClouds[1].yzw;
                vec2 under = place.xz + toSun.xz * terrainCloudReach(toSun.y) * (layer.w - place.y);
                float shade = smoothstep(0.0, 0.55, terrainCloudField(under * layer.z - layer.xy) - $terrainClouds[1].x);
                // The shadows of low sun are long and faint, and a mesh that receives no shadows has none.
                return mix(terrainOvercast(), shade, sign(layer.z) * smoothstep(0.02, 0.25, toSun.y));
            }`,
        beforeLighting: `surfaceSun *= mix(1.0, ${THROUGH_CLOUD}, terrainCloudShade(surfacePosition));`,
        afterLighting:
            "surfaceColor = mix(surfaceColor, vec3(dot(surfaceColor, vec3(0.3, 0.59, 0.11))), 0.2 * terrainOvercast());",
        isBoundOnce: true,
        // Water receives shadows, though it does its own lighting.
        appliesTo: (mesh) => context.node.isEnabled() && (isLit(mesh) || mesh.receiveShadows),
        bind: (effect, mesh) => layer.bind(effect, mesh.receiveShadows),
    };
}
