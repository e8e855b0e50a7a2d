import { LARGEST_RELIEF } from "../heightGrid.js";
import type { Range, SoilRule } from "./rules.js";

/** Land lower than this, from sea or valley floor to summit, has no snow. */
const SNOWY_RELIEF = 350;
/** A flat floor at height 0 is taken for a sea if it is at least this share of the map, and the land rises this many metres. */
const SEA_SHARE = 0.05;
const COASTAL_RELIEF = 30;

interface Land {
    hasSea: boolean;
    isSnowy: boolean;
    /** Metres from the sea or the valley floor to the summit. */
    relief: number;
    /** The heights above a share of the relief. */
    above(share: number): Range;
}

/** Finds the shore and the summit in a sample of a terrain's heights. */
export function surveyLand(sampledHeights: ArrayLike<number>): Land {
    const heights = Float32Array.from(sampledHeights).filter(Number.isFinite).sort();
    const lowest = heights[0] ?? 0;
    const highest = heights[Math.floor(heights.length * 0.998)] ?? 0;
    const hasSea = heights[Math.floor(heights.length * SEA_SHARE)] <= 0 && highest > COASTAL_RELIEF;
    const floor = hasSea ? 0 : lowest;
    const relief = Math.min(Math.max(highest - floor, SNOWY_RELIEF), LARGEST_RELIEF);
    return { hasSea, isSnowy: highest - floor >= SNOWY_RELIEF, relief, above: (share) => [floor + share * relief, Infinity] };
}

/**
 * Rules for the built-in soils that suit a sample of a terrain's heights, and the metres between its exact samples. Saves rely
 * on them, so a change needs a new `DEFAULT_RULES_VERSION`.
 */
export function defaultRulesFor(sampledHeights: ArrayLike<number>, cellSize = 1): SoilRule[] {
    const { hasSea, isSnowy, relief, above } = surveyLand(sampledHeights);
    // A coarse map rounds off bends and steep faces, so less of each must count.
    const coarseness = Math.sqrt(Math.max(cellSize / 4, 1));
    const bend = 0.03 / coarseness;
    const steep = 34 + 10 / coarseness;
    const hollow: Range = [-Infinity, -bend];
    // Bare ground and snow have narrow, ragged borders. A wide one looks airbrushed from afar.
    const crisp = { blend: { height: 0.04 * relief, slope: 2.5, curvature: 0.4 * bend }, ragged: 2 };
    const soft = { blend: { height: Math.min(0.35 * relief, 1e6), curvature: bend, noise: 0.24 }, strength: 0.55 };
    const rules: (SoilRule | false)[] = [
        { soil: "dry grass", noise: [0.7, 1], noiseSize: 170, ...soft },
        { soil: "dry grass", height: above(0.55), ...soft },
        { soil: "dry grass", curvature: [bend, Infinity], ...soft, strength: 0.45 },
        { soil: "grass", curvature: hollow, ...soft },
        { soil: "dirt", noise: [0.86, 1], noiseSize: 19, blend: { noise: 0.08 }, strength: 0.55 },
        // Scree lies at its angle of rest, in and below the gullies.
        { soil: "gravel", slope: [32, 90], height: above(0.3), curvature: [-Infinity, 0], ...crisp },
        { soil: "gravel", flow: [0.62, 1], blend: { flow: 0.12 } },
        { soil: "gravel", height: above(0.66), ...crisp },
        hasSea && { soil: "sand", height: [-Infinity, 2.2], blend: { height: 0.9 }, ragged: 2 },
        { soil: "rock", slope: [steep, 90], ...crisp },
        { soil: "rock", slope: [steep - 10, 90], curvature: [1.2 * bend, Infinity], ...crisp },
        { soil: "cliff", slope: [steep + 11, 90], ...crisp },
        // Snow lasts lower down in gullies, and wind strips it from crests.
        isSnowy && { soil: "snow", slope: [0, steep + 13], height: above(0.64), curvature: hollow, ...crisp },
        isSnowy && { soil: "snow", slope: [0, steep + 5], height: above(0.73), curvature: [-Infinity, 2 * bend], ...crisp },
    ];
    return rules.filter((rule) => rule !== false);
}
