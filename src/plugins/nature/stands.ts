// Where each kind of tree and rock stands. A stand is one scatter layer, described apart from any one terrain.
import type { Range } from "../../core/soil/rules.js";
import type { TreeSpecies } from "../models/modelOptions.js";
import type { ModelType } from "../models/recipe.js";
import type { SoilKind } from "./soilKinds.js";

export interface Stand {
    /** Tells it from the other stands, in saves. */
    name: string;
    model: ModelType;
    /** Objects per square metre, where it is thickest. */
    density: number;
    soils: Partial<Record<SoilKind, number>>;
    /** The steepest slope, in degrees, on which it has all of its density. It has none 8° beyond. */
    slope: number;
    /** Its lowest and highest members, from 0 at the shore to 1 at the tree line, and the share over which they thin out. */
    zone: { range: Range; blend: number };
    /** Stands with the same `pattern` share one noise. `size` is a multiple of a wood's. */
    clumps: { pattern: number; size: number; noise: Range; blend: number };
    scale: Range;
    tilt: number;
    tint: [number[], number[]];
    /** For what is too small to see from afar: the metres at which it starts to thin out. Trees have impostors instead. */
    thinFrom?: number;
    sway?: number;
    /** It has few trees, so it can afford meshes twice as far. Its impostors then need a quarter of the memory. */
    isSparse?: boolean;
    /** Added to the model's seed. */
    variant?: number;
}

const WOODLAND = { grass: 1, dryGrass: 0.8, earth: 0.7 };
const MOUNTAIN_WOODLAND = { grass: 1, dryGrass: 0.9, earth: 0.8, scree: 0.2 };
const WHOLE_ZONE = { range: [0, 1], blend: 0.1 } as const;
/** Woods lie where their noise is high, with clearings where it is highest. */
const WOODS = { pattern: 0, size: 1, noise: [0.53, 0.78], blend: 0.055 } as const;

const OAKS: Stand = {
    name: "oaks",
    model: "oak",
    density: 0.008,
    soils: WOODLAND,
    slope: 27,
    zone: { range: [0, 0.5], blend: 0.12 },
    clumps: WOODS,
    scale: [0.62, 1.42],
    tilt: 0.06,
    tint: [
        [0.72, 0.82, 0.86],
        [1.18, 1.08, 0.84],
    ],
    sway: 0.8,
};

/** Birches are the first to seed into open ground, and so fringe the woods. */
const BIRCHES: Stand = {
    name: "birches",
    model: "birch",
    density: 0.0045,
    soils: WOODLAND,
    slope: 31,
    zone: { range: [0, 0.75], blend: 0.1 },
    clumps: { ...WOODS, noise: [0.515, 0.56], blend: 0.06 },
    scale: [0.55, 1.15],
    tilt: 0.1,
    tint: [
        [0.82, 0.9, 0.86],
        [1.14, 1.06, 0.8],
    ],
    sway: 1.3,
    isSparse: true,
};

const SPRUCES: Stand = {
    name: "spruces",
    model: "spruce",
    density: 0.02,
    soils: MOUNTAIN_WOODLAND,
    slope: 36,
    zone: { range: [0, 1], blend: 0.34 },
    clumps: { ...WOODS, noise: [0.51, 0.8], blend: 0.07 },
    scale: [0.55, 1.3],
    tilt: 0.02,
    tint: [
        [0.8, 0.88, 0.92],
        [1.16, 1.1, 0.92],
    ],
    sway: 0.7,
};

/** Pines have groves of their own, at any height, and take poorer ground than the rest. */
const PINES: Stand = {
    name: "pines",
    model: "pine",
    density: 0.011,
    soils: { grass: 0.8, dryGrass: 1, earth: 1, scree: 0.3 },
    slope: 35,
    zone: WHOLE_ZONE,
    clumps: { pattern: 1, size: 0.55, noise: [0.73, 1], blend: 0.09 },
    scale: [0.6, 1.15],
    tilt: 0.08,
    tint: [
        [0.82, 0.9, 0.92],
        [1.12, 1.08, 0.92],
    ],
    sway: 0.9,
    isSparse: true,
};

const BUSHES: Stand = {
    name: "bushes",
    model: "bush",
    density: 0.007,
    soils: { ...WOODLAND, scree: 0.15 },
    slope: 34,
    zone: { range: [0, 1], blend: 0.03 },
    clumps: { ...WOODS, noise: [0.485, 0.52], blend: 0.09 },
    scale: [0.5, 1.7],
    tilt: 0.5,
    tint: [
        [0.8, 0.88, 0.84],
        [1.15, 1.08, 0.84],
    ],
    thinFrom: 220,
    sway: 1.5,
};

const BY_SPECIES: Record<TreeSpecies, Stand> = { oak: OAKS, birch: BIRCHES, spruce: SPRUCES, pine: PINES, bush: BUSHES };
const CONIFERS: readonly TreeSpecies[] = ["spruce", "pine"];
/** Lone trees are this share as dense as their woods. */
const LONE_SHARE = 0.04;

/** Single trees and small groups in the open. */
function loneTreesOf(stand: Stand): Stand {
    return {
        ...stand,
        name: "lone trees",
        density: LONE_SHARE * stand.density,
        zone: { range: [0, 0.8], blend: 0.06 },
        clumps: { pattern: 2, size: 0.25, noise: [0.68, 1], blend: 0.36 },
        scale: [0.45, 1.35],
    };
}

export const MIXED_WOODS: readonly Stand[] = [OAKS, BIRCHES, SPRUCES, PINES, loneTreesOf(OAKS), BUSHES];
/** Half as many kinds, and so half the draws and the memory. */
export const SIMPLE_WOODS: readonly Stand[] = [OAKS, SPRUCES, loneTreesOf(OAKS)];

/** The chosen species fill the same woods. Where both are chosen, broadleaves grow low and conifers high. */
export function woodsOf(chosen: readonly TreeSpecies[]): Stand[] {
    const trees = [...new Set(chosen)].filter((species) => species !== "bush");
    const stands = trees.map((species): Stand => {
        const isConifer = CONIFERS.includes(species);
        const alike = trees.filter((other) => CONIFERS.includes(other) === isConifer).length;
        const { density, zone } = isConifer ? SPRUCES : OAKS;
        return {
            ...BY_SPECIES[species],
            density: density / alike,
            zone: alike < trees.length ? zone : WHOLE_ZONE,
            clumps: WOODS,
            isSparse: false,
        };
    });
    return [...stands, ...stands.slice(0, 1).map(loneTreesOf), ...(chosen.includes("bush") ? [BUSHES] : [])];
}

const OWN_TREES: Stand = { ...OAKS, name: "woods", density: 0.014, zone: WHOLE_ZONE, slope: 33, scale: [0.7, 1.3] };
/** For a model of the user's. */
export const OWN_WOODS: readonly Stand[] = [OWN_TREES, loneTreesOf(OWN_TREES)];

const SCREE: Stand = {
    name: "scree",
    model: "rock",
    density: 0.02,
    soils: { scree: 1, rock: 0.5, earth: 0.35, dryGrass: 0.08, sand: 0.04 },
    slope: 36,
    zone: { range: [0, Infinity], blend: 0 },
    clumps: { pattern: 3, size: 0.1, noise: [0.56, 1], blend: 0.2 },
    scale: [0.2, 1.2],
    tilt: 1,
    tint: [
        [0.82, 0.82, 0.82],
        [1.1, 1.07, 1.02],
    ],
    thinFrom: 130,
};

/** Large boulders lie in loose groups, in meadows too. */
const BOULDERS: Stand = {
    ...SCREE,
    name: "boulders",
    density: 0.003,
    soils: { scree: 1, rock: 0.6, earth: 0.8, dryGrass: 0.8, grass: 0.5, sand: 0.25 },
    slope: 30,
    clumps: { pattern: 4, size: 0.16, noise: [0.7, 1], blend: 0.2 },
    scale: [0.4, 2.2],
    thinFrom: 300,
    variant: 1,
};

export const ROCKS: readonly Stand[] = [SCREE, BOULDERS];
export const SIMPLE_ROCKS: readonly Stand[] = [BOULDERS];
