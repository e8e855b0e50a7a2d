// The vertex stage, which makes each blade from its index. All lengths are world metres, in the mesh's space.
import { float } from "../../../babylon/shaderDialect.js";
import { WORLD_OFFSET, type ShaderPart } from "../../effects/shaderPart.js";
import { WIND } from "../../weather/wind.js";
import { LAYER, PATCH_CELLS } from "../baking/tileLayout.js";
import { HEAD_CORNERS, PART } from "./bladeGeometry.js";
import { BLADE_GROUND, BLADE_NOISE } from "./bladeGround.js";
import { BLADE_LEVELS, BLADES_PER_STALK, FADE_FROM, STALK_RANGE } from "./bladeLevels.js";
import { grassRow } from "./grassUniforms.js";

const CLUMPS_PER_PATCH = "11.0";
const straightening = (level: number): string =>
    `smoothstep(${BLADE_LEVELS[level].straightens.map(float).join(", ")}, bladeDistance)`;

/** What is the same for all of a blade's vertices. */
const PLANTING = `
vec3 bladeFoot;
float bladeDistance;
// The width of a pixel at the foot.
float bladePixel;
float bladeLength;
// From 0 to 1: how far the blade has grown, and how much it may differ from the ground in colour and light.
float bladeGrowth;
float bladeDetail;
// How far the blade leans at its foot, and how far it curves beyond that, as shares of its length.
vec2 bladeLean;
vec2 bladeCurve;
// The strength of the gust over it, which is 0 for the mean wind.
float bladeGust;
vec4 bladeRandom;
// Smooth noise over the meadow: its height, its hue, its dryness and its flowers.
vec4 bladeMeadow;
vec3 bladeGroundColor;
vec3 bladeGroundNormal;

// Returns false if the blade is not drawn.
bool grassPlant(float index, bool isStalk, vec4 frame, vec4 cell, float tileGrowth) {
    float count = ${grassRow("size")}.x;
    float range = ${grassRow("size")}.z;
    vec3 seed = vec3(cell.zw, index);
    if (isStalk) {
        count /= ${float(BLADES_PER_STALK)};
        range = min(range, ${float(STALK_RANGE)});
        seed += vec3(300.0, 500.0, 0.0);
    }
    // Any first part of this sequence (Roberts's R2) is evenly spread, so thinning is a smaller count. Jitter hides its rows.
    vec4 random = grassRandom(seed);
    vec2 start = grassRandom(vec3(seed.xy, -3.0)).xy;
    vec2 spot = fract(start + fract(index * vec2(0.7548777, 0.5698403)) + (random.xy - 0.5) * inversesqrt(index + 1.0));
    // Many of a patch's blades are thinned out, and most of those are known to be before anything costly is done.
    vec2 patchSize = ${float(PATCH_CELLS)} * ${grassRow("cell")}.xy;
    float least = distance(frame.xy + spot * patchSize, ${grassRow("eye")}.xz) - length(patchSize) / ${CLUMPS_PER_PATCH};
    if (index * grassThinningAt(max(least, 0.0)) > count) {
        return false;
    }
    vec2 away = grassFindClump(cell.zw + spot, ${CLUMPS_PER_PATCH});
    vec2 gathered = spot - away * (0.55 * grassClump.x * grassClump.x) / ${CLUMPS_PER_PATCH};
    if (min(gathered.x, gathered.y) > 0.0 && max(gathered.x, gathered.y) < 1.0) {
        spot = gathered;
    }

    float stored = grassReadHeight(cell.xy, spot);
    vec2 level = frame.xy + spot * patchSize;
    bladeFoot = vec3(level.x, frame.z + stored * frame.w, level.y);
    bladeDistance = distance(bladeFoot, ${grassRow("eye")}.xyz);
    float rank = (index + 0.5) / count * grassThinningAt(bladeDistance);
    vec4 ground = grassReadLayer(cell.xy, spot, ${LAYER.color});
    float cover = grassCoverAt(bladeFoot, ground.a);
    bladeGrowth = (1.0 - smoothstep(0.55, 1.0, rank)) * (1.0 - smoothstep(${float(FADE_FROM)} * range, range, bladeDistance));
    bladeGrowth *= smoothstep(0.0, 1.0, tileGrowth) * clamp(5.0 * cover - 4.0 * random.z, 0.0, 1.0);
    if (stored < 0.5 || bladeGrowth < 0.02) {
        return false;
    }

    bladeRandom = grassRandom(seed + vec3(17.0, 41.0, 0.37));
    bladeMeadow = grassMeadowAt(cell.zw + spot);
    bladeDetail = 1.0 - smoothstep(0.0, 0.85, bladeDistance / ${grassRow("size")}.z);
    vec4 facing = grassReadLayer(cell.xy, spot, ${LAYER.normal});
    vec4 sky = grassReadLayer(cell.xy, spot, ${LAYER.sky});
    vec3 grain = grassMottlingAt(bladeFoot, facing.z, sky.z);
    bladeGroundColor = ground.rgb * grain.z;
    bladeGroundNormal = normalize(grassDirection(facing.xy) + vec3(grain.x, 0.0, grain.y));
    float occlusion = ${grassRow("look")}.z;
    vec3 skyDirection = normalize(mix(bladeGroundNormal, grassDirection(sky.xy), occlusion));
    grassSky = vec4(bladeGroundNormal + skyDirection, mix(1.0, sky.z, occlusion));

    float stature = grassStatureOf(bladeMeadow) * (0.7 + 0.7 * grassClump.x * grassClump.x * grassClump.x) * mix(0.3, 1.0, cover);
    bladeLength = ${grassRow("size")}.y * stature * (0.5 + 0.7 * random.w) * bladeGrowth;
    vec2 scatter = 2.0 * bladeRandom.xy - 1.0;
    vec2 outwards = 1.1 * away + 0.7 * (grassClump.zw - 0.5) + 0.7 * scatter + 0.5 * bladeGroundNormal.xz;
    bladeLean = 0.36 * outwards;
    bladeCurve = outwards * (0.2 + 0.9 * bladeRandom.z * bladeRandom.z);
    if (isStalk) {
        bladeLength = ${grassRow("size")}.y * (0.25 + 0.75 * stature) * (1.0 + 0.55 * random.w) * bladeGrowth;
        bladeLean = 0.13 * outwards;
        bladeCurve = 0.17 * outwards;
    }
    return true;
}

// Gusts bend the blade, and it flutters at a rate of its own. The rates are whole numbers of beats a minute.
void grassBlow(mat4 toWorld) {
    vec3 place = (toWorld * vec4(bladeFoot, 1.0)).xyz + terrainWorldOffset();
    vec3 air = terrainWindAt(place);
    vec2 wind = vec2(dot(air, toWorld[0].xyz), dot(air, toWorld[2].xyz));
    float speed = length(wind);
    vec2 push = wind * speed / (speed * speed + 6.0 * speed + 24.0);
    float beats = floor(50.0 + 60.0 * bladeRandom.w);
    float phase = 6.2831853 * fract(terrainWindTime() * beats / 60.0 + bladeRandom.x);
    bladeCurve += push * (1.1 + 0.3 * bladeDetail * sin(phase)) + 0.14 * bladeDetail * cos(phase) * vec2(-push.y, push.x);
    bladeCurve /= max(length(bladeCurve) / 0.95, 1.0);
    bladeGust = (terrainGustAt(place) - 1.0) * min(3.0 * length(push), 1.0);
}`;

/** The centre line is a parabola. `arc` is the square of `along`, or what a coarser level has in its place. */
const CURVE = `
vec3 grassBend() {
    return vec3(bladeCurve.x, -0.75 * dot(bladeCurve, bladeCurve), bladeCurve.y);
}

vec3 grassPointAt(float along, float arc) {
    return bladeFoot + bladeLength * (along * vec3(bladeLean.x, 1.0, bladeLean.y) + arc * grassBend());
}

vec3 grassTangent(float arcSlope) {
    return normalize(vec3(bladeLean.x, 1.0, bladeLean.y) + arcSlope * grassBend());
}

// The colour of dry grass that is about as light as the ground.
vec3 grassStraw() {
    return vec3(0.64, 0.58, 0.38) * (0.3 + 1.7 * dot(bladeGroundColor, vec3(0.3, 0.6, 0.1)));
}`;

const BLADE = `
void grassShapeBlade(float along, float side) {
    float halved = max(0.5 * along, 1.5 * along - 0.5);
    float toHalves = ${straightening(0)};
    float toLine = ${straightening(1)};
    float arc = mix(mix(along * along, halved, toHalves), along, toLine);
    vec3 tangent = grassTangent(mix(2.0 * along, 1.0, toLine));
    vec3 point = grassPointAt(along, arc);
    vec3 toEye = normalize(${grassRow("eye")}.xyz - point);

    // The blade always faces the camera, so that it is never under a pixel wide, and narrows as it would if it turned away.
    vec3 flatSide = normalize(vec3(-bladeLean.y, 0.0, bladeLean.x) + 1e-5);
    vec3 across = normalize(cross(tangent, toEye) + 1e-5);
    float width = (0.005 + 0.017 * ${grassRow("size")}.y) * (0.6 + 1.1 * bladeRandom.w * bladeRandom.w) * (0.5 + 0.5 * abs(dot(flatSide, across)));
    // The blades that thinning leaves are widened, to cover some of what the others did.
    width *= (1.0 + bladeDistance / 9.0) * sqrt(bladeGrowth);
    float halfWidth = 0.5 * max(max(width, 2.0 * bladePixel) * (1.0 - arc), bladePixel);
    grassPosition = point + side * halfWidth * across;

    vec3 face = cross(tangent, flatSide);
    face *= sign(dot(face, toEye));
    // Each blade has a look of its own only while it is wide enough not to sparkle.
    float own = bladeDetail * (0.35 + 0.65 * smoothstep(0.8, 3.0, width / bladePixel));
    vec3 tilt = face + 0.5 * side * across;
    grassNormal = normalize(bladeGroundNormal + 0.45 * own * (tilt - 0.6 * toEye));

    vec4 luck = fract(bladeRandom * 57.0);
    float warmth = 1.1 * (bladeMeadow.y - 0.42) + 0.5 * (grassClump.y - 0.5);
    vec3 color = bladeGroundColor * (1.0 + (bladeDetail * warmth + 0.5 * own * (luck.x - 0.5)) * vec3(0.3, 0.08, -0.05));
    color *= 1.0 + 0.3 * own * (luck.y - 0.5) + bladeDetail * (0.22 * (grassClump.z - 0.5) + 0.2 * along * bladeGust);
    float dryShare = ${grassRow("look")}.y * (0.1 + 0.7 * smoothstep(0.35, 0.8, bladeMeadow.z));
    color = mix(color, grassStraw(), own * max(0.85 * step(luck.z, dryShare), 0.6 * dryShare * along));
    // Little light reaches the roots, and the tips are younger and paler.
    float raised = along * min(0.45 + 0.75 * bladeLength / (bladeGrowth * ${grassRow("size")}.y), 1.15);
    float depth = bladeDetail * bladeDetail;
    color *= mix(vec3(1.0), mix(vec3(0.5, 0.56, 0.5), vec3(1.3, 1.27, 1.18), raised), depth);
    grassAlbedo = vec4(color, 1.0);
    grassLeaf = vec4(mix(vec3(toEye.x, 0.3, toEye.z), tilt, own), depth * (0.15 + 0.85 * raised));
}`;

const STALK = `
// A flower's kind follows the meadow, so that each kind grows in drifts.
vec3 grassPetalColor(float luck) {
    float kind = bladeMeadow.y + 0.55 * (luck - 0.5);
    vec3 color = mix(vec3(0.98, 0.8, 0.12), vec3(0.96, 0.95, 0.9), step(0.42, kind));
    return mix(color, vec3(0.6, 0.46, 0.88), step(0.68, kind));
}

// Returns false if the stalk is not drawn.
bool grassShapeStalk(vec4 vertex) {
    vec4 luck = fract(bladeRandom * 57.0);
    bool isFlower = luck.x < ${grassRow("look")}.x * (0.06 + 1.3 * smoothstep(0.45, 0.75, bladeMeadow.w));
    if (!isFlower && luck.y > ${grassRow("look")}.y * (0.45 + 2.6 * smoothstep(0.3, 0.7, bladeMeadow.z))) {
        return false;
    }
    if (isFlower) {
        bladeLength *= 0.85;
    }
    bool isHead = vertex.w == ${float(PART.head)};
    float along = vertex.y;
    if (isHead) {
        along = 1.0;
    }
    vec3 tangent = grassTangent(2.0 * along);
    vec3 point = grassPointAt(along, along * along);
    vec3 toEye = normalize(${grassRow("eye")}.xyz - point);
    vec3 across = normalize(cross(tangent, toEye) + 1e-5);
    float size = sqrt(${grassRow("size")}.y / 0.4) * bladeGrowth * (0.75 + 0.5 * luck.z);
    vec3 color = mix(grassStraw(), bladeGroundColor, 0.2 + 0.5 * luck.w);
    // What is widened to a pixel takes on the colour of the grass behind it, in proportion.
    float width = 0.0022 * size;
    vec3 offset = 0.5 * vertex.z * max(width, bladePixel) * across;
    if (isFlower) {
        color = bladeGroundColor;
    }
    if (isHead) {
        float angle = vertex.y * ${(2 * Math.PI) / HEAD_CORNERS};
        float notch = fract(0.5 * vertex.y) * 2.0;
        vec2 rim = vertex.z * vec2(sin(angle), cos(angle));
        width = 0.011 * size;
        offset = 0.5 * max(width, 1.5 * bladePixel) * (1.3 - 0.75 * notch) * rim.x * across + 0.045 * size * (rim.y + 0.9) * tangent;
        color *= 1.08;
        if (isFlower) {
            width = 0.026 * size * (1.0 + bladeDistance / 30.0);
            vec3 upwards = normalize(cross(across, normalize(tangent + 0.9 * toEye)));
            offset = 0.5 * max(width, 1.5 * bladePixel) * (1.1 - 0.35 * notch) * (rim.x * across + rim.y * upwards) + 0.004 * toEye;
            color = mix(vec3(0.85, 0.6, 0.08), grassPetalColor(luck.w), vertex.z * 0.75 + 0.25);
        }
    }
    grassPosition = point + offset;
    grassNormal = bladeGroundNormal;
    color = mix(bladeGroundColor, color, min(width / bladePixel, 1.0) * sqrt(bladeDetail));
    grassAlbedo = vec4(color * mix(1.0, 0.6 + 0.45 * along, bladeDetail * bladeDetail), 1.0);
    grassLeaf = vec4(toEye.x, 0.3, toEye.z, 0.7 * along * bladeDetail * bladeDetail);
    return true;
}`;

/** `grassMakeVertex` writes the five variables at its head. The directions in `grassSky` and `grassLeaf` are in the world. */
export const BLADE_SHAPE: ShaderPart = {
    name: "TERRAIN_BLADE_SHAPE",
    needs: [WORLD_OFFSET, WIND, BLADE_NOISE, BLADE_GROUND],
    functions: `
        vec3 grassPosition;
        vec3 grassNormal;
        vec4 grassAlbedo;
        // The direction that ambient light comes from, and the share of it that arrives.
        vec4 grassSky;
        // The blade's own normal, and how much it glows and shines.
        vec4 grassLeaf;
        ${PLANTING}
        ${CURVE}
        ${BLADE}
        ${STALK}

        void grassMakeVertex(vec4 vertex, vec4 frame, vec4 cell, vec4 run, mat4 toWorld, mat4 toClip) {
            // A blade that is not drawn has all its vertices at one point.
            grassPosition = vec3(0.0);
            grassNormal = vec3(0.0, 1.0, 0.0);
            grassAlbedo = vec4(0.0);
            grassSky = vec4(0.0);
            grassLeaf = vec4(0.0);
            bool isStalk = vertex.w != ${float(PART.blade)};
            float first = run.x;
            if (isStalk) {
                first = floor(first / ${float(BLADES_PER_STALK)} + 0.5);
            }
            if (!grassPlant(first + vertex.x, isStalk, frame, cell, run.y)) {
                return;
            }
            grassBlow(toWorld);
            bladePixel = grassPixelAt(bladeFoot, toWorld, toClip);
            if (!isStalk) {
                grassShapeBlade(vertex.y, vertex.z);
            } else if (!grassShapeStalk(vertex)) {
                return;
            }
            // The drawn ground may lie below the exact one by its error, and a wide foot must not stand out of a slope.
            if (vertex.y == 0.0 && vertex.w != ${float(PART.head)}) {
                grassPosition -= vec3(0.0, min(0.01 + ${grassRow("look")}.w * bladePixel, bladeLength), 0.0);
            }
            grassSky = vec4((toWorld * vec4(grassSky.xyz, 0.0)).xyz, grassSky.w);
            grassLeaf = vec4((toWorld * vec4(grassLeaf.xyz, 0.0)).xyz, grassLeaf.w);
        }`,
};
