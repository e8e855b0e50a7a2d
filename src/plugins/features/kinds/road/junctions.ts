// Where a road meets an earlier road or site, it takes that bed's surface: its height, and its slope from side to side. It then
// twists back to level. Where it only runs close beside one, it keeps within the height that a steep bank between them can hold.
import { ease } from "../../../../core/generation/arithmetic.js";
import { lengthOf, type Place } from "../../geometry/points.js";
import { contactsWith, type Contact } from "./contacts.js";
import type { EarlierBeds, NearBed } from "./earlierBeds.js";
import { comparedGapFor, riseAcross, type CrossSection, type RoadShape } from "./gradeLimits.js";
import type { Bounds } from "./profile.js";
import { runsOf } from "./road.js";

/** A road twists back to level over this many of its widths. A shorter twist would make its edges too steep. */
const TWIST_WIDTHS = 2.5;
/** A pinned point at a junction gives way to the earlier bed if they differ by less than this many metres. */
const PIN_TOLERANCE = 0.5;
/** Rather than leave a step at a junction, a road climbs to a pinned point at up to this grade, if its own is less. */
const STEEPEST_RAMP = 0.3;
/** A junction gets an apron only if the road beyond it needs less than this share of its grade. */
const APRON_GRADE_SHARE = 0.6;

export interface Junctions {
    /** The height that each station must have, or NaN. */
    readonly heights: Float64Array;
    readonly tilts: Float64Array;
    readonly bows: Float64Array;
    /** A station for each place where the road touches an earlier bed, and its pinned points keep it from joining that bed. */
    readonly clashes: number[];
}

/** Narrows `wanted` where the road runs beside an earlier bed. `pins` has the height of each pinned station, and NaN elsewhere. */
export function findJunctions(
    shape: RoadShape,
    distances: Float64Array,
    pins: Float64Array,
    beds: EarlierBeds,
    wanted: Bounds,
): Junctions {
    const { sections, halfWidth, maxGrade, diagonal, isAloft } = shape;
    const count = sections.length;
    const touching = sections.map((section, at) => {
        if (isAloft[at]) return [];
        const isAtEnd = Math.min(distances[at], distances[count - 1] - distances[at]) < halfWidth / 2;
        return beds.near(section.centre, halfWidth + comparedGapFor(diagonal)).filter((bed) => {
            const { gap, height } = approachOf(bed, section, halfWidth, isAtEnd);
            if (gap < diagonal) return true;
            const rise = riseAcross(gap, maxGrade, diagonal) - maxGrade * (gap < 2 * diagonal ? diagonal / 2 : 0);
            wanted.lowest[at] = Math.max(wanted.lowest[at], height - rise);
            wanted.highest[at] = Math.min(wanted.highest[at], height + rise);
            return false;
        });
    });
    const contacts = sections.map((): Contact | undefined => undefined);
    for (const { first, last } of runsOf(count, (at) => touching[at].length > 0)) {
        const run = contactsWith(touching.slice(first, last + 1), sections.slice(first, last + 1), shape);
        for (let at = first; at <= last; at++) contacts[at] = run[at - first];
    }

    const junctions: Junctions = {
        heights: new Float64Array(count).fill(NaN),
        tilts: new Float64Array(count),
        bows: new Float64Array(count),
        clashes: [],
    };
    const pinned = [...pins.keys()].filter((at) => !Number.isNaN(pins[at]));
    const steepest = Math.max(maxGrade, STEEPEST_RAMP);
    const joined = runsOf(count, (at) => contacts[at]).filter(({ first, last }) => {
        const canJoin = pinned.every((pin) => {
            const nearest = Math.min(Math.max(pin, first), last);
            const run = Math.abs(distances[pin] - distances[nearest]);
            return Math.abs(pins[pin] - contacts[nearest]!.height) <= PIN_TOLERANCE + steepest * run;
        });
        if (!canJoin) junctions.clashes.push((first + last) >> 1);
        return canJoin;
    });
    const anchors = pinned.map((at) => ({ at, height: pins[at] }));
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

/** The gap from a cross-section to a bed, and the bed's height there. The end of a road is round. */
function approachOf(bed: NearBed, section: CrossSection, halfWidth: number, isAtEnd: boolean): { gap: number; height: number } {
    const centre = bed.read(section.centre);
    if (isAtEnd) return { gap: centre.beyondEdge - halfWidth, height: centre.height };
    let nearest = centre;
    for (const share of [-1, -0.5, 0.5, 1]) {
        const reading = bed.read(placeAcross(section, share));
        if (reading.beyondEdge < nearest.beyondEdge) nearest = reading;
    }
    return { gap: nearest.beyondEdge, height: centre.height };
}

/** `share` runs from -1 at one edge to 1 at the other. */
function placeAcross({ centre, positiveSide }: CrossSection, share: number): Place {
    return { x: centre.x + share * (positiveSide.x - centre.x), z: centre.z + share * (positiveSide.z - centre.z) };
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
    anchors: readonly { at: number; height: number }[],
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
