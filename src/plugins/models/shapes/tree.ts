// Grows one skeleton, and meshes it for each level, so that the levels have one outline.
import { createRandom } from "../../../core/generation/arithmetic.js";
import { betweenOf } from "../arithmetic.js";
import { BOUGH_CELLS, SPRAY_CELL } from "../atlasLayout.js";
import type { TreeSpecies } from "../modelOptions.js";
import { CrownLight } from "./crownLight.js";
import { MeshBuilder, type MeshArrays } from "./meshBuilder.js";
import { meshCard } from "./meshFoliage.js";
import { meshBranch } from "./meshWood.js";
import type { Branch } from "./skeleton.js";
import { SPECIES } from "./species.js";

/** Returns the near and the far level. */
export function buildTree(name: TreeSpecies, seed: number): MeshArrays[] {
    const { grow, tintAt, farBranches } = SPECIES[name];
    const { branches, cards, farCards } = grow(betweenOf(createRandom(seed)));
    const light = new CrownLight(cards);
    const look = { light, tintAt };

    const near = new MeshBuilder();
    for (const branch of branches) meshBranch(near, branch, sidesOf(branch), look);
    for (const card of cards) meshCard(near, card, SPRAY_CELL, light, 1);

    const far = new MeshBuilder();
    const thickest = [...branches].sort((a, b) => b.joints[0].radius - a.joints[0].radius).slice(0, farBranches);
    for (const branch of thickest) meshBranch(far, simplify(branch), branch.flare ? 5 : 3, look);
    farCards.forEach((card, index) => meshCard(far, card, BOUGH_CELLS[index % BOUGH_CELLS.length], light, 0.7));
    return [near.finish(), far.finish()];
}

function sidesOf({ joints, flare }: Branch): number {
    const { radius } = joints[0];
    if (flare) return radius > 0.4 ? 20 : 14;
    if (radius > 0.14) return 7;
    return radius > 0.06 ? 5 : 3;
}

/** Keeps a branch's ends and a few of its bends. */
function simplify(branch: Branch): Branch {
    const last = branch.joints.length - 1;
    const stride = branch.flare ? 2 : Math.ceil(last / 2);
    return { ...branch, joints: branch.joints.filter((_, index) => index % stride === 0 || index === last) };
}
