// Ripples and the lace of foam, which are all reads of one repeating pattern.
import { float } from "../../../babylon/shaderDialect.js";
import type { ShaderPart } from "../../effects/shaderPart.js";
import { PATTERN_SIZE, SLOPE_RANGE } from "./ripplePattern.js";
import { view, VIEW_ROW, WATER_VIEW } from "./waterParts.js";

/** The pattern's reads, from the finest: metres to a repeat, the angle to the wind in radians, and metres a second. */
export const RIPPLE_LAYERS = [
    { size: 3.3, angle: 0.5, speed: 0.35 },
    { size: 19, angle: -0.3, speed: 1.1 },
    { size: 117, angle: 0.15, speed: 2.8 },
    { size: 4300, angle: -0.6, speed: 1.5 },
];
/** Metres to a repeat of the foam's lace. */
export const FOAM_SIZE = 6;
/** Seconds for which a flow carries ripples along before they start again. */
export const FLOW_PERIOD = 1.5;
/** A layer has blurred to nothing, and is no longer read, when a pixel covers this share of its repeat. */
const BLURRED_AT = 0.1;
/** At a grazing angle, a pixel may be this many texels long. Ripples then stay crisp without anisotropic filtering. */
const MOST_STRETCH = 2.2;

/** Turns a vector along and across the wind into one layer's coordinates. */
function toLayer(layer: number, vector: string): string {
    const { size, angle } = RIPPLE_LAYERS[layer];
    return `terrainTurnBack(${vector}, vec2(${float(Math.cos(angle) / size)}, ${float(Math.sin(angle) / size)}))`;
}

function spotIn(layer: number, place: string): string {
    return `${toLayer(layer, place)} + ${view(VIEW_ROW.offsets + (layer >> 1))}.${layer % 2 ? "zw" : "xy"}`;
}

/** `size` is the metres to a repeat. The result is from -0.5 to 0.5. */
function readPattern(size: number, spot: string): string {
    return `(textureLod(terrainRipples, ${spot}, terrainPixelLog + ${float(Math.log2(PATTERN_SIZE / size))}) - 0.502)`;
}

/** Declares `terrainRippleLayer<n>`, which fades a layer out with distance. Its values are from -0.5 to 0.5. */
const layerFunction = (layer: number): string => `
    vec4 terrainRippleLayer${layer}(vec2 place) {
        vec4 value = vec4(0.0);
        float share = 2.0 - terrainPixel * ${float(2 / (BLURRED_AT * RIPPLE_LAYERS[layer].size))};
        if (share > 0.0) {
            value = min(share, 1.0) * ${readPattern(RIPPLE_LAYERS[layer].size, spotIn(layer, "place"))};
        }
        return value;
    }`;

/**
 * Call `terrainMeasurePixel` where derivatives may be taken. `terrainRipplesAt` then gives the slope, in standard deviations, the
 * gusts, and some fine noise; and after that, `terrainLace` gives the lace, from 0 to 1. Offsets are from the sea mesh's middle.
 */
export const RIPPLES: ShaderPart = {
    name: "TERRAIN_WATER_RIPPLES",
    needs: [WATER_VIEW],
    textures: ["terrainRipples"],
    functions: `
        // The metres that a pixel covers, and the logarithm of that.
        float terrainPixel;
        float terrainPixelLog;
        vec2 terrainLaceSpot;
        // Noise whose patches are tens of metres wide, from -0.5 to 0.5.
        float terrainPatches;

        vec2 terrainTurnBack(vec2 place, vec2 direction) {
            return vec2(dot(place, direction), place.y * direction.x - place.x * direction.y);
        }

        void terrainMeasurePixel(vec2 offset) {
            vec4 sides = vec4(dFdx(offset), dFdy(offset));
            float longer = sqrt(max(dot(sides.xy, sides.xy), dot(sides.zw, sides.zw)));
            terrainPixel = max(sqrt(abs(sides.x * sides.w - sides.y * sides.z)), 0.0001 + longer * ${1 / MOST_STRETCH});
            terrainPixelLog = log2(terrainPixel);
        }
        ${[0, 1, 2].map(layerFunction).join("")}

        vec3 terrainFineRipples(vec2 place) {
            vec3 fine = terrainRippleLayer1(place).xyz * vec3(1.0, 1.0, 0.3);
#ifndef TERRAIN_WATER_LOW
            fine += terrainRippleLayer0(place + 0.15 * fine.xy).xyz * vec3(0.9, 0.9, 0.45);
#endif
            return fine;
        }

        // Two copies drift with a flow, half a period apart, and each starts again while the other shows. This gives the seconds
        // for which they have drifted, and their weights.
        vec4 terrainFlowPhases() {
            vec2 ages = fract(${view(VIEW_ROW.light)}.w + vec2(0.0, 0.5));
            float second = abs(2.0 * ages.x - 1.0);
            return vec4((ages - 0.5) * ${float(FLOW_PERIOD)}, normalize(vec2(1.0 - second, second)));
        }

        // Each layer bends the next, which hides its repeat.
        vec4 terrainRipplesAt(vec2 offset, vec2 flow) {
            vec2 wind = ${view(VIEW_ROW.wind)}.xy;
            vec2 place = terrainTurnBack(offset, wind);
            vec4 broad = ${readPattern(RIPPLE_LAYERS[3].size / 2, spotIn(3, "place"))};
            // From very high up, even this layer would show its repeat.
            broad *= 1.0 - smoothstep(15.0, 80.0, terrainPixel);
            vec4 coarse = terrainRippleLayer2(place + vec2(100.0, 55.0) * broad.w);
            terrainPatches = coarse.w;
            place += vec2(1.5, 2.2) * coarse.w;
            terrainLaceSpot = offset * ${1 / FOAM_SIZE} + ${view(VIEW_ROW.foam)}.xy + 0.1 * coarse.xy + 6.0 * broad.w;
#ifdef TERRAIN_WATER_INLAND
            vec4 phases = terrainFlowPhases();
            vec2 drift = terrainTurnBack(flow, wind);
            vec3 fine = phases.z * terrainFineRipples(place - drift * phases.x);
            fine += phases.w * terrainFineRipples(place - drift * phases.y + 7.0);
            vec2 slope = fine.xy + 0.3 * coarse.xy;
#else
            vec3 fine = terrainFineRipples(place);
            vec2 slope = fine.xy + 0.75 * coarse.xy;
#endif
            return vec4(terrainTurnBack(slope * ${float(2 * SLOPE_RANGE)}, vec2(wind.x, -wind.y)), 0.8 * broad.w + 0.6 * broad.x, fine.z);
        }

        float terrainLace(vec2 flow) {
#ifdef TERRAIN_WATER_INLAND
            vec4 phases = terrainFlowPhases();
            vec2 drift = flow * ${1 / FOAM_SIZE};
            float lace = phases.z * ${readPattern(FOAM_SIZE, "terrainLaceSpot - drift * phases.x")}.z;
            lace += phases.w * ${readPattern(FOAM_SIZE, "terrainLaceSpot - drift * phases.y + 0.37")}.z;
#else
            float lace = ${readPattern(FOAM_SIZE, "terrainLaceSpot")}.z;
#endif
            return 0.5 + 0.85 * lace;
        }`,
};
