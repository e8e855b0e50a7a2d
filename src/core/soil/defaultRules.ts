import { LARGEST_RELIEF } from "../heightGrid.js";
import type { SoilRule } from "./rules.js";

/** Land lower than this, from sea or valley floor to summit, has no snow. */
const SNOWY_RELIEF = 350;
/** A flat floor at height 0 is taken for a sea if it is at least this share of the map, and the land rises this many metres. */
const SEA_SHARE = 0.05;
const COASTAL_RELIEF = 30;

/** Rules for the built-in soils, with a shore and a snow line that suit the given sample of the terrain's heights. */
export function defaultRulesFor(sampledHeights: ArrayLike<number>): SoilRule[] {
    const heights = Float32Array.from(sampledHeights).filter(Number.isFinite).sort();
    const lowest = heights[0] ?? 0;
    const highest = heights[Math.floor(heights.length * 0.998)] ?? 0;
    const hasSea = heights[Math.floor(heights.length * SEA_SHARE)] <= 0 && highest > COASTAL_RELIEF;
    const floor = hasSea ? 0 : lowest;
    const relief = Math.min(Math.max(highest - floor, SNOWY_RELIEF), LARGEST_RELIEF);
    const above = (share: number): [number, number] => [floor + share * relief, Infinity];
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
        highest - floor >= SNOWY_RELIEF && {
            soil: "snow",
            height: above(0.66),
            slope: [0, 50],
            blend: { height: 0.06 * relief, slope: 8 },
            ragged: 1.3,
        },
    ];
    return rules.filter((rule) => rule !== false);
}
