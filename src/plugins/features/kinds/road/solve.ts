// Solves a road against the ground, the water and the earlier roads and sites.
import type { Lattice } from "../../../../core/heightfield/lattice.js";
import { boxAround } from "../../geometry/points.js";
import type { TracedLine } from "../../geometry/spline.js";
import type { ExactGround, Surroundings } from "../../model/solver.js";
import { diagonalOf, reachFor } from "../banks.js";
import { aloftStationsOf, endsOfRuns, findBridges, lowDecksOf } from "./bridges.js";
import { findContacts, type Contacts } from "./contacts.js";
import { boundsWithDecks, findDecks } from "./decks.js";
import { EarlierBeds } from "./earlierBeds.js";
import { crossSectionsOf, envelopeOver, findLinks, innerLengthOf, type RoadShape } from "./gradeLimits.js";
import { findJunctions, type Junctions } from "./junctions.js";
import { findOverpasses } from "./overpasses.js";
import { solveProfile } from "./profile.js";
import { distancesAlong, lineOf, REACH_STEPS, runsOf, type RoadSolution, type RoadSpec } from "./road.js";
import { RoadWarnings } from "./warnings.js";

/** Heights are rounded to one over this many metres. The faint, far effects of moving a point then change no piece. */
const HEIGHT_STEPS = 4096;
/** The ground is loaded in boxes of this many stations. */
const STATIONS_PER_BOX = 8;
/** An end that must be level is so for this many segments. */
const LEVEL_SEGMENTS = 2;

export async function solveRoad(spec: RoadSpec, { ground, neighbours }: Surroundings): Promise<RoadSolution> {
    const { lattice } = ground;
    const spacing = spacingFor(spec, lattice);
    const line = lineOf(spec, spacing);
    const { lengths, knots } = line;
    const distances = distancesAlong(line);
    const warnings = new RoadWarnings(spec, knots, distances);

    const diagonal = diagonalOf(lattice);
    const halfWidth = spec.width / 2;
    const groundHeights = await readGroundAsync(ground, line, halfWidth + diagonal);
    const pins = distances.map(() => NaN);
    for (const [at, { y }] of spec.points.entries()) if (y !== undefined) pins[knots[at]] = y;

    const { isBridge, waterLevels } = findBridges(spec, line, neighbours, diagonal);
    const isAloft = aloftStationsOf(isBridge);
    const shape = { sections: crossSectionsOf(line, halfWidth), halfWidth, maxGrade: spec.maxGrade, diagonal, isAloft };
    const beds = new EarlierBeds(neighbours, lattice);
    const beforeOverpasses = findContacts(shape, distances, beds);
    const overpasses = findOverpasses(spec, distances, pins, beforeOverpasses.contacts, beforeOverpasses.beside);
    for (const { first, last } of overpasses) isBridge.fill(1, first, last);
    isAloft.set(aloftStationsOf(isBridge));
    const { contacts, beside } = overpasses.length > 0 ? findContacts(shape, distances, beds) : beforeOverpasses;
    const isFreeEnd = (at: number): boolean => isAloft[at] === 1 && Number.isNaN(pins[at]) && !Number.isNaN(groundHeights[at]);
    const decks = findDecks(spec, waterLevels, overpasses, [0, lengths.length].filter(isFreeEnd));
    const { cleared, landings } = decks;

    const junctions = findJunctions(shape, distances, pins, contacts);
    const fixed = junctions.heights.map((height, at) => (Number.isNaN(height) ? pins[at] : height));

    const rises = easedRises(shape, line, junctions);
    widenToFit(rises, lengths, fixed, shape, warnings);
    const { links, isStartNear, isEndNear } = findLinks(shape, rises);
    if (isStartNear || isEndNear) {
        // A round end carries the road's last slope on, so one that lies against the road must be level, as where a loop closes.
        if (isStartNear) rises.fill(0, 0, LEVEL_SEGMENTS);
        if (isEndNear) rises.fill(0, -LEVEL_SEGMENTS);
        widenToFit(rises, lengths, fixed, shape, warnings);
    }
    const onGround = groundHeights.map((height, at) => (isAloft[at] && !landings.includes(at) ? NaN : height));
    const profile = solveProfile({
        lengths,
        ground: withGapsFilled([onGround, groundHeights, fixed].find(hasHeights) ?? distances.map(() => 0), distances),
        fixed,
        wanted: boundsWithDecks(beside, decks, shape, ground, rises),
        limits: { rises, links },
        rounding: roundingFor(spec, lattice),
    });

    const aboveGround = profile.map((height, at) => height - groundHeights[at]);
    profile.forEach((height, at) => {
        warnings.note(isAloft[at] ? "buried" : "cut", at, -aboveGround[at]);
        if (!isAloft[at]) warnings.note("fill", at, aboveGround[at]);
        warnings.note("clearance", at, cleared[at] - height);
        warnings.note("pin", at, Math.abs(height - pins[at]));
    });
    for (const at of landings) warnings.note("hanging", at, aboveGround[at]);
    for (const { first, second, gap } of links) {
        const step = Math.abs(profile[first] - profile[second]) - spec.maxGrade * diagonal;
        const isOneBend = distances[second] - distances[first] < 2 * spec.width;
        if (gap < diagonal) warnings.note(isOneBend ? "bend" : "overlap", second, step);
    }
    for (const at of junctions.clashes) warnings.note("clash", at, 1);

    const rounded = (height: number, at: number): number =>
        Number.isNaN(fixed[at]) ? Math.round(height * HEIGHT_STEPS) / HEIGHT_STEPS : height;
    return {
        warnings: warnings.list(lattice, hasHeights(groundHeights)),
        spacing,
        heights: Float32Array.from(profile, rounded),
        crossfalls: crossfallsOf(junctions),
        bridges: endsOfRuns(isBridge),
        lowDecks: endsOfRuns(lowDecksOf(spec, isBridge, distances, aboveGround, diagonal)),
        clear: clearStationsOf(contacts, distances, halfWidth),
        reaches: reachesOf(spec, ground, shape, profile, lengths),
    };
}

/** Stations lie about a cell apart, within limits that suit a vehicle. */
function spacingFor({ width }: RoadSpec, { cellX, cellZ }: Lattice): number {
    const finest = Math.max(Math.min(width / 4, 1), width / 12);
    const coarsest = Math.min(Math.max(width, 1), 4);
    return Math.max(Math.min(cellX, cellZ, coarsest), finest);
}

/** A wider road is a faster one, and needs gentler crests. So do large cells, whose triangles could not follow a sharp one. */
function roundingFor({ width, levelScale }: RoadSpec, lattice: Lattice): number {
    const forTraffic = Math.min(Math.max(1.25 * width, 3 / levelScale), 15 / levelScale);
    return Math.max(forTraffic, Math.min(2 * diagonalOf(lattice), 100));
}

/** Loads the ground within `margin` of the line, and returns the height at each station. */
async function readGroundAsync(ground: ExactGround, { stations }: TracedLine, margin: number): Promise<Float64Array> {
    const boxes = [];
    for (let at = 0; at < stations.length; at += STATIONS_PER_BOX)
        boxes.push(boxAround(stations.slice(at, at + STATIONS_PER_BOX), margin));
    await ground.loadAsync(boxes);
    return Float64Array.from(stations, ({ x, z }) => ground.heightAt(x, z));
}

function hasHeights(heights: Float64Array): boolean {
    return !heights.every(Number.isNaN);
}

/** The road aims straight across a bridge or a hole, and level beyond the ground's edge. */
function withGapsFilled(heights: Float64Array, distances: Float64Array): Float64Array {
    const result = heights.slice();
    for (const { first, last } of runsOf(heights.length, (at) => Number.isNaN(heights[at]))) {
        const before = first > 0 ? first - 1 : last + 1;
        const after = last + 1 < heights.length ? last + 1 : before;
        const grade = (heights[after] - heights[before]) / (distances[after] - distances[before]) || 0;
        for (let at = first; at <= last; at++) result[at] = heights[before] + grade * (distances[at] - distances[before]);
    }
    return result;
}

/** The most that each segment may rise if no part of the bed, in a bend or a twist, is to be steeper than the grade. */
function easedRises({ sections, halfWidth, maxGrade }: RoadShape, line: TracedLine, { tilts, bows }: Junctions): Float64Array {
    const sidewaysAt = (at: number): number => Math.abs(tilts[at]) + 2 * Math.abs(bows[at]) * halfWidth;
    const rises = line.lengths.map((_, at) => {
        const sideways = Math.max(sidewaysAt(at), sidewaysAt(at + 1));
        const grade = Math.sqrt(Math.max(maxGrade * maxGrade - sideways * sideways, 0));
        const twist = (Math.abs(tilts[at + 1] - tilts[at]) + Math.abs(bows[at + 1] - bows[at]) * halfWidth) * halfWidth;
        return Math.max(grade * innerLengthOf(sections[at], sections[at + 1]) - twist, 0);
    });
    // A loop is level where its ends meet, so that its grade does not jump there.
    if (line.isClosed) rises.fill(0, 0, 1).fill(0, -1);
    return rises;
}

/** Where the rises cannot join two fixed heights, gives up first the easing of bends and then the grade itself. */
function widenToFit(
    rises: Float64Array,
    lengths: Float64Array,
    fixed: Float64Array,
    shape: RoadShape,
    warnings: RoadWarnings,
): void {
    const { maxGrade, diagonal } = shape;
    const stations = [...fixed.keys()].filter((at) => !Number.isNaN(fixed[at]));
    const sum = (total: number, part: number): number => total + part;
    for (let index = 1; index < stations.length; index++) {
        const from = stations[index - 1];
        const to = stations[index];
        const needed = Math.abs(fixed[to] - fixed[from]);
        const eased = rises.subarray(from, to).reduce(sum);
        if (needed <= eased) continue;
        const length = lengths.subarray(from, to).reduce(sum);
        const grade = Math.max(maxGrade, needed / length);
        const share = (needed - eased) / (grade * length - eased);
        warnings.note("steep", (from + to) >> 1, needed - maxGrade * length);
        for (let at = from; at < to; at++) {
            const added = share * (grade * lengths[at] - rises[at]);
            rises[at] += added;
            if (grade === maxGrade && to - from > 1) warnings.note("bend", at, (added / lengths[at]) * diagonal);
        }
    }
}

function reachesOf(
    spec: RoadSpec,
    ground: ExactGround,
    shape: RoadShape,
    profile: Float64Array,
    lengths: Float64Array,
): Uint8Array {
    const needed = profile.map((height, at) => {
        const { centre, negativeSide, positiveSide } = shape.sections[at];
        const places = shape.isAloft[at] ? [] : [negativeSide, centre, positiveSide];
        const depths = places.map(({ x, z }) => ground.heightAt(x, z) - height || 0);
        return reachFor(spec, ground.lattice, Math.max(0, ...depths), -Math.min(0, ...depths));
    });
    // The reach changes slowly along the road, or the banks would be ribbed.
    const reaches = envelopeOver(needed, { rises: lengths.map((length) => length / 2), links: [] });
    return Uint8Array.from(reaches, (reach) => Math.min(Math.ceil((REACH_STEPS * reach) / spec.reach), REACH_STEPS));
}

/** A road that lies on earlier beds all along joins none of them, but covers them. */
function clearStationsOf(contacts: Contacts, distances: Float64Array, halfWidth: number): number[] {
    const end = contacts.length - 1;
    const firstOff = contacts.indexOf(undefined);
    const lastOff = contacts.lastIndexOf(undefined);
    if (firstOff < 0) return [0, end];
    // The soil has a round end, which reaches back by half of the width.
    let first = firstOff;
    while (firstOff > 0 && first < end && distances[first] - distances[firstOff] < halfWidth) first++;
    let last = lastOff;
    while (lastOff < end && last > 0 && distances[lastOff] - distances[last] < halfWidth) last--;
    return [first, Math.max(first, last)];
}

function crossfallsOf({ tilts, bows }: Junctions): Float32Array {
    const numbers: number[] = [];
    for (let at = 0; at < tilts.length; at++) if (tilts[at] !== 0 || bows[at] !== 0) numbers.push(at, tilts[at], bows[at]);
    return Float32Array.from(numbers);
}
