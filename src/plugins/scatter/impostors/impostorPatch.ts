// Turns a Standard or PBR material into one that draws impostors. Each pixel takes its colour, normal and position from the
// three nearest views, and the material then lights it as it would a mesh.
import { float } from "../../../babylon/shaderDialect.js";
import type { ShaderPart } from "../../effects/shaderPart.js";
import { DITHER, FADE_SHARES } from "../shading/crossFade.js";
import type { ShaderKind, ShaderPatch } from "../shading/shaderPatch.js";
import { SHRINK } from "../streaming/tile.js";
import { FIRST_CUT_SIZE } from "./impostorAtlas.js";
import { REACH_STEPS } from "./objectStore.js";
import { GRID, VIEWS } from "./views.js";

/** Rows of `terrainImpostor`. */
export const IMPOSTOR_ROW = {
    /** The pass's eye in the mesh's space, and 1. If its rays are parallel, the direction towards it, and 0. */
    eye: 0,
    /** The layer's range, and the distance at which its impostors begin. */
    distances: 1,
    cutOffs: 2,
    /** Two rows: the colours that tints lie between. */
    tints: 3,
    count: 5,
};
const row = (index: number): string => `$terrainImpostor[${index}]`;
const ROWS: ShaderPart = { name: "TERRAIN_IMPOSTOR_ROWS", uniforms: { terrainImpostor: IMPOSTOR_ROW.count }, functions: "" };

/** A caster lies this far behind its baked depth, as a share of its radius. A receiver's depth is from other views. */
const SHADOW_BIAS = 0.08;

/** Blending views blurs them, so they are read this many mips sharper. */
const SHARPENING = 0.3;

const PLACING: ShaderPart = {
    name: "TERRAIN_IMPOSTOR_PLACING",
    needs: [VIEWS, ROWS, FADE_SHARES],
    functions: `
        vec3 terrainTurn(vec4 turn, vec3 vector) {
            return vector + 2.0 * cross(turn.xyz, cross(turn.xyz, vector) + turn.w * vector);
        }

        // A point's place in one view, the number of that view, and its weight.
        vec4 terrainViewOf(vec2 cell, vec3 point, float weight) {
            return vec4(terrainViewSpot(terrainViewDirection(cell), point), cell.x + ${float(GRID)} * cell.y, weight);
        }`,
};

const PLACE_CARD = `
    ivec2 objectTexel = ivec2(in.impostorBlock.xy) + ivec2(2 * int(in.impostorCorner.z), 0);
    vec4 objectFirst = texelFetch(terrainImpostorObjects, objectTexel, 0);
    vec4 objectTurn = texelFetch(terrainImpostorObjects, objectTexel + ivec2(1, 0), 0);
    vec3 objectFoot = objectFirst.xyz;
    float objectScale = length(objectTurn);
    objectTurn /= max(objectScale, 1e-12);

    // An object that is out of range, or is wholly a mesh, shrinks to a point.
    float objectAway = terrainViewerDistance(objectFoot + in.world3.xyz);
    float objectReach = max(floor(objectFirst.w), 1.0) * ${row(IMPOSTOR_ROW.distances)}.x / ${float(REACH_STEPS)};
    float objectShare = terrainFadeShares(objectAway).x;
    objectScale *= smoothstep(0.0, 1.0, (objectReach - objectAway) / (${SHRINK} * objectReach)) * step(0.0, objectShare);
    float objectFarness = smoothstep(2.0, 5.0, objectAway / ${row(IMPOSTOR_ROW.distances)}.y);
    float objectSway = objectScale * (1.0 - objectFarness);

    // The card faces the eye. There are no views from below, so it never leans forward.
    vec3 cardCentre = objectFoot + objectScale * terrainTurn(objectTurn, $terrainImpostorShape[0].xyz);
    vec3 cardToEye = ${row(IMPOSTOR_ROW.eye)}.xyz - (cardCentre + in.world3.xyz) * ${row(IMPOSTOR_ROW.eye)}.w;
    vec3 cardFacing = terrainTurn(vec4(-objectTurn.xyz, objectTurn.w), cardToEye / max(length(cardToEye), 1e-6));
    cardFacing = normalize(vec3(cardFacing.x + 1e-4, max(cardFacing.y, 0.0), cardFacing.z + 1e-4));
    vec3 cardPoint = terrainViewRight(cardFacing) * in.impostorCorner.x + terrainViewUp(cardFacing) * in.impostorCorner.y;
    vec3 objectPlace = $terrainImpostorShape[0].xyz + cardPoint;
    positionUpdated = cardCentre + objectScale * terrainTurn(objectTurn, cardPoint);
    #ifdef NORMAL
    normalUpdated = terrainTurn(objectTurn, vec3(0.0, 1.0, 0.0));
    #endif

    // Far off, the nearest view takes nearly all the weight, and the others are not read.
    vec2 viewPlace = terrainViewCell(cardFacing);
    vec2 viewCell = clamp(floor(viewPlace), vec2(0.0), vec2(${float(GRID - 2)}));
    vec2 viewPart = viewPlace - viewCell;
    float viewSide = step(viewPart.y, viewPart.x);
    vec3 viewWeights = vec3(1.0 - max(viewPart.x, viewPart.y), abs(viewPart.x - viewPart.y), min(viewPart.x, viewPart.y));
    viewWeights = max(viewWeights - mix(0.4, 0.85, objectFarness) * max(max(viewWeights.x, viewWeights.y), viewWeights.z), vec3(0.0));
    viewWeights /= dot(viewWeights, vec3(1.0));
    out.terrainViewA = terrainViewOf(viewCell, cardPoint, viewWeights.x);
    out.terrainViewB = terrainViewOf(viewCell + vec2(viewSide, 1.0 - viewSide), cardPoint, viewWeights.y);
    out.terrainViewC = terrainViewOf(viewCell + 1.0, cardPoint, viewWeights.z);
    out.terrainCard = vec4(in.impostorCorner.xy, objectShare, fract(objectFirst.w));`;

/** The model's x axis in the world, and its radius there. The radius is negative if the terrain is mirrored. */
const PASS_AXIS = `
    vec3 cardAxis = (finalWorld * vec4(terrainTurn(objectTurn, vec3(1.0, 0.0, 0.0)), 0.0)).xyz;
    float cardHand = sign(dot(cross(finalWorld[0].xyz, finalWorld[1].xyz), finalWorld[2].xyz));
    out.terrainCardAxis = vec4(normalize(cardAxis), cardHand * length(cardAxis) * objectScale * $terrainImpostorShape[1].z);`;

/** How much the shadow map's depth changes over one radius towards the light. */
const PASS_DEPTH = `
    vec3 cardOutwards = terrainTurn(objectTurn, cardFacing) * objectScale * $terrainImpostorShape[1].z;
    out.terrainCardAxis = scene.viewProjection * (finalWorld * vec4(cardOutwards, 0.0));`;

const readViews = (name: string, texture: string): string => `
    vec4 ${name}One(vec4 view, float level) {
        if (view.w <= 0.0 || max(abs(view.x), abs(view.y)) > 1.0) {
            return vec4(0.0);
        }
        return view.w * textureLod(${texture}, terrainAtlasPlace(view, level), level);
    }

    vec4 ${name}(vec4 first, vec4 second, vec4 third, float level) {
        return ${name}One(first, level) + ${name}One(second, level) + ${name}One(third, level);
    }`;

const READING: ShaderPart = {
    name: "TERRAIN_IMPOSTOR_READING",
    needs: [VIEWS, ROWS, DITHER],
    textures: ["terrainImpostorColors", "terrainImpostorShapes"],
    functions: `
        // The place keeps half a texel from the view's edge, so that no other view is read.
        vec2 terrainAtlasPlace(vec4 view, float level) {
            float line = floor((view.z + 0.5) / ${float(GRID)});
            vec2 cell = vec2(floor(view.z + 0.5) - ${float(GRID)} * line, line);
            vec2 inset = vec2(1.0 - exp2(ceil(level)) / $terrainImpostorShape[1].w);
            return (cell + 0.5 + 0.5 * clamp(view.xy, -inset, inset)) / ${float(GRID)};
        }

        // A view is square, but a card need not be, so the mip is chosen by the area of a pixel. The last has views of 4 texels.
        float terrainAtlasLevel(vec2 corner) {
            float size = $terrainImpostorShape[1].w;
            float area = length(dFdx(corner)) * length(dFdy(corner)) * 0.25 * size * size;
            return clamp(0.5 * log2(max(area, 1e-6)) - ${SHARPENING}, 0.0, log2(size) - 2.0);
        }

        // In the small mips of a sparse crown, all texels are about as faint. Noise keeps them from passing or failing together.
        float terrainCutOff(float level, float grain, vec2 corner) {
            float first = log2($terrainImpostorShape[1].w / ${float(FIRST_CUT_SIZE)});
            vec4 shares = max(1.0 - abs(level - first - vec4(0.0, 1.0, 2.0, 3.0)), vec4(0.0));
            float cutOff = 0.5 + dot(shares, ${row(IMPOSTOR_ROW.cutOffs)} - 0.5);
            // A trunk that is thinner than a texel is faint too. It is kept, or the crown would seem to float.
            float trunk = step(corner.y, 0.0) * (1.0 - smoothstep(0.2, 0.35, abs(corner.x))) * smoothstep(0.0, 1.5, level - first);
            cutOff *= 1.0 - 0.8 * trunk;
            return cutOff * (1.0 + min(0.2 * level, 0.5) * (grain - 0.5));
        }
        ${readViews("terrainReadColors", "terrainImpostorColors")}
        ${readViews("terrainReadShapes", "terrainImpostorShapes")}`,
};

const VIEW_ARGUMENTS = "in.terrainViewA, in.terrainViewB, in.terrainViewC, cardLevel";

const READ_CARD = `
    float cardLevel = terrainAtlasLevel(in.terrainCard.xy);
    vec4 cardColor = terrainReadColors(${VIEW_ARGUMENTS});
    float cardNoise = terrainDither(pixel.xy);
    if (cardColor.a < terrainCutOff(cardLevel, fract(cardNoise + 37.0 * in.terrainCard.w), in.terrainCard.xy) || cardNoise >= in.terrainCard.z) {
        discard;
    }
    float cardCoverage = max(cardColor.a, 0.002);
    vec4 cardShape = terrainReadShapes(${VIEW_ARGUMENTS}) * (2.0 / cardCoverage) - 1.0;`;

const SURFACE = `
    vec3 cardUp = vec3(0.0, 1.0, 0.0);
    #ifdef NORMAL
    cardUp = normalize(in.vNormalW);
    #endif
    vec3 cardForward = cross(in.terrainCardAxis.xyz, cardUp) * sign(in.terrainCardAxis.w);
    vec3 cardNormal = in.terrainCardAxis.xyz * cardShape.x + cardUp * (cardShape.y + 1e-3) + cardForward * cardShape.z;
    vec3 cardPlace = in.vPositionW + normalize(scene.vEyePosition.xyz - in.vPositionW) * cardShape.w * abs(in.terrainCardAxis.w);
    vec3 cardTint = mix(${row(IMPOSTOR_ROW.tints)}.xyz, ${row(IMPOSTOR_ROW.tints + 1)}.xyz, in.terrainCard.w);
    replace vec3 vPositionW = cardPlace;
    #ifdef NORMAL
    replace vec3 vNormalW = cardNormal;
    #endif`;

const CASTER_DEPTH = `
    #if defined(SM_DEPTHCLAMP) && SM_DEPTHCLAMP == 1
    float cardDepth = in.zSM + in.terrainCardAxis.z * (cardShape.w - ${SHADOW_BIAS});
    replace float zSM = cardDepth;
    #endif`;

/** A Standard material tints in gamma space, and a PBR material in linear space. */
const FRAGMENT: Record<ShaderKind, Record<string, string>> = {
    standard: {
        CUSTOM_FRAGMENT_MAIN_BEGIN: READ_CARD + SURFACE,
        CUSTOM_FRAGMENT_UPDATE_DIFFUSE: "baseColor = vec4(cardColor.rgb / cardCoverage * cardTint, 1.0);",
    },
    pbr: {
        CUSTOM_FRAGMENT_MAIN_BEGIN: READ_CARD + SURFACE,
        CUSTOM_FRAGMENT_UPDATE_ALPHA: "surfaceAlbedo = pow(cardColor.rgb / cardCoverage, vec3(2.2)) * cardTint;",
    },
    shadow: { CUSTOM_FRAGMENT_MAIN_BEGIN: READ_CARD + CASTER_DEPTH },
};

export const IMPOSTOR_PATCH: ShaderPatch = {
    name: "TERRAIN_IMPOSTOR",
    priority: 100,
    attributes: ["impostorCorner", "impostorBlock"],
    varyings: ["terrainViewA", "terrainViewB", "terrainViewC", "terrainCard", "terrainCardAxis"],
    dataTextures: ["terrainImpostorObjects"],
    vertex: {
        parts: [PLACING],
        statements: (kind) => ({
            CUSTOM_VERTEX_UPDATE_POSITION: PLACE_CARD,
            CUSTOM_VERTEX_UPDATE_WORLDPOS: kind === "shadow" ? PASS_DEPTH : PASS_AXIS,
        }),
    },
    fragment: { parts: [READING], statements: (kind) => FRAGMENT[kind] },
};
