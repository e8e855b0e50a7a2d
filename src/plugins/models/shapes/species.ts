// The shape of each species. Its leaves and bark are in ../painting.
import { ease } from "../../../core/generation/arithmetic.js";
import type { Between } from "../arithmetic.js";
import type { TreeSpecies } from "../modelOptions.js";
import { growLobedTree, type LobedForm } from "./lobedTree.js";
import type { Joint, Skeleton } from "./skeleton.js";
import { growSpruce } from "./spruce.js";
import { mix, type Vector } from "./vector.js";

export interface Species {
    grow(between: Between): Skeleton;
    /** Multiplies the bark's colour. */
    tintAt(joint: Joint): Vector;
    /** The number of branches in the far level. */
    farBranches: number;
}

const OAK: LobedForm = {
    trunk: { height: 8.5, radius: 0.5, flare: 0.75, lean: 0.8, crookedness: 0.2 },
    crown: [4.8, 12.4],
    outline: [4.2, 5, 4.8, 4, 2.9, 0.8],
    lobes: 22,
    lobeSize: [1.45, 0.95],
    twigsPerLobe: 7,
    cardsPerTwig: 7,
    cardLength: 1.55,
    cardWidth: 1,
    lift: 0,
    snags: 0,
    far: { cards: 285, scale: 1.19 },
    forkCosine: 0.62,
    clearHeight: 2.3,
    step: 1.15,
    crookedness: 0.26,
    arch: -0.02,
};

const BIRCH: LobedForm = {
    trunk: { height: 14.5, radius: 0.2, flare: 0.5, lean: 1.1, crookedness: 0.1 },
    crown: [5.8, 15.4],
    outline: [2, 2.7, 2.6, 2.1, 1.5, 0.3],
    lobes: 26,
    lobeSize: [1.05, 1.2],
    twigsPerLobe: 6,
    cardsPerTwig: 7,
    cardLength: 1.4,
    cardWidth: 0.8,
    lift: -1.1,
    snags: 0,
    far: { cards: 280, scale: 1.09 },
    forkCosine: 0.72,
    clearHeight: 3.4,
    step: 1.25,
    crookedness: 0.1,
    arch: 0.04,
};

const PINE: LobedForm = {
    trunk: { height: 18, radius: 0.36, flare: 0.45, lean: 1.2, crookedness: 0.13 },
    crown: [9.5, 18],
    outline: [2.8, 3.7, 3.4, 3, 2.2, 0.5],
    lobes: 21,
    lobeSize: [1.25, 0.45],
    twigsPerLobe: 6,
    cardsPerTwig: 10,
    cardLength: 1.3,
    cardWidth: 1,
    lift: 0.35,
    snags: 12,
    far: { cards: 265, scale: 1.24 },
    forkCosine: 0.3,
    clearHeight: 8,
    step: 1.1,
    crookedness: 0.22,
    arch: -0.07,
};

const BUSH: LobedForm = {
    trunk: { height: 0.1, radius: 0.07, flare: 0, lean: 0, crookedness: 0 },
    crown: [0.3, 1.5],
    outline: [0.8, 0.85, 0.6, 0.15],
    lobes: 11,
    lobeSize: [0.42, 0.36],
    twigsPerLobe: 4,
    cardsPerTwig: 6,
    cardLength: 0.75,
    cardWidth: 1,
    lift: 0.15,
    snags: 0,
    far: { cards: 70, scale: 1.15 },
    forkCosine: 0.85,
    clearHeight: -0.3,
    step: 0.5,
    crookedness: 0.15,
    arch: 0.04,
};

const WHITE: Vector = [1, 1, 1];

/** Damp and moss darken the foot of a trunk. */
function mossy({ position }: Joint): Vector {
    return mix([0.74, 0.86, 0.62], WHITE, ease(position[1] / 1.6));
}

/** A birch is white only between its rough foot and its thin branches. */
function birchTint({ position, radius }: Joint): Vector {
    return mix([0.36, 0.31, 0.27], WHITE, ease((radius - 0.012) / 0.05) * ease(0.3 + position[1] / 1.5));
}

/** A Scots pine is grey below, and orange where its bark is young. */
function pineTint({ position, radius }: Joint): Vector {
    return mix([0.8, 0.84, 0.86], [1.4, 1.08, 0.8], ease((position[1] - 3) / 7) * ease(radius / 0.05));
}

export const SPECIES: Record<TreeSpecies, Species> = {
    oak: { grow: (between) => growLobedTree(OAK, between), tintAt: mossy, farBranches: 16 },
    birch: { grow: (between) => growLobedTree(BIRCH, between), tintAt: birchTint, farBranches: 14 },
    spruce: { grow: growSpruce, tintAt: mossy, farBranches: 1 },
    pine: { grow: (between) => growLobedTree(PINE, between), tintAt: pineTint, farBranches: 16 },
    bush: { grow: (between) => growLobedTree(BUSH, between), tintAt: () => WHITE, farBranches: 4 },
};
