// Ids cannot be interpolated, so all three corners of a triangle name the same three soils, and only their weights differ. A
// vertex is copied where its triangles need different triples.

/** A soil is left out of a triangle if its weights at the three corners add up to less than this. */
const LEAST_SHOWN = 0.06;

export interface SoilTriples {
    /** For each index, the vertex copy that it uses. */
    corners: Uint32Array;
    /** For each copy: its original vertex, and its set of at most three soils as a bit mask. */
    vertices: number[];
    soilSets: number[];
}

/** Finds the soils at each vertex, as a bit mask, and the three soils that cover the most. */
function countSoils(weights: Float32Array, soils: number): { present: Int32Array; commonest: number[] } {
    const present = new Int32Array(weights.length / soils);
    const totals = new Float64Array(soils);
    for (let vertex = 0, at = 0; vertex < present.length; vertex++) {
        for (let soil = 0; soil < soils; soil++, at++) {
            totals[soil] += weights[at];
            if (weights[at] > 0) present[vertex] |= 1 << soil;
        }
    }
    const found = [...totals.keys()].filter((soil) => totals[soil] > 0);
    return { present, commonest: found.sort((a, b) => totals[b] - totals[a]).slice(0, 3) };
}

/** `weights` holds `soils` values for each vertex. */
export function assignSoilTriples(indices: Uint32Array, weights: Float32Array, soils: number): SoilTriples {
    const result: SoilTriples = { corners: new Uint32Array(indices.length), vertices: [], soilSets: [] };
    const firstCopy = new Int32Array(weights.length / soils).fill(-1);
    const nextCopy: number[] = [];
    const totals = new Float32Array(soils);
    const { present, commonest: fillers } = countSoils(weights, soils);
    const common = fillers.reduce((set, soil) => set | (1 << soil), 0);
    const copyWith = (vertex: number, set: number): number => {
        let copy = firstCopy[vertex];
        while (copy >= 0 && result.soilSets[copy] !== set) copy = nextCopy[copy];
        return copy;
    };
    const choose = (first: number): number => {
        const a = indices[first] * soils;
        const b = indices[first + 1] * soils;
        const c = indices[first + 2] * soils;
        for (let soil = 0; soil < soils; soil++) totals[soil] = weights[a + soil] + weights[b + soil] + weights[c + soil];
        let needed = 0;
        let slot = 0;
        for (; slot < 3; slot++) {
            let best = 0;
            for (let soil = 1; soil < soils; soil++) if (totals[soil] > totals[best]) best = soil;
            if (totals[best] < LEAST_SHOWN) break;
            needed |= 1 << best;
            totals[best] = 0;
        }
        // Prefer a triple that the corners already have and that holds all the needed soils, since that saves copies.
        let chosen = needed;
        let mostShared = 0;
        for (let corner = first; corner < first + 3 && mostShared < 3; corner++) {
            for (let copy = firstCopy[indices[corner]]; copy >= 0; copy = nextCopy[copy]) {
                const set = result.soilSets[copy];
                if ((set & needed) !== needed) continue;
                let shared = 0;
                for (let other = first; other < first + 3; other++) if (copyWith(indices[other], set) >= 0) shared++;
                if (shared <= mostShared) continue;
                chosen = set;
                mostShared = shared;
            }
        }
        // A new triple is filled up with the soils that its neighbours are most likely to need.
        for (let at = 0; mostShared === 0 && slot < 3 && at < fillers.length; at++) {
            if (!(chosen & (1 << fillers[at]))) slot++;
            chosen |= 1 << fillers[at];
        }
        return chosen;
    };
    for (let first = 0; first < indices.length; first += 3) {
        // Most triangles need only the commonest soils, and touch no others.
        let isCommon = true;
        for (let corner = first; corner < first + 3; corner++) {
            const copy = firstCopy[indices[corner]];
            if (present[indices[corner]] & ~common || (copy >= 0 && result.soilSets[copy] !== common)) isCommon = false;
        }
        const chosen = isCommon ? common : choose(first);
        for (let corner = first; corner < first + 3; corner++) {
            const vertex = indices[corner];
            let copy = copyWith(vertex, chosen);
            if (copy < 0) {
                nextCopy.push(firstCopy[vertex]);
                result.soilSets.push(chosen);
                copy = result.vertices.push(vertex) - 1;
                firstCopy[vertex] = copy;
            }
            result.corners[corner] = copy;
        }
    }
    return result;
}
