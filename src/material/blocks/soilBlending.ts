// The shader code that blends soils. A pixel reads the atlas for each of its projections, soils and scales, in loops that end early.
import { GRAIN_LAYER } from "../../core/soil/grainLayers.js";
import { signed } from "../../babylon/shaderDialect.js";
import { forEachProjection } from "./projections.js";

export const SOIL_BLENDING = `
#ifdef ATLAS
// One soil: albedo and height; then its lean, its roughness, and 1 if it takes the close detail.
vec4 layerAlbedo;
vec4 layerLean;
// All soils: albedo and mip level; then their lean and roughness.
vec4 blendAlbedo;
vec4 blendLean;
// The mean colours of the soils that show, in the same shares. Only a colour map needs it.
vec3 blendMean;

// Past the last mip a tile would sparkle, so it fades into its mean, and is then not read at all.
float soilClarity(float level) {
    return clamp(1.0 + ($atlasMips.x - level) / 1.5, 0.0, 1.0);
}

// Returns the mip level.
float soilLayer(float id, vec2 spot, vec2 anchor, vec2 dx, vec2 dy, float levelAtOneMetre) {
    vec4 tiling = $soilTable[2 * int(id)];
    vec4 mean = $soilTable[2 * int(id) + 1];
    vec2 whole = spot + anchor * tiling.z;
    layerAlbedo = vec4(mean.rgb, 0.5);
    layerLean = vec4(0.0, 0.0, mean.a, step(1e-9, tiling.y));
    float level = levelAtOneMetre + log2(tiling.x);
    float clarity = tiling.w * soilClarity(level);
    if (clarity > 0.0) {
        atlasRead(whole * tiling.x, dx * tiling.x, dy * tiling.x, level, id);
        layerAlbedo = mix(layerAlbedo, atlasAlbedo, clarity);
        layerLean = mix(layerLean, vec4(${signed("atlasNormal.xy")}, atlasNormal.z, layerLean.w), clarity);
    }
    // The second scale comes in as the first grows small: up close, it would show giant blades and pebbles.
    float larger = levelAtOneMetre + log2(max(tiling.y, 1e-9));
    float second = $soilDetail.x * layerLean.w * clamp(0.4 * level - 0.4, 0.0, 1.0) * soilClarity(larger);
    if (second > 0.0) {
        atlasRead(whole * tiling.y, dx * tiling.y, dy * tiling.y, larger, id);
        vec3 shade = mix(vec3(1.0), (atlasAlbedo.rgb + 0.02) / (mean.rgb + 0.02), second);
        layerAlbedo = vec4(layerAlbedo.rgb * shade, layerAlbedo.a + (atlasAlbedo.a - 0.5) * second);
        layerLean += vec4(${signed("atlasNormal.xy")} * second, 0.0, 0.0);
    }
    return level;
}

// alongX and alongY are the derivatives of place.
void blendSoils(vec3 place, vec3 anchor, vec3 alongX, vec3 alongY, vec3 facing, vec3 ids, vec3 weights) {
    blendAlbedo = vec4(0.0);
    blendLean = vec4(0.0);
    blendMean = vec3(0.0);
    ${forEachProjection(
        "facing",
        `vec2 spot = projected(place, across, up);
        vec2 dx = projected(alongX, across, up);
        vec2 dy = projected(alongY, across, up);
        float levelAtOneMetre = atlasLevel(dx, dy);
        vec4 albedo = vec4(0.0);
        vec4 lean = vec4(0.0);
        vec3 means = vec3(0.0);
        float total = 1e-12;
        vec3 slotIds = ids;
        vec3 slotWeights = weights;
        for (int slot = 0; slot < 3; slot++) {
            if (slotWeights.x > 0.0) {
                float level = soilLayer(slotIds.x, spot, projected(anchor, across, up), dx, dy, levelAtOneMetre);
                // The higher soil wins. Where mips have levelled the heights, this is the squared weight that far colours use.
                float claim = slotWeights.x * slotWeights.x * exp2(11.0 * (layerAlbedo.a - 0.5));
                albedo += claim * vec4(layerAlbedo.rgb, level);
                lean += claim * layerLean;
                total += claim;
                #ifdef TERRAIN_COLOR_MAP
                means += claim * $soilTable[2 * int(slotIds.x) + 1].rgb;
                #endif
            }
            if (slotWeights.y + slotWeights.z <= 0.0) {
                break;
            }
            slotIds = slotIds.yzx;
            slotWeights = vec3(slotWeights.yz, 0.0);
        }
        albedo /= total;
        lean /= total;
        // Where the soil's texels grow larger than pixels, a grey grain stands in for the detail that they lack. Its layer spans 1.2 m.
        float closeness = $soilDetail.y * lean.w * clamp(0.5 - 0.5 * albedo.a, 0.0, 1.0);
        if (closeness > 0.0) {
            float grain = grainRead(spot / 1.2, dx / 1.2, dy / 1.2, ${GRAIN_LAYER.close}).x;
            albedo = vec4(albedo.rgb * mix(1.0, grain * 1.992, closeness), albedo.a);
        }
        blendAlbedo += share * albedo;
        blendMean += share * means / total;
        blendLean += share * vec4(lean.x * across + lean.y * up, lean.z);`,
    )}
}
#endif`;
