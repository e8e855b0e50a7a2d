// What a user should know about a solved river.
import type { TracedLine } from "../../geometry/spline.js";
import { inTenths } from "../banks.js";
import { STATION, type RiverSpec } from "./river.js";
import { LEAST_WIDTH } from "./riverLine.js";
import type { Section } from "./survey.js";

/** Metres of cut, of levee and of climb that are worth a warning. */
const DEEP_CUT = 4;
const HIGH_LEVEE = 2;
const UPHILL = 1;
/** A level may miss a point's `y` by this much. */
const PIN_TOLERANCE = 0.05;
/** A river that is more than this far above water that it touches has not joined it. */
export const MOST_STEP = 0.5;

interface Outcome {
    spec: RiverSpec;
    line: TracedLine;
    sections: Section[];
    pins: (number | undefined)[];
    levels: Float64Array;
    flags: Uint8Array;
    diagonal: number;
}

export function warningsOf(outcome: Outcome): string[] {
    const warnings = [checkWidth, checkSlope, checkLevees, checkPins, checkJoins, checkGround].map((check) => check(outcome));
    return warnings.filter((warning) => warning !== undefined);
}

function checkWidth({ spec, diagonal }: Outcome): string | undefined {
    const least = LEAST_WIDTH * diagonal;
    if (spec.width >= least) return undefined;
    return `The river is widened to ${inTenths(least)}, which is the narrowest channel that the terrain's cells can hold.`;
}

function checkSlope(outcome: Outcome): string | undefined {
    const { sections, levels, pins } = outcome;
    const heights = sections.map(({ joined, middle }) => joined ?? middle).filter(Number.isFinite);
    const climb = heights[heights.length - 1] - heights[0];
    if (climb > UPHILL) {
        const remedy = "Its points may be reversed: give them from the source to the mouth.";
        return `The river is drawn uphill: its mouth is ${inTenths(climb)} above its source, and its water cannot rise. ${remedy}`;
    }
    const cuts = sections.map(({ lowest }, at) => (Number.isFinite(lowest) ? lowest - levels[at] : 0));
    const deepest = indexOfGreatest(cuts);
    if (cuts[deepest] < DEEP_CUT) return undefined;
    const cut = `The river cuts ${inTenths(cuts[deepest])} deep ${placeOf(outcome, deepest)}`;
    const pit = levels.findIndex((level) => level < levels[deepest] + PIN_TOLERANCE);
    if (cuts[pit] >= DEEP_CUT || pins[pit] !== undefined) return `${cut}, to keep to the level of a point's y or of other water.`;
    return `${cut}, since it passes lower ground ${placeOf(outcome, pit)}. Put a lake in that hollow, or lead the river round it.`;
}

function checkLevees(outcome: Outcome): string | undefined {
    const { sections, levels, flags } = outcome;
    const heights = sections.map(({ left, right }, at) =>
        flags[at] & (STATION.leftLevee | STATION.rightLevee) ? levels[at] - Math.min(left, right) : 0,
    );
    const highest = indexOfGreatest(heights);
    if (heights[highest] < HIGH_LEVEE) return undefined;
    const cause = "since a point's y, or the water that it joins, is above the ground there";
    return `The river runs between levees ${inTenths(heights[highest])} high ${placeOf(outcome, highest)}, ${cause}.`;
}

function checkPins({ spec, line, levels, pins }: Outcome): string | undefined {
    const index = spec.points.findIndex(({ y }, point) => {
        const station = line.knots[point];
        return y !== undefined && pins[station] !== undefined && Math.abs(levels[station] - y) > PIN_TOLERANCE;
    });
    if (index < 0) return undefined;
    return `The river cannot keep to the y of points[${index}], since it never runs uphill, and has the level of water that it joins.`;
}

function checkJoins(outcome: Outcome): string | undefined {
    const steps = outcome.sections.map(({ joined }, at) => outcome.levels[at] - (joined ?? Infinity));
    const highest = indexOfGreatest(steps);
    if (steps[highest] <= MOST_STEP) return undefined;
    const step = `The river is ${inTenths(steps[highest])} above the water that it meets ${placeOf(outcome, highest)}`;
    return `${step}, since it goes on to higher water or to a higher y. End it there, or reverse it.`;
}

/** A river may start or end beyond the terrain's edge, so only a gap in its middle counts. */
function checkGround(outcome: Outcome): string | undefined {
    const hasGround = Array.from(outcome.flags, (flags) => (flags & STATION.noGround) === 0);
    if (!hasGround.includes(true)) return "The river has no water: all of it is beyond the terrain's edge, or over holes.";
    const gap = hasGround.indexOf(false, hasGround.indexOf(true));
    if (gap < 0 || gap > hasGround.lastIndexOf(true)) return undefined;
    return `The river crosses a hole, or leaves the terrain, ${placeOf(outcome, gap)}. It has no water there.`;
}

function indexOfGreatest(values: number[]): number {
    return values.reduce((best, value, at) => (value > values[best] ? at : best), 0);
}

function placeOf({ line }: Outcome, station: number): string {
    const nearest = indexOfGreatest(line.knots.map((knot) => -Math.abs(knot - station)));
    const distance = line.lengths.subarray(0, station).reduce((sum, length) => sum + length, 0);
    return `${Math.round(distance)} m from its source (near points[${nearest}])`;
}
