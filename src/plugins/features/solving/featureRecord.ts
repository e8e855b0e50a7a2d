// A shown feature with all that has been worked out for it, and the rule for what each feature is fitted to.
import type { Extent } from "../../../core/box.js";
import type { Lattice } from "../../../core/heightfield/lattice.js";
import type { HeightLayer } from "../../../core/heightfield/layers/heightLayer.js";
import type { GroundMark } from "../../../core/soil/groundMark.js";
import { KINDS } from "../kinds/kinds.js";
import type { LakeShore, LakeSpec } from "../kinds/lake/lake.js";
import { marksOfShore } from "../kinds/lake/shore.js";
import { FEATURE_KINDS, type Pieces, type Solution, type Solved, type Spec } from "../model/featureKind.js";
import { isSameData } from "../model/sameData.js";
import { NO_READS, type TileReads } from "./solveJobs.js";

const NO_PIECES: Pieces = { layers: [], marks: [] };

/** It is never changed in place. */
export interface FeatureRecord {
    readonly id: string;
    readonly spec: Spec;
    readonly place: number;
    readonly surroundings: readonly Extent[];
    /** Undefined until it is solved, and if it was refused. */
    readonly solution?: Solution;
    /** Why it cannot be solved. A call that would lead to this is refused, so only undo and saves can. */
    readonly refusal?: string;
    readonly reads: TileReads;
    readonly pieces: Pieces;
    readonly shore?: LakeShore;
    readonly shoreReads: TileReads;
    readonly shoreMarks: readonly GroundMark[];
}

export function unsolvedRecord(id: string, spec: Spec, place: number): FeatureRecord {
    const surroundings = KINDS[spec.kind]!.surroundingsOf(spec);
    return { id, spec, place, surroundings, reads: NO_READS, pieces: NO_PIECES, shoreReads: NO_READS, shoreMarks: [] };
}

export function withSolution(record: FeatureRecord, solution: Solution | undefined, lattice: Lattice | undefined): FeatureRecord {
    if (!solution) return { ...record, solution, pieces: NO_PIECES };
    const { layers, marks } = KINDS[record.spec.kind]!.piecesOf(record.spec, solution, lattice);
    return { ...record, solution, pieces: { layers: reusing(record.pieces.layers, layers), marks } };
}

/** Keeps the old object for each layer that has not changed, so that all later comparisons end at once. */
function reusing(before: readonly HeightLayer[], after: readonly HeightLayer[]): HeightLayer[] {
    const hashOf = ({ box }: HeightLayer): number => box.minX + 3 * box.minZ;
    const byHash = new Map(before.map((layer) => [hashOf(layer), layer]));
    return after.map((layer) => {
        const old = byHash.get(hashOf(layer));
        return old && isSameData(old, layer) ? old : layer;
    });
}

export function withShore(record: FeatureRecord, shore: LakeShore | undefined): FeatureRecord {
    return { ...record, shore, shoreMarks: shore ? marksOfShore(record.spec as LakeSpec, shore) : [] };
}

/** What a solver is given of those among these features that have solutions. */
export function solvedOf(records: readonly FeatureRecord[]): Solved[] {
    return records.flatMap(({ id, spec, solution }) => (solution ? [{ id, spec, solution }] : []));
}

export function isWater({ spec }: FeatureRecord): boolean {
    return spec.kind === "lake" || spec.kind === "river";
}

/** Features are solved kind by kind in the default order, and each kind from the bottom up. */
export function compareSolvingOrder(a: FeatureRecord, b: FeatureRecord): number {
    return FEATURE_KINDS.indexOf(a.spec.kind) - FEATURE_KINDS.indexOf(b.spec.kind) || a.place - b.place;
}

/**
 * Whether a feature's solver reads the ground as another has shaped it. That one must lie beneath it, and be solved before it.
 * A river may flow into one that lies over it, and this rule keeps that from leading in a circle through the ground.
 */
export function isFittedTo(feature: FeatureRecord, other: FeatureRecord): boolean {
    const areBothRivers = feature.spec.kind === "river" && other.spec.kind === "river";
    return other.place < feature.place && compareSolvingOrder(other, feature) < 0 && !areBothRivers;
}
