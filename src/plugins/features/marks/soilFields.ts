// Chooses the fields that soils and rules need.
import { MAX_REACH } from "../../../core/scatter/markShares.js";
import { AXES, type PlainRule } from "../../../core/soil/rules.js";
import type { FieldWriter } from "./fieldWriter.js";

type Test = PlainRule["tests"][number];

const ROAD_AXIS = AXES.indexOf("roadDistance");
const WATER_AXIS = AXES.indexOf("waterDistance");
/** A band must be this many texels from its middle to its edge for the texels to hold both of its edges. */
const LEAST_CRISP_HALF_WIDTH = 0.7;
/** A band that starts within a road is taken to start this many metres from the edge. */
const USUAL_HALF_WIDTH = 3;

const isDistance = ({ axis }: Test): boolean => axis === ROAD_AXIS || axis === WATER_AXIS;

/** Adds a field for each run of outlines that lay the same soil, the topmost first. */
export function addSoils(writer: FieldWriter, soilNames: readonly string[], widestEdge: number): void {
    const { texel } = writer;
    const outlines = writer.outlinesWithin(widestEdge + texel).filter(({ mark }) => mark.soil !== undefined);
    outlines.sort((a, b) => b.feature.place - a.feature.place || a.box.minX - b.box.minX || a.box.minZ - b.box.minZ);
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

/** Makes borders of distance no sharper than a texel, and weakens a band that is narrower, so that a verge never breaks into dots. */
export function suitRuleTo(texel: number, rule: PlainRule): PlainRule {
    let { strength, ragged } = rule;
    const tests = rule.tests.map((test) => {
        const { axis, from, to, blend } = test;
        if (!isDistance(test) || blend >= texel) return test;
        const width = (from > -Infinity ? to - from : 2 * (Math.max(to, 0) + USUAL_HALF_WIDTH)) + blend;
        // Weights are squared when they are seen.
        const weight = Math.sqrt(Math.min(width / texel, 1));
        strength *= weight / (weight + Math.sqrt(1 - weight * weight));
        ragged = Math.min(ragged, (rule.ragged * blend) / texel);
        const inset = (texel - blend) / 2;
        return { axis, from: from + inset, to: to - inset, blend: texel };
    });
    return { ...rule, tests, strength, ragged };
}

function reachOnAxis(rules: readonly PlainRule[], axis: number): number {
    let reach = 0;
    for (const { tests, ragged } of rules) {
        const test = tests.find((each) => each.axis === axis);
        const ends = test ? [test.from, test.to].filter(Number.isFinite) : [];
        for (const end of ends) reach = Math.max(reach, Math.abs(end) + test!.blend * (1 + ragged) + 1);
    }
    return Math.min(reach, MAX_REACH);
}
