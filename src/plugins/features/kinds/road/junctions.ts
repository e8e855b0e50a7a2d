// Where a road meets an earlier road or site, it takes that bed's surface: its height, and its slope from side to side. It then
// twists back to level.
import { ease, lengthOf } from "../../../../core/generation/arithmetic.js";
import type { Place } from "../../geometry/points.js";
import type { Contact, Contacts } from "./contacts.js";
import type { CrossSection, RoadShape } from "./gradeLimits.js";
import { runsOf } from "./road.js";

/** A road twists back to level over this many of its widths. A shorter twist would make its edges too steep. */
const TWIST_WIDTHS = 2.5;
/** A pinned point at a junction gives way to the earlier bed if they differ by less than this many metres. */
export const PIN_TOLERANCE = 0.5;
/** Rather than leave a step at a junction, a road climbs to a pinned point at up to this grade, if its own is less. */
export const STEEPEST_RAMP = 0.3;
/** A junction gets an apron only if the road beyond it needs less than this share of its grade. */
const APRON_GRADE_SHARE = 0.6;

/** A height that the road must have at the station `at`. */
export interface Anchor {
    readonly at: number;
    readonly height: number;
}

export interface Junctions {
    /** The height that each station must have, or NaN. */
    readonly heights: Float64Array;
    readonly tilts: Float64Array;
    readonly bows: Float64Array;
    /** A station for each place where the road touches an earlier bed, and its pinned points keep it from joining that bed. */
    readonly clashes: number[];
}

/** `pins` has the height of each pinned station, and NaN elsewhere. */
export function findJunctions(shape: RoadShape, distances: Float64Array, pins: Float64Array, found: Contacts): Junctions {
    const { sections, halfWidth, maxGrade } = shape;
    const contacts = found.slice();
    const count = sections.length;
    const junctions: Junctions = {
        heights: new Float64Array(count).fill(NaN),
        tilts: new Float64Array(count),
        bows: new Float64Array(count),
        clashes: [],
    };
    const pinned = pinnedAnchorsOf(pins);
    const steepest = Math.max(maxGrade, STEEPEST_RAMP);
    const joined = runsOf(count, (at) => contacts[at]).filter(({ first, last }) => {
        const canJoin = pinned.every((pin) => {
            const nearest = Math.min(Math.max(pin.at, first), last);
            const run = Math.abs(distances[pin.at] - distances[nearest]);
            return Math.abs(pin.height - contacts[nearest]!.height) <= PIN_TOLERANCE + steepest * run;
        });
        if (!canJoin) junctions.clashes.push((first + last) >> 1);
        return canJoin;
    });
    const anchors = [...pinned];
    for (const { first, last } of joined) anchors.push(...[first, last].map((at) => ({ at, height: contacts[at]!.height })));
    for (const run of joined) {
        const { first, last } = run;
        const others = anchors.filter(({ at }) => at < first || at > last);
        if (last === first) continue;
        run.first = addApron(contacts, shape, distances, first, -1, others);
        run.last = addApron(contacts, shape, distances, last, 1, others);
    }
    joined.forEach(({ first, last }, index) => {
        for (let at = first; at <= last; at++) {
            junctions.heights[at] = contacts[at]!.height;
            junctions.tilts[at] = contacts[at]!.tilt;
            junctions.bows[at] = contacts[at]!.bow;
        }
        const length = 2 * halfWidth * TWIST_WIDTHS;
        twistToLevel(junctions, distances, contacts[first]!, first, joined[index - 1]?.last ?? -1, length);
        twistToLevel(junctions, distances, contacts[last]!, last, joined[index + 1]?.first ?? count, length);
    });
    return junctions;
}

export function pinnedAnchorsOf(pins: Float64Array): Anchor[] {
    return [...pins.keys()].filter((at) => !Number.isNaN(pins[at])).map((at) => ({ at, height: pins[at] }));
}

/**
 * Carries the plane of a junction on from the station `end` for one width, if the heights that the road must meet leave room.
 * A third road at the same junction then finds one plane between the first two. Returns the apron's last station.
 */
function addApron(
    contacts: (Contact | undefined)[],
    { sections, halfWidth, maxGrade, isAloft }: RoadShape,
    distances: Float64Array,
    end: number,
    step: number,
    anchors: readonly Anchor[],
): number {
    const width = 2 * halfWidth;
    const { height, tilt, bow } = contacts[end]!;
    const grade = (height - contacts[end - step]!.height) / (distances[end] - distances[end - step]);
    const hasRoom = anchors.every((anchor) => {
        const run = step * (distances[anchor.at] - distances[end]) - 2 * width;
        return step * (anchor.at - end) < 0 || Math.abs(anchor.height - height) < APRON_GRADE_SHARE * maxGrade * (run - width);
    });
    if (!hasRoom || lengthOf(grade, tilt) > 1.02 * maxGrade) return end;
    const side = sidewaysOf(sections[end], halfWidth);
    const slopeX = grade * side.z + tilt * side.x;
    const slopeZ = tilt * side.z - grade * side.x;
    const origin = sections[end].centre;
    let last = end;
    for (let at = end + step; Math.abs(distances[at] - distances[end]) <= width && !contacts[at] && !isAloft[at]; at += step) {
        const { x, z } = sections[at].centre;
        const sideways = sidewaysOf(sections[at], halfWidth);
        contacts[at] = {
            height: height + slopeX * (x - origin.x) + slopeZ * (z - origin.z),
            tilt: slopeX * sideways.x + slopeZ * sideways.z,
            bow,
        };
        last = at;
    }
    return last;
}

/** The unit vector towards a cross-section's positive side. */
function sidewaysOf({ centre, positiveSide }: CrossSection, halfWidth: number): Place {
    return { x: (positiveSide.x - centre.x) / halfWidth, z: (positiveSide.z - centre.z) / halfWidth };
}

/** Fades a junction's crossfall out from the station `end` towards `stop`, which is the next junction or past the road's end. */
function twistToLevel(
    junctions: Junctions,
    distances: Float64Array,
    from: Contact,
    end: number,
    stop: number,
    length: number,
): void {
    const step = Math.sign(stop - end);
    const room = Math.min(length, Math.abs((distances[stop] ?? Infinity) - distances[end]));
    for (let at = end + step; at !== stop; at += step) {
        const share = ease(1 - Math.abs(distances[at] - distances[end]) / room);
        if (share === 0) return;
        junctions.tilts[at] += share * from.tilt;
        junctions.bows[at] += share * from.bow;
    }
}
