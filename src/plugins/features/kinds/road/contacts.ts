// The surface that a road must have where it lies on earlier beds. Each cross-section is read at its centre and both edges.
import { limitedTo } from "../../../../core/heightfield/layers/bedSegments.js";
import type { Place } from "../../geometry/points.js";
import { distanceBetween } from "../../geometry/spline.js";
import type { EarlierBeds, NearBed } from "./earlierBeds.js";
import { comparedGapFor, riseAcross, type CrossSection, type Link, type RoadShape } from "./gradeLimits.js";
import { boundsFrom, nearestWithin, type Bounds } from "./profile.js";
import { runsOf } from "./road.js";

/** A parabola across the road, as a bed's station holds it. */
export interface Contact {
    readonly height: number;
    readonly tilt: number;
    readonly bow: number;
}

interface Probe {
    readonly place: Place;
    readonly height: number;
    /** Its distance beyond the nearest bed's edge. */
    readonly gap: number;
}

/** One for each station, or undefined where the road touches no earlier bed. */
export type Contacts = readonly (Contact | undefined)[];

/** Where the road only runs close beside a bed, `beside` has the heights that a steep bank between them can hold. */
export function findContacts(
    shape: RoadShape,
    distances: Float64Array,
    beds: EarlierBeds,
): { contacts: Contacts; beside: Bounds } {
    const { sections, halfWidth, maxGrade, diagonal, isAloft } = shape;
    const count = sections.length;
    const beside = { lowest: distances.map(() => -Infinity), highest: distances.map(() => Infinity) };
    const touching = sections.map((section, at) => {
        if (isAloft[at]) return [];
        const isAtEnd = Math.min(distances[at], distances[count - 1] - distances[at]) < halfWidth / 2;
        return beds.near(section.centre, halfWidth + comparedGapFor(diagonal)).filter((bed) => {
            const { gap, height } = approachOf(bed, section, halfWidth, isAtEnd);
            if (gap < diagonal) return true;
            const rise = riseAcross(gap, maxGrade, diagonal) - maxGrade * (gap < 2 * diagonal ? diagonal / 2 : 0);
            beside.lowest[at] = Math.max(beside.lowest[at], height - rise);
            beside.highest[at] = Math.min(beside.highest[at], height + rise);
            return false;
        });
    });
    const contacts = sections.map((): Contact | undefined => undefined);
    for (const { first, last } of runsOf(count, (at) => touching[at].length > 0)) {
        const run = contactsWith(touching.slice(first, last + 1), sections.slice(first, last + 1), shape);
        for (let at = first; at <= last; at++) contacts[at] = run[at - first];
    }
    return { contacts, beside };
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

/** `touching` has the beds that each of the sections touches. The sections follow each other along the road. */
function contactsWith(touching: readonly NearBed[][], sections: readonly CrossSection[], shape: RoadShape): Contact[] {
    const { halfWidth, diagonal } = shape;
    const probes = sections.flatMap(({ negativeSide, centre, positiveSide }, at) =>
        [negativeSide, centre, positiveSide].map((place) => probeAt(place, touching[at])),
    );
    const steepest = touching.flat().reduce((grade, bed) => Math.max(grade, bed.maxGrade), shape.maxGrade);
    const heights = withinGrade(probes, steepest, halfWidth, Math.min(diagonal, halfWidth) / 2);
    return sections.map((_, at) => {
        const height = heights[3 * at + 1];
        const negativeSlope = limitedTo((height - heights[3 * at]) / halfWidth, 2 * steepest);
        const positiveSlope = limitedTo((heights[3 * at + 2] - height) / halfWidth, 2 * steepest);
        return { height, tilt: (positiveSlope + negativeSlope) / 2, bow: (positiveSlope - negativeSlope) / (2 * halfWidth) };
    });
}

/** On a bed, it has that bed's height, and where they overlap the earliest one's. Between beds, it passes from one to the next. */
function probeAt(place: Place, beds: readonly NearBed[]): Probe {
    let sum = 0;
    let total = 0;
    let gap = Infinity;
    for (const bed of beds) {
        const { beyondEdge, height } = bed.read(place);
        if (beyondEdge <= 1e-6 || beds.length === 1) return { place, height, gap: beyondEdge };
        sum += height / beyondEdge;
        total += 1 / beyondEdge;
        gap = Math.min(gap, beyondEdge);
    }
    return { place, height: sum / total, gap };
}

/**
 * Carried on into the inside of a bend, or towards another bed, a surface grows steeper than its own grade. This moves the probes
 * that lie more than `fixedGap` from every bed, until the surface keeps to the grade.
 */
function withinGrade(probes: readonly Probe[], grade: number, halfWidth: number, fixedGap: number): Float64Array {
    const links: Link[] = [];
    for (let first = 0; first < probes.length; first++) {
        const section = Math.floor(first / 3);
        for (let second = first + 1; second < probes.length; second++) {
            const otherSection = Math.floor(second / 3);
            const along = distanceBetween(probes[3 * section + 1].place, probes[3 * otherSection + 1].place);
            if (otherSection > section + 1 && along > 2 * halfWidth) break;
            const gap = distanceBetween(probes[first].place, probes[second].place);
            links.push({ first, second, gap, rise: grade * gap });
        }
    }
    const limits = { rises: new Float64Array(probes.length - 1).fill(Number.MAX_VALUE), links };
    const heights = Float64Array.from(probes, ({ height }) => height);
    const fixed = heights.map((height, at) => (probes[at].gap <= fixedGap ? height : NaN));
    const { lowest, highest } = boundsFrom(fixed, limits);
    // Where the beds are too far apart in height for the grade, the excess is shared out between them.
    const middles = lowest.map((low, at) => (low + highest[at]) / 2);
    const nearest = nearestWithin(heights, limits, { lowest, highest });
    return nearest.map((height, at) => (!Number.isNaN(fixed[at]) ? fixed[at] : lowest[at] > highest[at] ? middles[at] : height));
}
