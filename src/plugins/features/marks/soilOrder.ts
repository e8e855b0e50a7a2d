// Later features lay their soils over earlier ones. The exception is the end of a road, which goes under the roads that it joins.
import type { PieceIndex } from "../model/pieceIndex.js";
import type { Outline } from "./outline.js";

/** Where an outline's soil lies: at a place in the list, and under this many roads that have been joined there. */
interface Level {
    readonly place: number;
    readonly depth: number;
}

export function sortTopFirst(outlines: Outline[], index: PieceIndex<Outline>): void {
    const levels = new Map<Outline, Level>();
    const levelOf = (outline: Outline): Level => {
        const known = levels.get(outline);
        if (known) return known;
        const { place } = outline.feature;
        let level = { place, depth: 0 };
        for (const other of outline.mark.isJoining ? index.within(outline.box) : []) {
            if (other.mark.role !== "road" || other.feature.place >= place) continue;
            const joined = levelOf(other);
            const beneath = { place: joined.place, depth: joined.depth + 1 };
            if (compareLevels(beneath, level) > 0) level = beneath;
        }
        levels.set(outline, level);
        return level;
    };
    outlines.sort(
        (a, b) =>
            compareLevels(levelOf(a), levelOf(b)) ||
            b.feature.place - a.feature.place ||
            a.box.minX - b.box.minX ||
            a.box.minZ - b.box.minZ,
    );
}

/** Positive if the first lies under the second. */
function compareLevels(first: Level, second: Level): number {
    return second.place - first.place || first.depth - second.depth;
}
