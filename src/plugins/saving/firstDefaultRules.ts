import { surveyLand } from "../../core/soil/defaultRules.js";
import type { SoilRule } from "../../core/soil/rules.js";

/** Version 1 of the default rules. A save that was made with them keeps them, since its scatter and queries follow its soils. */
export function firstDefaultRulesFor(sampledHeights: ArrayLike<number>): SoilRule[] {
    const { hasSea, isSnowy, relief, above } = surveyLand(sampledHeights);
    const blend = { height: 0.12 * relief };
    const rules: (SoilRule | false)[] = [
        { soil: "dry grass", noise: [0.68, 1], noiseSize: 170, blend: { noise: 0.24 }, strength: 0.62 },
        { soil: "dry grass", height: above(0.52), blend: { height: 0.3 * relief }, ragged: 0.6, strength: 0.8 },
        { soil: "dry grass", curvature: [0.035, Infinity], blend: { curvature: 0.035 }, strength: 0.6 },
        { soil: "dirt", noise: [0.83, 1], noiseSize: 19, blend: { noise: 0.11 }, strength: 0.62 },
        { soil: "dirt", slope: [41, 90], blend: { slope: 7 }, ragged: 0.8, strength: 0.45 },
        {
            soil: "gravel",
            slope: [28, 90],
            height: above(0.22),
            curvature: [-Infinity, -0.04],
            blend: { ...blend, slope: 8, curvature: 0.03 },
            ragged: 0.5,
        },
        { soil: "gravel", flow: [0.62, 1], blend: { flow: 0.12 } },
        { soil: "gravel", height: above(0.68), blend, ragged: 1, strength: 0.7 },
        hasSea && { soil: "sand", height: [-Infinity, 2.2], blend: { height: 1.6 }, ragged: 0.9 },
        { soil: "rock", slope: [46, 90], blend: { slope: 7 }, ragged: 1 },
        { soil: "rock", slope: [35, 90], height: above(0.55), blend: { height: 0.2 * relief, slope: 7 }, ragged: 1 },
        { soil: "cliff", slope: [56, 90], blend: { slope: 8 }, ragged: 0.7 },
        isSnowy && {
            soil: "snow",
            height: above(0.66),
            slope: [0, 50],
            blend: { height: 0.06 * relief, slope: 8 },
            ragged: 1.3,
        },
    ];
    return rules.filter((rule) => rule !== false);
}
