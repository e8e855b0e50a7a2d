// Finds a river's levels, and the banks that hold them.
import type { TracedLine } from "../../geometry/spline.js";
import type { Solver } from "../../model/solver.js";
import { coversPlace } from "../lake/sampleMask.js";
import { diagonalOf } from "../banks.js";
import { findLevelSegments, pinPools } from "./confluences.js";
import { courseOf } from "./course.js";
import { findLevels } from "./profile.js";
import { MOST_REACH, STATION, type RiverSolution, type RiverSpec } from "./river.js";
import { traceRiver } from "./riverLine.js";
import { placeBeside, surveyAsync, type Section, type Survey } from "./survey.js";
import { MOST_STEP, warningsOf } from "./warnings.js";

/** A bank that is less than this far above the water is raised. */
const LEAST_BANK = 0.1;
/** A bank reaches this many times as far as it is high. */
const REACH_PER_HEIGHT = 3.5;
/** The least reach of a bank, in diagonals of a cell. */
const LEAST_REACH = 3;

export const solveRiverAsync: Solver<RiverSpec, RiverSolution> = async (spec, surroundings) => {
    const diagonal = diagonalOf(surroundings.ground.lattice);
    const line = traceRiver(spec, diagonal);
    const survey = await surveyAsync(spec, line, surroundings);
    const { sections, hasSpring } = survey;
    const pins = pinsOf(spec, line, sections);
    const solveWithPins = (): RiverSolution => {
        const levels = findLevels(sections, line.lengths, pins);
        const flags = Uint8Array.from(sections, (section, at) => flagsOf(section, levels[at]));
        const reaches = reachesOf(survey, levels, diagonal);
        const warnings = warningsOf({ spec, line, sections, pins, levels, flags, diagonal });
        return { diagonal, hasSpring, levels, reaches, flags, warnings };
    };
    const alone = solveWithPins();
    const { tributaries = [] } = surroundings;
    if (tributaries.length === 0) return alone;
    pinPools(pins, alone.levels, findLevelSegments(courseOf(spec, alone), tributaries, diagonal));
    return solveWithPins();
};

/** The level of other water comes before a point's `y`. A `y` that is above an earlier one is lowered to it. */
function pinsOf({ points }: RiverSpec, { knots }: TracedLine, sections: Section[]): (number | undefined)[] {
    const pins = sections.map(({ joined }) => joined);
    let highest = Infinity;
    points.forEach(({ y }, index) => {
        const station = knots[index];
        for (let at = knots[index - 1] ?? 0; at <= station; at++) highest = Math.min(highest, sections[at].joined ?? Infinity);
        if (y === undefined || pins[station] !== undefined) return;
        highest = Math.min(highest, y);
        pins[station] = highest;
    });
    moveMouthToShore(pins, sections);
    return pins;
}

/**
 * A mouth that is pinned above the ground gives the level of the sea that the river runs into. The pin moves back to the shore,
 * since levees would otherwise carry the river out to sea, and close it off.
 */
function moveMouthToShore(pins: (number | undefined)[], sections: Section[]): void {
    const mouth = pins.length - 1;
    const level = pins[mouth];
    if (level === undefined || sections[mouth].joined !== undefined || !(sections[mouth].middle < level)) return;
    let shore = mouth - 1;
    while (shore >= 0 && pins[shore] === undefined && sections[shore].lowest < level + LEAST_BANK) shore--;
    if (shore < 0 || pins[shore] !== undefined) return;
    pins[mouth] = undefined;
    pins[shore] = level;
}

function flagsOf({ left, right, flags, joined }: Section, level: number): number {
    // A river that is held above the one that it touches is no part of it.
    const kept = level > (joined ?? level) + MOST_STEP ? flags & ~STATION.inRiver : flags;
    if (kept & STATION.noGround) return kept;
    return kept | (left < level + LEAST_BANK ? STATION.leftLevee : 0) | (right < level + LEAST_BANK ? STATION.rightLevee : 0);
}

function reachesOf(survey: Survey, levels: Float64Array, diagonal: number): Uint8Array {
    const { sections } = survey;
    const reaches = Uint8Array.from(sections, ({ highest, left, right }, at) => {
        const height = Math.max(highest - levels[at], levels[at] - Math.min(left, right), 0);
        return Math.min(LEAST_REACH + Math.ceil((REACH_PER_HEIGHT * height) / diagonal), MOST_REACH);
    });
    // A reach changes by one step at most from a station to the next, or the banks would be scalloped.
    for (let at = 1; at < reaches.length; at++) reaches[at] = Math.max(reaches[at], reaches[at - 1] - 1);
    for (let at = reaches.length - 2; at >= 0; at--) reaches[at] = Math.max(reaches[at], reaches[at + 1] - 1);
    return reaches.map((reach, at) => reachShortOfLakes(survey, sections[at], levels[at], reach, diagonal));
}

/** A bank must not cut through the rim of a lake that is higher than the river. */
function reachShortOfLakes({ lakes }: Survey, section: Section, level: number, reach: number, diagonal: number): number {
    const higher = lakes.filter(({ solution }) => solution.level > level);
    for (let steps = 1; higher.length > 0 && steps <= reach; steps++) {
        for (const side of [-1, 1]) {
            const { x, z } = placeBeside(section, side * (section.rim + steps * diagonal));
            if (higher.some(({ solution }) => coversPlace(solution.mask, x, z))) return Math.max(steps - 1, 1);
        }
    }
    return reach;
}
