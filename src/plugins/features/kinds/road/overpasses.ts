// A road that is too high to come down to an earlier road or site on its way passes over it on a bridge.
import type { Contacts } from "./contacts.js";
import { PIN_TOLERANCE, pinnedAnchorsOf, STEEPEST_RAMP, type Anchor } from "./junctions.js";
import type { Bounds } from "./profile.js";
import { runsOf, type RoadSpec, type Run } from "./road.js";

/** World metres from a bed up to the road that passes over it, unless the road's `clearance` is more. */
const HEADROOM = 4.5;

/** The stations of a bridge. */
export interface Overpass extends Run {
    /** Those that lie over the bed, and the least height of the road there. */
    readonly crossing: Run;
    readonly height: number;
}

/** `pins` has the height of each pinned station, and NaN elsewhere. `beside` holds the road near the beds that it runs beside. */
export function findOverpasses(
    spec: RoadSpec,
    distances: Float64Array,
    pins: Float64Array,
    contacts: Contacts,
    beside: Bounds,
): Overpass[] {
    const { maxGrade } = spec;
    const count = contacts.length;
    const headroom = Math.max(HEADROOM / spec.heightScale, spec.clearance);
    const runs = runsOf(count, (at) => contacts[at]);
    const endsOf = ({ first, last }: Run): Anchor[] => [first, last].map((at) => ({ at, height: contacts[at]!.height }));
    const pinned = pinnedAnchorsOf(pins);
    const anchors = [...pinned, ...runs.flatMap(endsOf)];
    const between = (from: number, to: number): number => Math.abs(distances[to] - distances[from]);
    /** The lowest that the road can come at a station in or beside a run, from the heights that it must meet elsewhere. */
    const lowestAt = (at: number, { first, last }: Run, grade: number): number => {
        const others = anchors.filter((anchor) => anchor.at < first || anchor.at > last);
        return others.reduce((y, other) => Math.max(y, other.height - grade * between(at, other.at)), -Infinity);
    };
    const heightAbove = (run: Run, grade: number): number =>
        Math.max(...endsOf(run).map(({ at, height }) => lowestAt(at, run, grade) - height));

    // A road that ends on a bed joins it.
    const tooLow = runs.filter((run) => run.first > 0 && run.last < count - 1 && heightAbove(run, maxGrade) > 0);
    const met = [...pinned, ...runs.filter((run) => !tooLow.includes(run)).flatMap(endsOf)];
    const highestAt = (at: number): number =>
        met.reduce((y, other) => Math.min(y, other.height + maxGrade * between(at, other.at)), Infinity);

    return tooLow.flatMap((crossing) => {
        const { first, last } = crossing;
        const height = contacts.slice(first, last + 1).reduce((y, contact) => Math.max(y, contact!.height + headroom), -Infinity);
        const hasHeadroom = Math.min(highestAt(first), highestAt(last)) >= height;
        // A steep ramp is better than a bridge that is too low, but a cliff is not.
        if (!hasHeadroom && heightAbove(crossing, Math.max(maxGrade, STEEPEST_RAMP)) <= PIN_TOLERANCE) return [];

        // The bridge goes on until there is room for a bank between its end and the bed.
        const isTooNear = (at: number): boolean => beside.highest[at] < Math.max(height, lowestAt(at, crossing, maxGrade));
        const endFrom = (end: number, step: number): number => {
            let at = end + step;
            while (at > 0 && at < count - 1 && !contacts[at] && isTooNear(at)) at += step;
            return at;
        };
        return [{ first: endFrom(first, -1), last: endFrom(last, 1), crossing, height }];
    });
}
