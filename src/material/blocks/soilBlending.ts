// The shader code that blends soils. A pixel reads the atlas for each of its projections, soils and scales. The loops that do so end
// early, and so may take no derivatives. With the branch method, the two heaviest soils of the strongest projection, which are
// nearly all that most pixels show, are read ahead of the loops, where the hardware may take its own.
import { GRAIN_LAYER } from "../../core/soil/grainLayers.js";
import { signed } from "../shaderDialect.js";

/** The close grain repeats every 0.6 m, and twice in its layer. */
const CLOSE_GRAIN_METRES = 1.2;
const CLOSE_GRAIN_ARGUMENTS = `${["planeSpot", "planeDx", "planeDy"].map((name) => `${name} / ${CLOSE_GRAIN_METRES}`).join(", ")}, ${GRAIN_LAYER.close}`;

/** The projection that is being worked on. */
const PLANE = `
vec2 planeSpot;
vec2 planeAnchor;
vec2 planeDx;
vec2 planeDy;
// The mip level of a tile of one metre.
float planeLevel;
// The sums over its soils, each times its claim: albedo and mip level; the same as layerLean; and the claims alone.
vec4 planeAlbedo;
vec4 planeLean;
float planeClaims;

void startPlane(vec3 axis, vec3 place, vec3 anchor, vec3 dx, vec3 dy) {
    planeSpot = projected(place, axis);
    planeAnchor = projected(anchor, axis);
    planeDx = projected(dx, axis);
    planeDy = projected(dy, axis);
    planeLevel = atlasLevel(planeDx, planeDy);
    planeAlbedo = vec4(0.0);
    planeLean = vec4(0.0);
    planeClaims = 1e-12;
}`;

/** One soil in that projection. `tiling` and `mean` are its two rows of the soil table. */
const LAYER = `
// Albedo and height; then the lean, the roughness, and 1 if the soil takes the close detail.
vec4 layerAlbedo;
vec4 layerLean;

// The mip levels of the soil's two scales, and how much of each shows.
vec4 soilScales(vec4 tiling) {
    vec2 levels = planeLevel + log2(max(tiling.xy, vec2(1e-9)));
    // Past the last mip a tile would sparkle, so it fades into its mean.
    vec2 clarity = clamp(1.0 + ($atlasMips.x - levels) / 1.5, vec2(0.0), vec2(1.0));
    // The second scale comes in as the first grows small: up close, it would show giant blades and pebbles.
    float second = $soilDetail.x * sign(tiling.y) * clamp(0.4 * levels.x - 0.4, 0.0, 1.0);
    return vec4(levels, clarity * vec2(tiling.w, second));
}

// These two take what has just been read from the atlas.
void setFirstScale(float strength, vec4 tiling, vec4 mean) {
    layerAlbedo = mix(vec4(mean.rgb, 0.5), atlasAlbedo, strength);
    layerLean = vec4(${signed("atlasNormal.xy")} * strength, mix(mean.a, atlasNormal.z, strength), sign(tiling.y));
}

void addSecondScale(float strength, vec4 mean) {
    vec3 shade = mix(vec3(1.0), (atlasAlbedo.rgb + 0.02) / (mean.rgb + 0.02), strength);
    layerAlbedo = vec4(layerAlbedo.rgb * shade, layerAlbedo.a + (atlasAlbedo.a - 0.5) * strength);
    layerLean += vec4(${signed("atlasNormal.xy")} * strength, 0.0, 0.0);
}

// The higher soil wins. Where mips have levelled the heights, the claim is the squared weight that far colours use.
void addLayerToPlane(float weight, float level) {
    float claim = weight * weight * exp2(11.0 * (layerAlbedo.a - 0.5));
    planeAlbedo += claim * vec4(layerAlbedo.rgb, level);
    planeLean += claim * layerLean;
    planeClaims += claim;
}

void addSoil(float id, float weight) {
    vec4 tiling = $soilTable[2 * int(id)];
    vec4 mean = $soilTable[2 * int(id) + 1];
    vec4 scales = soilScales(tiling);
    vec2 spot = planeSpot + planeAnchor * tiling.z;
    if (scales.z > 0.0) {
        atlasRead(spot * tiling.x, planeDx * tiling.x, planeDy * tiling.x, scales.x, id);
    }
    setFirstScale(scales.z, tiling, mean);
    if (scales.w > 0.0) {
        atlasRead(spot * tiling.y, planeDx * tiling.y, planeDy * tiling.y, scales.y, id);
        addSecondScale(scales.w, mean);
    }
    addLayerToPlane(weight, scales.x);
}`;

/** The soils that are read ahead of the loops. */
const LEADS = `
#ifdef ATLAS_MIP_BRANCH
// 1 for each scale that shows, and is large enough on screen for the hardware to filter it between two seams.
vec2 scalesInReach(vec4 tiling, vec4 scales) {
    vec2 seamWidths = 2.5 * (abs(planeDx.y) + abs(planeDy.y)) * tiling.xy;
    return sign(scales.zw) * step(scales.xy, $atlasMips.xx) * step(seamWidths, vec2(1.0));
}

void addLeadSoil(float id, float weight, vec4 tiling, vec4 scales, vec2 inReach, bool isSteady) {
    vec4 mean = $soilTable[2 * int(id) + 1];
    vec2 spot = planeSpot + planeAnchor * tiling.z;
    atlasReadUniformly(spot * tiling.x, planeDx * tiling.x, planeDy * tiling.x, scales.x, id, inReach.x, isSteady, scales.z > 0.0);
    setFirstScale(scales.z, tiling, mean);
    if ($soilDetail.x > 0.0) {
        atlasReadUniformly(spot * tiling.y, planeDx * tiling.y, planeDy * tiling.y, scales.y, id, inReach.y, isSteady, scales.w > 0.0);
        addSecondScale(scales.w, mean);
    }
    addLayerToPlane(weight, scales.x);
}

void addLeadSoils(vec2 ids, vec2 weights, vec3 axis) {
    vec4 firstTiling = $soilTable[2 * int(ids.x)];
    vec4 secondTiling = $soilTable[2 * int(ids.y)];
    vec4 firstScales = soilScales(firstTiling) * vec4(1.0, 1.0, sign(weights.xx));
    vec4 secondScales = soilScales(secondTiling) * vec4(1.0, 1.0, sign(weights.yy));
    vec4 inReach = vec4(scalesInReach(firstTiling, firstScales), scalesInReach(secondTiling, secondScales));
    vec2 key = 12.0 * ids * sign(weights) + 4.0 * (axis.x + 2.0 * axis.z) + 2.0 * inReach.xz + inReach.yw;
    float repeats = dot(vec4(firstTiling.xy, secondTiling.xy), inReach);
    bool isSteady = atlasIsSteady(key, planeSpot * repeats, planeDx * repeats, planeDy * repeats);
    addLeadSoil(ids.x, weights.x, firstTiling, firstScales, inReach.xy, isSteady);
    addLeadSoil(ids.y, weights.y, secondTiling, secondScales, inReach.zw, isSteady);
}
#endif`;

const BLEND = `
// The three soils, heaviest first.
vec3 sortedIds;
vec3 sortedWeights;
// All soils: albedo and mip level; then their lean and roughness.
vec4 blendAlbedo;
vec4 blendLean;

void sortSoils(vec3 ids, vec3 weights) {
    sortedIds = ids;
    sortedWeights = weights;
    if (sortedWeights.z > sortedWeights.y) {
        sortedIds = sortedIds.xzy;
        sortedWeights = sortedWeights.xzy;
    }
    if (sortedWeights.y > sortedWeights.x) {
        sortedIds = sortedIds.yxz;
        sortedWeights = sortedWeights.yxz;
    }
    if (sortedWeights.z > sortedWeights.y) {
        sortedIds = sortedIds.xzy;
        sortedWeights = sortedWeights.xzy;
    }
}

// Where the soil's texels grow larger than pixels, a grey grain stands in for the detail that they lack.
void addPlaneToBlend(vec3 axis, float share, bool hasGrain, float givenGrain) {
    vec4 albedo = planeAlbedo / planeClaims;
    vec4 lean = planeLean / planeClaims;
    float closeness = $soilDetail.y * lean.w * clamp(0.5 - 0.5 * albedo.a, 0.0, 1.0);
    float grain = givenGrain;
    if (!hasGrain && closeness > 0.0) {
        grain = grainRead(${CLOSE_GRAIN_ARGUMENTS}).x;
    }
    blendAlbedo += share * vec4(albedo.rgb * mix(1.0, grain * 1.992, closeness), albedo.a);
    blendLean += share * vec4(unprojected(lean.xy, axis), lean.z);
}

// It takes derivatives, so it must be called in no branch. Its results mean nothing where nearness is 0.
void blendSoils(vec3 place, vec3 anchor, vec3 facing, vec3 ids, vec3 weights, float nearness) {
    vec3 dx = dFdx(place);
    vec3 dy = dFdy(place);
    atlasAlbedo = vec4(0.0);
    atlasNormal = vec4(0.0);
    blendAlbedo = vec4(0.0);
    blendLean = vec4(0.0);
    sortSoils(ids, weights * sign(nearness));
    vec3 sharesLeft = projectionShares(facing);
    vec3 axis = strongestProjection(sharesLeft);
    startPlane(axis, place, anchor, dx, dy);
    float firstGrain = 0.5;
    if ($soilDetail.y > 0.0) {
        firstGrain = grainReadUniformly(${CLOSE_GRAIN_ARGUMENTS}).x;
    }
#ifdef ATLAS_MIP_BRANCH
    addLeadSoils(sortedIds.xy, sortedWeights.xy, axis);
    vec3 idsLeft = sortedIds.zzz;
    vec3 weightsLeft = vec3(sortedWeights.z, 0.0, 0.0);
#else
    vec3 idsLeft = sortedIds;
    vec3 weightsLeft = sortedWeights;
#endif
    for (int projection = 0; projection < 3; projection++) {
        for (int slot = 0; slot < 3; slot++) {
            if (weightsLeft.x > 0.0) {
                addSoil(idsLeft.x, weightsLeft.x);
            }
            if (weightsLeft.y <= 0.0) {
                break;
            }
            idsLeft = idsLeft.yzx;
            weightsLeft = vec3(weightsLeft.yz, 0.0);
        }
        addPlaneToBlend(axis, dot(sharesLeft, axis), projection == 0, firstGrain);
        sharesLeft *= 1.0 - axis;
        if ((sharesLeft.x + sharesLeft.y + sharesLeft.z) * nearness <= 0.0) {
            break;
        }
        axis = strongestProjection(sharesLeft);
        startPlane(axis, place, anchor, dx, dy);
        idsLeft = sortedIds;
        weightsLeft = sortedWeights;
    }
}`;

export const SOIL_BLENDING = `#ifdef ATLAS${PLANE}${LAYER}${LEADS}${BLEND}\n#endif`;
