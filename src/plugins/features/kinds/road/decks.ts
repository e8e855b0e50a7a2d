// The heights that a road's bridges must keep to: clear of what they cross, above the ground, and on it where they end the road.
import type { ExactGround } from "../../model/solver.js";
import { envelopeUnder, type RoadShape } from "./gradeLimits.js";
import type { Overpass } from "./overpasses.js";
import type { Bounds } from "./profile.js";
import type { RoadSpec } from "./road.js";

export interface Decks {
    /** The least height at each station that clears the water or the bed under it, or -Infinity. */
    readonly cleared: Float64Array;
    /** The ends of the road that are on a bridge. They have no bank to stand on, so they come down to the ground. */
    readonly landings: number[];
}

/** `freeEnds` are the stations at the road's ends that lie on a bridge, over ground, and have no pinned height. */
export function findDecks(spec: RoadSpec, waterLevels: Float64Array, overpasses: readonly Overpass[], freeEnds: number[]): Decks {
    const cleared = waterLevels.map((level) => level + spec.clearance);
    for (const { crossing, height } of overpasses)
        for (let at = crossing.first; at <= crossing.last; at++) cleared[at] = Math.max(cleared[at], height);
    return { cleared, landings: freeEnds.filter((at) => cleared[at] === -Infinity) };
}

/** Narrows the bounds `beside` for the bridges. `rises` are the most that each segment may rise or fall. */
export function boundsWithDecks(
    beside: Bounds,
    { cleared, landings }: Decks,
    shape: RoadShape,
    ground: ExactGround,
    rises: Float64Array,
): Bounds {
    const landed = Float64Array.from(shape.sections, ({ centre }, at) =>
        landings.includes(at) ? ground.heightAt(centre.x, centre.z) : Infinity,
    );
    // A deck stays above the ground only as far as it can still land.
    const descent = envelopeUnder(landed, { rises, links: [] });
    const aboveGround = highestUnderDecks(shape, ground).map((height, at) => Math.min(height, descent[at]));
    return {
        lowest: beside.lowest.map((height, at) => Math.max(height, cleared[at], aboveGround[at])),
        highest: beside.highest.map((height, at) => Math.min(height, landed[at])),
    };
}

/** The highest ground across the road at each station of a bridge. It is -Infinity elsewhere, and over a hole. */
function highestUnderDecks({ sections, isAloft }: RoadShape, ground: ExactGround): Float64Array {
    return Float64Array.from(sections, ({ negativeSide, centre, positiveSide }, at) => {
        const places = isAloft[at] ? [negativeSide, centre, positiveSide] : [];
        return Math.max(...places.map(({ x, z }) => ground.heightAt(x, z)).filter((height) => !Number.isNaN(height)));
    });
}
