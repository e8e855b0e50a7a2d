// How much a road's stations may differ in height. All limits are on differences, so the least, the greatest and the mean of any
// two profiles that keep them keep them too. That is what lets a profile be put together from envelopes.
import type { Place } from "../../geometry/points.js";
import { distanceBetweenSegments, distanceToSegment } from "../../geometry/polygon.js";
import { directionAt, distanceBetween, type TracedLine } from "../../geometry/spline.js";
import { TerrainError } from "../../../../core/terrainError.js";
import { keyOfTile } from "../../../../core/tileKeys.js";

/** The steepest slope that a road leaves between its bed and another beside it. It is less than the slope of a bed's walls. */
const STEEPEST_BETWEEN = 2;
/** Beds are compared when there are at most this many metres between their margins. */
const COMPARED_GAP = 12;
/** A limit is not worth keeping unless it is this many metres tighter than the road between its stations makes it anyway. */
const SLACK = 0.004;
const MAX_ROUNDS = 64;
/** A scribble would link every station to every other, so a road is refused once it has this many. */
const MAX_LINKS = 200_000;
const MAX_LINKS_PER_STATION = 60;

/** Two stations that are nearer each other across the ground than along the road, as on the legs of a hairpin. */
export interface Link {
    readonly first: number;
    readonly second: number;
    /** The ground between their beds. */
    readonly gap: number;
    rise: number;
}

export interface GradeLimits {
    /** The most that each segment may rise or fall. */
    readonly rises: Float64Array;
    readonly links: readonly Link[];
}

/** The line across a road at one station. Its `side`s are as a bed's. */
export interface CrossSection {
    readonly centre: Place;
    readonly negativeSide: Place;
    readonly positiveSide: Place;
}

export function crossSectionsOf(line: TracedLine, halfWidth: number): CrossSection[] {
    return line.stations.map((centre, at) => {
        const { x, z } = directionAt(line, at);
        return {
            centre,
            negativeSide: { x: centre.x + halfWidth * z, z: centre.z - halfWidth * x },
            positiveSide: { x: centre.x - halfWidth * z, z: centre.z + halfWidth * x },
        };
    });
}

/** The length of a segment's shorter edge, which is the steepest part of a bend. It is 0 where the edge runs backwards. */
export function innerLengthOf(from: CrossSection, to: CrossSection): number {
    const length = distanceBetween(from.centre, to.centre);
    const alongX = to.centre.x - from.centre.x;
    const alongZ = to.centre.z - from.centre.z;
    const edge = (to.positiveSide.x - from.positiveSide.x) * alongX + (to.positiveSide.z - from.positiveSide.z) * alongZ;
    return Math.max(length - Math.abs(edge / length - length) || 0, 0);
}

/** The most that two beds may differ in height across a gap. Each has a margin of `diagonal`, which must not slope more. */
export function riseAcross(gap: number, maxGrade: number, diagonal: number): number {
    return maxGrade * Math.max(gap, 0) + STEEPEST_BETWEEN * Math.max(gap - 2 * diagonal, 0);
}

export function comparedGapFor(diagonal: number): number {
    return 2 * diagonal + COMPARED_GAP;
}

export interface RoadShape {
    readonly sections: readonly CrossSection[];
    readonly halfWidth: number;
    readonly maxGrade: number;
    readonly diagonal: number;
    /** 1 for each station that has no bed, since it is in the middle of a bridge. */
    readonly isAloft: Uint8Array;
}

export interface FoundLinks {
    readonly links: Link[];
    /** Whether each of the road's round ends lies against another part of the road. */
    readonly isStartNear: boolean;
    readonly isEndNear: boolean;
}

export function findLinks({ sections, halfWidth, maxGrade, diagonal, isAloft }: RoadShape, rises: Float64Array): FoundLinks {
    const range = 2 * halfWidth + comparedGapFor(diagonal);
    const climbs = new Float64Array(sections.length);
    for (let at = 0; at < rises.length; at++) climbs[at + 1] = climbs[at] + rises[at];
    const links: Link[] = [];
    let isStartNear = false;
    let isEndNear = false;
    const squares = new Map<number, number[]>();
    sections.forEach((section, second) => {
        if (isAloft[second]) return;
        const column = Math.floor(section.centre.x / range);
        const row = Math.floor(section.centre.z / range);
        for (let square = 0; square < 9; square++) {
            for (const first of squares.get(keyOfTile(column - 1 + (square % 3), row - 1 + Math.floor(square / 3))) ?? []) {
                const other = sections[first];
                const distance = distanceBetween(other.centre, section.centre);
                const worthwhile = climbs[second] - climbs[first] - SLACK;
                if (distance > range || riseAcross(distance - 2 * halfWidth, maxGrade, diagonal) >= worthwhile) continue;
                const startGap = first === 0 ? gapFromEnd(other, -1, section, halfWidth, second === rises.length) : Infinity;
                const endGap = second === rises.length ? gapFromEnd(section, 1, other, halfWidth, first === 0) : Infinity;
                const gap = Math.min(gapBetween(other, section), startGap, endGap);
                isStartNear ||= startGap < 2 * diagonal;
                isEndNear ||= endGap < 2 * diagonal;
                const rise = riseAcross(gap, maxGrade, diagonal);
                if (rise < worthwhile) addLink(links, { first, second, gap, rise }, climbs);
            }
        }
        if (links.length > MAX_LINKS + MAX_LINKS_PER_STATION * second)
            throw new TerrainError("The road runs over the same ground too many times. Spread its points out, or remove some.");
        const key = keyOfTile(column, row);
        if (!squares.has(key)) squares.set(key, []);
        squares.get(key)!.push(second);
    });
    return { links, isStartNear, isEndNear };
}

/** The gap from a road's round end to another section, if that lies ahead. `outwards` is -1 at the start and 1 at the end. */
function gapFromEnd(end: CrossSection, outwards: number, other: CrossSection, halfWidth: number, isOtherAnEnd: boolean): number {
    const { centre, positiveSide } = end;
    const isAhead = ({ x, z }: Place): boolean =>
        outwards * ((x - centre.x) * (positiveSide.z - centre.z) - (z - centre.z) * (positiveSide.x - centre.x)) > 0;
    if (!isAhead(other.negativeSide) && !isAhead(other.positiveSide)) return Infinity;
    if (isOtherAnEnd) return distanceBetween(centre, other.centre) - 2 * halfWidth;
    return distanceToSegment(centre, other.negativeSide, other.positiveSide) - halfWidth;
}

/** Where the latest link and the road imply the new link, or the other way round, only the tighter is kept. */
function addLink(links: Link[], link: Link, climbs: Float64Array): void {
    while (links.at(-1)?.second === link.second) {
        const latest = links.at(-1)!;
        const climb = Math.abs(climbs[link.first] - climbs[latest.first]);
        if (latest.rise + climb <= link.rise) return;
        if (link.rise + climb > latest.rise) break;
        links.pop();
    }
    links.push(link);
}

function gapBetween(first: CrossSection, second: CrossSection): number {
    return distanceBetweenSegments(first.negativeSide, first.positiveSide, second.negativeSide, second.positiveSide);
}

/** The highest profile that keeps the limits and is nowhere above `heights`. It only cuts. */
export function envelopeUnder(heights: Float64Array, { rises, links }: GradeLimits): Float64Array {
    const result = heights.slice();
    for (let round = 0, hasChanged = true; hasChanged && round < MAX_ROUNDS; round++) {
        for (let at = 0; at < rises.length; at++) result[at + 1] = Math.min(result[at + 1], result[at] + rises[at]);
        for (let at = rises.length - 1; at >= 0; at--) result[at] = Math.min(result[at], result[at + 1] + rises[at]);
        hasChanged = false;
        for (let at = 0; at < links.length; at++) {
            const { first, second, rise } = links[round % 2 === 0 ? at : links.length - 1 - at];
            const highest = Math.min(result[first], result[second]) + rise;
            if (Math.max(result[first], result[second]) <= highest + 1e-6) continue;
            result[result[first] > result[second] ? first : second] = highest;
            hasChanged = true;
        }
    }
    return result;
}

/** The lowest profile that keeps the limits and is nowhere below `heights`. It only fills. */
export function envelopeOver(heights: Float64Array, limits: GradeLimits): Float64Array {
    return negated(envelopeUnder(negated(heights), limits));
}

function negated(values: Float64Array): Float64Array {
    const result = new Float64Array(values.length);
    for (let at = 0; at < values.length; at++) result[at] = -values[at];
    return result;
}
