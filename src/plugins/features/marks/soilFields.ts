// Chooses the fields that soils and rules need.
import { MAX_REACH } from "../../../core/scatter/markShares.js";
import { AXES, type PlainRule } from "../../../core/soil/rules.js";
import type { FieldWriter } from "./fieldWriter.js";
import { sortTopFirst } from "./soilOrder.js";

const ROAD_AXIS = AXES.indexOf("roadDistance");
const WATER_AXIS = AXES.indexOf("waterDistance");
/** A band must be this many texels from its middle to its edge for the texels to hold both of its edges. */
const LEAST_CRISP_HALF_WIDTH = 0.7;
/** A band that starts within a road is taken to start this many metres from the edge. */
const USUAL_HALF_WIDTH = 3;
/** A narrow band fades over this many texels, so that what is seen of it adds up to about the same wherever it lies between them. */
const SPREAD = 1.5;

/** Adds a field for each run of outlines that lay the same soil, the topmost first. */
export function addSoils(writer: FieldWriter, soilNames: readonly string[], widestEdge: number): void {
    const { texel } = writer;
    const outlines = writer.outlinesWithin(widestEdge + texel).filter(({ mark }) => mark.soil !== undefined);
    sortTopFirst(outlines, writer.index);
    let lastSoil = -1;
    let wasCrisp = false;
    let wasWidePolygon = false;
    for (const outline of outlines) {
        const { shape, edge = 0 } = outline.mark;
        const soil = soilNames.indexOf(outline.mark.soil!);
        // A save may be opened with other soils.
        if (soil < 0) continue;
        // A square's area over its perimeter is only half of the way from its middle to its edge.
        const halfWidth = shape === "line" ? outline.halfWidth : 1.5 * outline.halfWidth;
        const isCrisp = edge === 0 && halfWidth >= LEAST_CRISP_HALF_WIDTH * texel && 2 * outline.halfWidth >= texel;
        // In one field, two sites that share a border would each cover only half of it.
        const isWidePolygon = shape === "polygon" && isCrisp;
        if (soil !== lastSoil || isCrisp !== wasCrisp || isWidePolygon || wasWidePolygon) writer.startField({ soil, isCrisp });
        writer.addShape(outline, writer.coverageOf(outline, 0, edge));
        lastSoil = soil;
        wasCrisp = isCrisp;
        wasWidePolygon = isWidePolygon;
    }
}

/** Adds the fields that the rules ask about. */
export function addRuleFields(writer: FieldWriter, rules: readonly PlainRule[], widestEdge: number): void {
    for (const axis of [ROAD_AXIS, WATER_AXIS]) {
        const reach = reachOnAxis(rules, axis);
        if (reach > 0) writer.addDistances(axis, axis === ROAD_AXIS ? "road" : "water", reach);
    }
    for (const { area, tests, ragged } of rules) {
        if (area !== undefined) writer.addAreas(tests.at(-1)!.axis, area, ragged, widestEdge);
    }
}

/** Metres from an outline within which it can change what the rules lay, give or take a texel. */
export function reachOfRules(rules: readonly PlainRule[], edge: number): number {
    const wander = Math.max(0, ...rules.map(({ area, ragged }) => (area === undefined ? 0 : ragged)));
    return Math.max(reachOnAxis(rules, ROAD_AXIS), reachOnAxis(rules, WATER_AXIS), edge * wander);
}

/** Suits the rules' bands of distance to texels of this many metres, so that a verge never breaks into dots. */
export function suitRulesTo(texel: number, rules: PlainRule[]): PlainRule[] {
    let suited = rules;
    for (const axis of [ROAD_AXIS, WATER_AXIS]) suited = suited.flatMap((rule) => suitBand(rule, axis, texel));
    return suited;
}

/** Makes a band's borders no sharper than a texel. A narrower band is spread out, and weakened in proportion. */
function suitBand(rule: PlainRule, axis: number, texel: number): PlainRule[] {
    const test = rule.tests.find((each) => each.axis === axis);
    if (!test || test.blend >= texel) return [rule];
    const { from, to } = test;
    const wander = rule.ragged * test.blend;
    const withBand = (start: number, end: number, blend: number, strength = 1): PlainRule => ({
        ...rule,
        tests: rule.tests.map((each) => (each === test ? { axis, from: start, to: end, blend, ragged: wander / blend } : each)),
        strength: rule.strength * strength,
    });
    const isFilled = from === -Infinity;
    const width = (isFilled ? 2 * (to + USUAL_HALF_WIDTH) : to - from) + test.blend;
    if (!(width < texel) || (isFilled && to < 0)) {
        const inset = (texel - test.blend) / 2;
        return [withBand(from + inset, to - inset, texel)];
    }
    // Weights are squared when they are seen.
    const strength = 1 / (1 + Math.sqrt(texel / width - 1));
    const blend = SPREAD * texel;
    if (!isFilled) return [withBand((from + to) / 2, (from + to) / 2, blend, strength)];
    // The inside of a lake is wide, and keeps its full strength.
    return [withBand(from, -USUAL_HALF_WIDTH, blend, strength), withBand(from, -USUAL_HALF_WIDTH - texel, texel / 2)];
}

function reachOnAxis(rules: readonly PlainRule[], axis: number): number {
    let reach = 0;
    for (const { tests, ragged } of rules) {
        const test = tests.find((each) => each.axis === axis);
        const ends = test ? [test.from, test.to].filter(Number.isFinite) : [];
        for (const end of ends) reach = Math.max(reach, Math.abs(end) + test!.blend * (1 + (test!.ragged ?? ragged)) + 1);
    }
    return Math.min(reach, MAX_REACH);
}
