// What a river finds at each of its stations: the ground across it, and the waters that it meets.
import type { Extent } from "../../../../core/box.js";
import { bankRise } from "../../../../core/heightfield/layers/channelLayer.js";
import { boxAround, type Place } from "../../geometry/points.js";
import { directionAt, type TracedLine } from "../../geometry/spline.js";
import type { ExactGround, Surroundings } from "../../model/solver.js";
import type { SolvedLake } from "../lake/lake.js";
import { coversPlace } from "../lake/sampleMask.js";
import { diagonalOf } from "../banks.js";
import { courseOf, riverNear } from "./course.js";
import { joiningDistance } from "./joins.js";
import { STATION, type RiverSpec, type SolvedRiver } from "./river.js";
import { halfWidthAt, sizesAlong, spacingOf } from "./riverLine.js";

/** The most heights that are read along a bank for each station. */
const MOST_PROBES = 6;
/** Places on a quarter of a circle. */
const ROUND_END = [
    [0.92, 0.38],
    [0.71, 0.71],
    [0.38, 0.92],
    [0, 1],
];
/** The ground is loaded in one box for each run of this many stations. */
const STATIONS_PER_BOX = 8;

/** The river's cross-section at a station. Heights are NaN where there is no ground. */
export interface Section {
    readonly place: Place;
    /** The unit vector downstream. */
    readonly direction: Place;
    /** From the middle to a diagonal beyond the water's edge. The ground there is what holds the water. */
    readonly rim: number;
    readonly middle: number;
    /** The lowest ground of each bank. It is infinite where the bank lies in other water. */
    left: number;
    right: number;
    readonly lowest: number;
    readonly highest: number;
    /** The level of the water that it lies in or touches. */
    joined?: number;
    /** The same, if that water is a lake. */
    lakeLevel?: number;
    /** The highest that it can be, beside the bank that another river has cut. */
    besideRiver: number;
    flags: number;
}

export interface Survey {
    readonly sections: Section[];
    readonly hasSpring: boolean;
    readonly lakes: SolvedLake[];
}

export async function surveyAsync(spec: RiverSpec, line: TracedLine, { ground, neighbours }: Surroundings): Promise<Survey> {
    const diagonal = diagonalOf(ground.lattice);
    const spacing = spacingOf(spec, diagonal);
    const lakes = neighbours.filter((other) => other.spec.kind === "lake") as SolvedLake[];
    const rivers = neighbours.filter((other) => other.spec.kind === "river") as SolvedRiver[];
    const boxes: Extent[] = [];
    for (let at = 0; at < line.stations.length; at += STATIONS_PER_BOX)
        boxes.push(boxAround(line.stations.slice(at, at + STATIONS_PER_BOX), 0.7 * spec.width + spacing + 3 * diagonal));
    await ground.loadAsync(boxes);

    const sectionAt = (at: number, size: number): Section => {
        const rim = halfWidthAt(line.stations[at], spec, size, diagonal) + diagonal;
        const section = measure(ground, line, at, rim, spacing);
        for (const river of rivers) meetRiver(section, river, spec, at === 0 || at === line.lengths.length);
        for (const lake of lakes) meetLake(section, lake);
        return section;
    };
    const { first, lastColumn, lastRow, originX, originZ, cellX, cellZ } = ground.lattice;
    const column = (line.stations[0].x - originX) / cellX;
    const row = (line.stations[0].z - originZ) / cellZ;
    const entersFromEdge = Math.min(column - first, row - first, lastColumn - column, lastRow - row) < 1;
    const hasSpring = !entersFromEdge && sectionAt(0, 1).joined === undefined;
    const sections = Array.from(sizesAlong(line, spec, hasSpring), (size, at) => sectionAt(at, size));
    carryLakesOverShores(sections);
    return { sections, hasSpring, lakes };
}

/** A shore lies between two stations. The one on land has the lake's level too, or the water would step at the shore. */
function carryLakesOverShores(sections: Section[]): void {
    sections.forEach((section, at) => {
        section.joined ??= sections[at - 1]?.lakeLevel ?? sections[at + 1]?.lakeLevel;
    });
}

/** A place `across` to the right of a station, and `along` downstream of it. */
export function placeBeside({ place, direction }: Pick<Section, "place" | "direction">, across: number, along = 0): Place {
    return { x: place.x + across * direction.z + along * direction.x, z: place.z - across * direction.x + along * direction.z };
}

function measure(ground: ExactGround, line: TracedLine, at: number, rim: number, spacing: number): Section {
    const frame = { place: line.stations[at], direction: directionAt(line, at) };
    const diagonal = diagonalOf(ground.lattice);
    const heightsAt = (places: Place[]): number[] => places.map(({ x, z }) => ground.heightAt(x, z)).filter(Number.isFinite);
    const probes = Math.min(Math.ceil(spacing / (0.5 * diagonal)), MOST_PROBES);
    const bankOn = (side: number): number[] => {
        const places = [placeBeside(frame, side * (rim - diagonal))];
        for (let probe = 0; probe < probes; probe++)
            places.push(placeBeside(frame, side * rim, spacing * ((probe + 0.5) / probes - 0.5)));
        // The banks close round each end.
        const outwards = Number(at === line.lengths.length) - Number(at === 0);
        for (const [across, along] of outwards === 0 ? [] : ROUND_END)
            places.push(placeBeside(frame, across * side * rim, along * outwards * rim));
        return heightsAt(places);
    };
    const left = bankOn(-1);
    const right = bankOn(1);
    const middle = ground.heightAt(frame.place.x, frame.place.z);
    const all = [...left, ...right, ...heightsAt([frame.place])];
    return {
        ...frame,
        rim,
        middle,
        left: Math.min(...left),
        right: Math.min(...right),
        lowest: Math.min(...all),
        highest: Math.max(...all),
        besideRiver: Infinity,
        flags: Number.isNaN(middle) ? STATION.noGround : 0,
    };
}

function meetRiver(section: Section, { spec: other, solution }: SolvedRiver, spec: RiverSpec, isEnd: boolean): void {
    const { diagonal } = solution;
    const course = courseOf(other, solution);
    const near = riverNear(course, section.place.x, section.place.z, section.rim);
    if (!near) return;
    const within = isEnd ? joiningDistance(spec, other, diagonal) : 0.5 * section.rim;
    if (near.gap < within) {
        section.joined = Math.min(section.joined ?? Infinity, near.level);
        section.flags |= STATION.inRiver;
        const isWetOn = (side: number): boolean => {
            const { x, z } = placeBeside(section, side * section.rim);
            return (riverNear(course, x, z, 0)?.gap ?? Infinity) < 0;
        };
        if (isWetOn(-1)) section.left = Infinity;
        if (isWetOn(1)) section.right = Infinity;
    }
    const bankGap = Math.max(near.gap - 0.5 * section.rim, 0);
    section.besideRiver = Math.min(section.besideRiver, near.level + bankRise(bankGap, near.reach));
}

function meetLake(section: Section, { solution: { mask, level } }: SolvedLake): void {
    const isWetAt = (share: number): boolean => {
        const { x, z } = placeBeside(section, share * section.rim);
        return coversPlace(mask, x, z);
    };
    const isLeftWet = isWetAt(-1) || isWetAt(-0.5);
    const isRightWet = isWetAt(1) || isWetAt(0.5);
    if (!isLeftWet && !isRightWet && !isWetAt(0)) return;
    // Of two lakes that overlap, the higher has the water.
    section.lakeLevel = Math.max(section.lakeLevel ?? level, level);
    section.joined = section.lakeLevel;
    if (isWetAt(0)) section.flags |= STATION.inLake;
    if (isLeftWet) section.left = Infinity;
    if (isRightWet) section.right = Infinity;
}
