import type { ExactSurface } from "../exactSurface.js";
import { ease } from "../generation/arithmetic.js";
import type { Range } from "../soil/rules.js";
import { PatchNoise } from "../soil/patchNoise.js";
import type { Area } from "../soil/soilPlan.js";
import type { Point } from "../point.js";
import { DRAW, forEachCandidate, type Candidate } from "./candidates.js";
import { MarkShares } from "./markShares.js";
import type { Band, PlacementRequest, PlacementRule } from "./placement.js";

const DEGREES = 180 / Math.PI;
const normal = { x: 0.5, y: 0.5, z: 0.5 };

export interface Surface extends Pick<ExactSurface, "heightAt" | "soilAt"> {
    /** Writes the upward normal, of any length. Returns false where there is no height. */
    normalAt(x: number, z: number, result: Point): boolean;
}

/** Stands a request's objects on a surface. Only those in `part` of its area, if that is given. */
export function placeObjects(request: PlacementRequest, surface: Surface, part: Area = request.area): Float32Array {
    const values: number[] = [];
    forEachInClumps({ ...request, area: part }, (candidate, chance) => standOn(surface, candidate, chance, request, values));
    return Float32Array.from(values);
}

/** Visits the candidates that clumps and features do not rule out, each with its chance before the ground is asked. */
export function forEachInClumps(request: PlacementRequest, visit: (candidate: Candidate, chance: number) => void): void {
    const { clumps, marks } = request.rule;
    const markShares = marks && new MarkShares(marks, request.marks);
    const noise = clumps && new PatchNoise(clumps.size, clumps.key);
    forEachCandidate(request, (candidate) => {
        const luck = candidate.random(DRAW.keep);
        let chance = noise ? shareIn(clumps, 0.5 + 0.5 * noise.at(candidate.x, candidate.z)) : 1;
        if (markShares && luck < chance) chance *= markShares.at(candidate.x, candidate.z);
        if (luck < chance) visit(candidate, chance);
    });
}

/** Adds a candidate's record to `values`, if the rule lets it stand on the surface. */
export function standOn(
    surface: Surface,
    candidate: Candidate,
    chance: number,
    { rule, area }: PlacementRequest,
    values: number[],
): void {
    const { x, z } = candidate;
    const luck = candidate.random(DRAW.keep);
    // The tests run from cheap to costly, and each can only lower the chance.
    const y = surface.heightAt(x, z);
    if (Number.isNaN(y)) return;
    chance *= shareIn(rule.height, y);
    if (luck >= chance) return;
    surface.normalAt(x, z, normal);
    chance *= shareIn(rule.slope, slopeOf(normal) * DEGREES);
    if (luck >= chance || (rule.soilShares && luck >= chance * rule.soilShares[surface.soilAt(x, z, y)])) return;
    values.push(...axesOf(candidate, rule, normal), x - area.x, y, z - area.z, candidate.rank, candidate.random(DRAW.shade));
}

/** The share of objects that a band keeps at a value. */
export function shareIn({ range: [from, to], blend }: Band, value: number): number {
    const beyond = Math.max(from - value, value - to);
    return beyond <= 0 ? 1 : ease(1 - beyond / blend);
}

/** Radians from level. */
function slopeOf(normal: Point): number {
    return Math.atan2(Math.hypot(normal.x, normal.z), normal.y);
}

function pick([from, to]: Range, share: number): number {
    return from + share * (to - from);
}

/** Turns the object about its own up, then leans it by the shortest way towards the normal. */
function axesOf(candidate: Candidate, rule: PlacementRule, normal: Point): number[] {
    const scale = pick(rule.scale, candidate.random(DRAW.scale));
    const yaw = pick(rule.yaw, candidate.random(DRAW.yaw));
    const level = Math.hypot(normal.x, normal.z);
    const lean = rule.tilt * slopeOf(normal);
    const sideways = level > 0 ? Math.sin(lean) / level : 0;
    const upX = normal.x * sideways;
    const upY = Math.cos(lean);
    const upZ = normal.z * sideways;
    const leaned = (x: number, z: number): number[] => {
        const along = x * upX + z * upZ;
        return [x - (along * upX) / (1 + upY), -along, z - (along * upZ) / (1 + upY)];
    };
    const cos = scale * Math.cos(yaw);
    const sin = scale * Math.sin(yaw);
    return [...leaned(cos, -sin), scale * upX, scale * upY, scale * upZ, ...leaned(sin, cos)];
}
