// Finds what a change has left as it was, so that only the rest is redone.
import type { Footprint } from "../../../core/box.js";

/** Compares plain data, typed arrays included. Parts that are the same object are not looked into. */
export function isSameData(a: unknown, b: unknown): boolean {
    if (Object.is(a, b)) return true;
    if (typeof a !== "object" || typeof b !== "object" || !a || !b) return false;
    if (ArrayBuffer.isView(a)) return ArrayBuffer.isView(b) && hasSameNumbers(a as Float64Array, b as Float64Array);
    const first = a as Record<string, unknown>;
    const second = b as Record<string, unknown>;
    for (const name in first) if (!isSameData(first[name], second[name])) return false;
    for (const name in second) if (first[name] === undefined && second[name] !== undefined) return false;
    return true;
}

function hasSameNumbers(a: Float64Array, b: Float64Array): boolean {
    if (a.length !== b.length) return false;
    for (let at = 0; at < a.length; at++) if (a[at] !== b[at] && !Object.is(a[at], b[at])) return false;
    return true;
}

/** The pieces of either list that have no equal in the other. */
export function differingPieces<Piece extends { readonly box: Footprint }>(
    before: readonly Piece[],
    after: readonly Piece[],
): Piece[] {
    if (before === after) return [];
    const unmatched = new Map<number, Piece[]>();
    const hashOf = ({ box }: Piece): number => box.minX + 3 * box.minZ;
    for (const piece of before) {
        const alike = unmatched.get(hashOf(piece)) ?? [];
        alike.push(piece);
        unmatched.set(hashOf(piece), alike);
    }
    const added: Piece[] = [];
    for (const piece of after) {
        const alike = unmatched.get(hashOf(piece)) ?? [];
        const match = alike.findIndex((other) => isSameData(other, piece));
        if (match < 0) added.push(piece);
        else alike.splice(match, 1);
    }
    return [...unmatched.values(), added].flat();
}
