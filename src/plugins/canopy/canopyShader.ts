// Reads the canopy's texture, for the ground and for what stands on it.
import type { ShaderPart } from "../effects/shaderPart.js";
import { COVER_SHARE } from "./canopyTexture.js";

/** The rows of `terrainCanopy`. A place is in the terrain's space, measured from an anchor near the camera. */
export const ROW = {
    /** Turns the world's x and z into a place's: x from x, x from z, z from x, z from z. */
    turn: 0,
    /** What to add to that x and z; then the factor and the offset that give a place's y. */
    shift: 1,
    /** One row for each shadow level: the x and z of its middle, and 1 over its width. Their fourth numbers follow. */
    levels: 2,
    /** The fourth number is the distance by which shadows have faded in. */
    fadeIn: 2,
    /** The fourth number is half a texel, as a share of a quarter's side. */
    halfTexel: 3,
    /** The fourth number is the share of the sunlight that a shadow takes. */
    strength: 4,
    /** The far cover's two colours, with the distances at which it starts to show and shows fully. */
    darker: 5,
    lighter: 6,
    /** 1 over the far cover's period in x and z, 1 over its reach, and the area of a shadow for each square metre of crown. */
    cover: 7,
    count: 8,
};

const row = (index: number): string => `$terrainCanopy[${index}]`;

export const CANOPY_LOOKUP: ShaderPart = {
    name: "TERRAIN_CANOPY_LOOKUP",
    uniforms: { terrainCanopy: ROW.count },
    textures: ["terrainCanopyMap"],
    functions: `
        vec2 terrainCanopyTurn(vec3 world) {
            return vec2(dot(${row(ROW.turn)}.xy, world.xz), dot(${row(ROW.turn)}.zw, world.xz));
        }

        vec3 terrainCanopyPlace(vec3 world) {
            vec4 shift = ${row(ROW.shift)};
            vec2 level = terrainCanopyTurn(world) + shift.xy;
            return vec3(level.x, world.y * shift.z + shift.w, level.y);
        }

        float terrainCanopyEdge(vec3 place, vec4 frame) {
            vec2 away = abs(place.xz - frame.xy) * frame.z;
            return clamp(24.5 - 50.0 * max(away.x, away.y), 0.0, 1.0);
        }

        // Gives the shade and the cover of one level.
        vec2 terrainCanopyLevel(vec3 place, vec4 frame, vec2 quarter, float softness) {
            vec2 spot = clamp((place.xz - frame.xy) * frame.z + 0.5, vec2(0.005), vec2(0.995));
            vec2 texel = textureLod(terrainCanopyMap, 0.5 * (spot + quarter), 0.0).xy;
            return vec2(smoothstep(0.0, softness, texel.x - place.y), texel.y);
        }

        // Gives the shade and the cover of single trees, and the share of the picture that they account for here.
        vec3 terrainCanopyTrees(vec3 place, vec3 fromEye, float softness) {
            vec4 fine = ${row(ROW.levels)};
            vec4 middle = ${row(ROW.levels + 1)};
            vec4 coarse = ${row(ROW.levels + 2)};
            // Finer levels end at a distance from the eye, and so nothing jumps when one of them moves.
            vec2 inReach = clamp(4.4 - 10.0 * length(terrainCanopyTurn(fromEye)) * vec2(fine.z, middle.z), vec2(0.0), vec2(1.0));
            vec3 shares = vec3(inReach, 1.0) * vec3(terrainCanopyEdge(place, fine), terrainCanopyEdge(place, middle), terrainCanopyEdge(place, coarse));
            // The middle level is read beside the fine one where that reaches, and beside the coarse one elsewhere.
            float isNear = sign(shares.x);
            vec2 other = terrainCanopyLevel(place, mix(coarse, fine, isNear), vec2(0.0, 1.0 - isNear), softness);
            vec2 between = terrainCanopyLevel(place, middle, vec2(1.0, 0.0), softness);
            float otherShare = mix(shares.z * (1.0 - shares.y), shares.x, isNear);
            float betweenShare = shares.y * (1.0 - shares.x);
            return vec3(other * otherShare + between * betweenShare, otherShare + betweenShare);
        }

        // These shadows come in before the cascades start to fade, since two half shadows are lighter than a whole one.
        float terrainCanopySun(float shade, float away) {
            float full = ${row(ROW.fadeIn)}.w;
            return 1.0 - shade * ${row(ROW.strength)}.w * smoothstep(0.6 * full, full, away);
        }`,
};

export const GROUND_FUNCTIONS = `
    float terrainCanopyHash(vec2 cell) {
        vec3 bits = fract(cell.xyx * vec3(0.1031, 0.1030, 0.0973));
        bits += dot(bits, bits.yzx + 33.33);
        return fract((bits.x + bits.y) * bits.z);
    }

    // Value noise from -0.5 to 0.5.
    float terrainCanopyNoise(vec2 spot) {
        vec2 cell = floor(spot);
        vec2 part = smoothstep(vec2(0.0), vec2(1.0), spot - cell);
        float near = mix(terrainCanopyHash(cell), terrainCanopyHash(cell + vec2(1.0, 0.0)), part.x);
        float far = mix(terrainCanopyHash(cell + vec2(0.0, 1.0)), terrainCanopyHash(cell + vec2(1.0)), part.x);
        return mix(near, far, part.y) - 0.5;
    }`;

export const GROUND_STATEMENTS = `
    vec3 canopyPlace = terrainCanopyPlace(surfacePosition);
    float canopyAway = length(surfaceFromEye);
    vec4 coverRow = ${row(ROW.cover)};
    vec2 coverSpot = fract(canopyPlace.xz * coverRow.xy);

    // The shadows are those of smooth solids. Noise frays their edges and lets light through, until it is too fine to see.
    vec2 leafSpot = coverSpot * floor(0.4 / max(coverRow.xy, vec2(1e-6)));
    vec2 leaves = vec2(terrainCanopyNoise(leafSpot), terrainCanopyNoise(1.7 * leafSpot.yx)) * (1.0 - smoothstep(400.0, 1000.0, canopyAway));
    vec3 canopyTrees = terrainCanopyTrees(canopyPlace + 4.0 * vec3(leaves.x, 0.0, leaves.y), surfaceFromEye, 2.5 + 0.002 * canopyAway);
    canopyTrees.x *= 1.0 - 0.55 * smoothstep(0.1, 0.4, leaves.y);

    vec2 coverTexel = textureLod(terrainCanopyMap, 0.5 + 0.5 * (coverSpot * ${COVER_SHARE} + ${row(ROW.halfTexel)}.w), 0.0).xy;
    // The cover's texels are too coarse to follow a cliff's edge, so the slope under the pixel has the last word.
    float crownArea = coverTexel.x * smoothstep(0.55, 0.72, surfaceNormal.y);
    crownArea *= clamp(8.0 - 8.0 * coverRow.z * length(terrainCanopyTurn(surfaceFromEye)), 0.0, 1.0);
    float woods = 1.0 - exp(-1.5 * crownArea);

    // The floor under crowns has litter for grass, and sees little sky. It keeps the soil's own light and dark.
    float underCrowns = max(canopyTrees.y * (0.25 + 0.75 * woods), woods * smoothstep(100.0, 700.0, canopyAway));
    float soilLight = dot(surfaceAlbedo, vec3(0.3, 0.55, 0.15));
    surfaceAlbedo = mix(surfaceAlbedo, soilLight * vec3(0.94, 0.77, 0.5), 0.75 * underCrowns);

    // Where trees thin out, the ground takes their colour. Seen at a slant, crowns hide more of it.
    vec4 darker = ${row(ROW.darker)};
    vec4 lighter = ${row(ROW.lighter)};
    float missing = smoothstep(darker.w, lighter.w, canopyAway);
    float facing = max(abs(dot(surfaceNormal, surfaceFromEye)) / max(canopyAway, 0.001), 0.15);
    float crowns = terrainCanopyNoise(coverSpot * floor(0.045 / max(coverRow.xy, vec2(1e-6)))) * smoothstep(0.0, 1.0, 30000.0 * facing / max(canopyAway, 1.0) - 0.3);
    float hidden = 1.0 - exp(-crownArea * (0.9 + 0.7 / facing));
    float tint = missing * clamp(hidden + 3.0 * crowns * hidden * (1.0 - hidden), 0.0, 1.0);
    vec3 foliage = mix(darker.xyz, lighter.xyz, clamp(coverTexel.y / max(coverTexel.x, 0.001), 0.0, 1.0));
    surfaceAlbedo = mix(surfaceAlbedo, foliage * (1.05 + 0.5 * crowns), tint);
    surfaceSky *= 1.0 - mix(0.45 * underCrowns, 0.1, tint);
    // What shows of a crown is the side that faces the eye.
    surfaceNormal = normalize(surfaceNormal - 0.45 * tint * surfaceFromEye / max(canopyAway, 0.001));
    surfaceRoughness = mix(surfaceRoughness, 1.1, tint);

    // Beyond the single trees, woods cast their mean shadow. Crowns shade each other far less than they shade the ground.
    float meanShade = 1.0 - exp(-crownArea * coverRow.w);
    float canopyShade = mix(canopyTrees.x + (1.0 - canopyTrees.z) * meanShade, 0.2 * meanShade, tint);
    surfaceSun *= terrainCanopySun(canopyShade, canopyAway);`;

// `terrainCanopyLift` is the direction of the sun in the world, and the radius of the widest crown. The lookup starts that far
// towards the sun, so that a tree is shaded by its neighbours and not by itself.
export const OBJECT_STATEMENTS = `
    float canopyAway = length(surfaceFromEye);
    vec4 canopyLift = $terrainCanopyLift[0];
    vec3 canopyPlace = terrainCanopyPlace(surfacePosition + canopyLift.xyz * (canopyLift.w + 0.003 * canopyAway));
    float canopyShade = terrainCanopyTrees(canopyPlace, surfaceFromEye, 5.0 + 0.003 * canopyAway).x;
    surfaceSun *= terrainCanopySun(0.85 * canopyShade, canopyAway);`;
