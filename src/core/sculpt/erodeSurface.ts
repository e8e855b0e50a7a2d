// Erosion of a surface of any shape. Water runs down the edges between vertices and cuts by the stream power law (Braun and
// Willett, 2013). Rock that is steeper than the angle of repose slides down them (Musgrave, Kolb and Mace, 1989).
import { hash, HASH_TO_UNIT } from "../generation/arithmetic.js";
import type { ErosionOptions } from "../generation/erosion.js";
import { tangent } from "../generation/thermalErosion.js";
import { distanceBetween, type SurfaceGraph } from "./surfaceGraph.js";
import { untangle } from "./untangle.js";

const STEPS = 12;
/** The depth cut in one step at a strength of 1, divided by the slope and by the square root of the catchment's area. */
const INCISION = 0.05;
/** The volume that a stream can carry, divided by its slope and by the catchment's area to the power of 1.5. */
const CAPACITY = 0.02;
/** The share of its excess load that a stream drops on each vertex. */
const SETTLING = 0.3;
/** Passes of sliding after each step, at a thermal strength of 1. */
const MOST_SWEEPS = 12;
/** The share of a vertex's change that is spread to its neighbours, which rounds the banks of streams. */
const SPREAD = 0.35;
/** The farthest that a wall moves in one step, as a fraction of an edge. More would tangle its triangles. */
const WALL_STEP = 0.12;
/** The same for gentle ground, as a fraction of the brush's radius. */
const GENTLE_STEP = 0.02;
/** The y of the normal of ground that is still gentle, at 40°, and of a wall, at 70°. */
const GENTLE = 0.77;
const STEEP = 0.34;
/** The share of the way to its neighbours' middle that a wall's vertex creeps, for each edge's length that it wears; and the most. */
const CREEP = 5;
const MOST_CREEP = 0.6;

const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);

/** Returns how far erosion moves each vertex. y is up. The rim stays where it is, and so does a ceiling away from its edge. */
export function erosionMoves(
    graph: SurfaceGraph,
    positions: Float64Array,
    radius: number,
    options: ErosionOptions,
): Float64Array {
    const { hydraulic = 1, deposition = 0.5, thermal = 0.3, talusAngle = 35, seed = 1 } = options;
    const { valleyWidth = Math.min(500, radius / 4) } = options;
    const surface = new ErodingSurface(graph, positions.slice());
    // Cubed, because the first sweeps do the most.
    const sliding = MOST_SWEEPS * thermal ** 3;
    const sweeps = Math.ceil(sliding);
    for (let step = 0; step < STEPS; step++) {
        surface.beginStep();
        if (hydraulic > 0) surface.rain(hydraulic, deposition, valleyWidth, seed);
        for (let sweep = 0; sweep < sweeps; sweep++) surface.slide(tangent(talusAngle), sliding / sweeps, sweep % 2 === 1);
        surface.endStep(GENTLE_STEP * radius);
    }
    const moves = surface.positions.map((value, at) => value - positions[at]);
    untangle(graph, positions, moves, radius);
    return moves;
}

/** Within a step only heights change. At its end, a wall's change of height becomes a movement in or out. */
class ErodingSurface {
    private readonly _heights: Float64Array;
    /** The length of each edge, and its length seen from above. */
    private readonly _lengths: Float64Array;
    private readonly _runs: Float64Array;
    private _normals: Float64Array = new Float64Array();
    private _areas: Float64Array = new Float64Array();

    public constructor(
        private readonly _graph: SurfaceGraph,
        public readonly positions: Float64Array,
    ) {
        this._heights = new Float64Array(_graph.count);
        this._lengths = new Float64Array(_graph.neighbours.length);
        this._runs = new Float64Array(_graph.neighbours.length);
    }

    public beginStep(): void {
        const { positions } = this;
        const { count, starts, neighbours } = this._graph;
        const { normals, areas } = this._graph.measure(positions);
        this._normals = normals;
        this._areas = areas;
        for (let vertex = 0; vertex < count; vertex++) {
            this._heights[vertex] = positions[3 * vertex + 1];
            for (let at = starts[vertex]; at < starts[vertex + 1]; at++) {
                const drop = positions[3 * vertex + 1] - positions[3 * neighbours[at] + 1];
                this._lengths[at] = distanceBetween(positions, vertex, neighbours[at]);
                this._runs[at] = Math.sqrt(Math.max(this._lengths[at] ** 2 - drop ** 2, 0));
            }
        }
    }

    public rain(strength: number, deposition: number, valleyWidth: number, seed: number): void {
        const { _heights: heights, _areas: areas, _lengths: lengths } = this;
        const { count, neighbours } = this._graph;
        const before = heights.slice();
        const outlets = this._findOutlets(seed);
        const upwards = Uint32Array.from(heights.keys()).sort((a, b) => heights[a] - heights[b] || a - b);
        const catchments = areas.slice();
        for (let rank = count - 1; rank >= 0; rank--) {
            const vertex = upwards[rank];
            if (outlets[vertex] >= 0) catchments[neighbours[outlets[vertex]]] += catchments[vertex];
        }
        // A stream that drains more than a valley cuts little faster.
        const full = 4 * valleyWidth ** 2;
        for (const vertex of upwards) {
            const edge = outlets[vertex];
            if (edge < 0) continue;
            const discharge = (catchments[vertex] * full) / (catchments[vertex] + full);
            const rate = (INCISION * strength * Math.sqrt(discharge)) / lengths[edge];
            heights[vertex] = (heights[vertex] + rate * heights[neighbours[edge]]) / (1 + rate);
        }
        const loads = new Float64Array(count);
        for (let rank = count - 1; rank >= 0; rank--) {
            const vertex = upwards[rank];
            if (areas[vertex] === 0) continue;
            const edge = outlets[vertex];
            const slope = edge < 0 ? 0 : (before[vertex] - before[neighbours[edge]]) / lengths[edge];
            const capacity = (CAPACITY * strength * slope * catchments[vertex] ** 1.5) / (0.1 + deposition);
            const excess = Math.max(loads[vertex] - capacity, 0) * SETTLING * Math.min(4 * deposition, 1);
            // Sediment never piles up above the ground that it came from.
            const dropped = Math.min(excess, 0.3 * areas[vertex] * this._riseAround(vertex, before));
            const cut = (before[vertex] - heights[vertex]) * areas[vertex];
            heights[vertex] += dropped / areas[vertex];
            if (edge >= 0) loads[neighbours[edge]] += loads[vertex] + cut - dropped;
        }
        this._spreadChanges(before);
    }

    /** Moves `rate` of the rock above the talus slope down each edge. Volume is conserved. */
    public slide(talusSlope: number, rate: number, isBackwards: boolean): void {
        const { _heights: heights, _areas: areas } = this;
        const { count, starts, neighbours } = this._graph;
        for (let turn = 0; turn < count; turn++) {
            const vertex = isBackwards ? count - 1 - turn : turn;
            for (let at = starts[vertex]; at < starts[vertex + 1]; at++) {
                const other = neighbours[at];
                const excess = heights[vertex] - heights[other] - talusSlope * this._runs[at];
                if (excess <= 0 || this._looseness(vertex) === 0 || this._looseness(other) === 0) continue;
                const share = areas[other] / (areas[vertex] + areas[other]);
                heights[vertex] -= 0.7 * rate * excess * share;
                heights[other] += 0.7 * rate * excess * (1 - share);
            }
        }
    }

    /** `farthest` is the most that gentle ground may move. */
    public endStep(farthest: number): void {
        const { positions } = this;
        const { count, starts, neighbours, isOnRim } = this._graph;
        const moves = this._movesOfStep(farthest);
        const before = positions.slice();
        for (let vertex = 0; vertex < count; vertex++) {
            const degree = starts[vertex + 1] - starts[vertex];
            if (isOnRim[vertex] || degree === 0) continue;
            // Ground creeps towards the middle of its neighbours as fast as it wears. That rounds the lip of a cliff, which would
            // otherwise grow sharp, and keeps the triangles even.
            let wear = 0;
            for (let edge = starts[vertex]; edge < starts[vertex + 1]; edge++) {
                const other = 3 * neighbours[edge];
                wear += Math.abs(moves[other]) + Math.abs(moves[other + 1]) + Math.abs(moves[other + 2]);
            }
            const steepness = clamp(1 - this._normals[3 * vertex + 1], 0, 1);
            const creep = Math.min((CREEP * steepness * wear) / degree / this._meanEdgeAt(vertex) || 0, MOST_CREEP);
            for (let axis = 0; axis < 3; axis++) {
                const own = 3 * vertex + axis;
                let meanMove = 0;
                let middle = 0;
                for (let edge = starts[vertex]; edge < starts[vertex + 1]; edge++) {
                    meanMove += moves[3 * neighbours[edge] + axis] / degree;
                    middle += before[3 * neighbours[edge] + axis] / degree;
                }
                positions[own] += moves[own] + 0.5 * steepness * (meanMove - moves[own]) + creep * (middle - before[own]);
            }
        }
    }

    /** Gentle ground moves straight up or down, which cannot fold it. Steep ground moves along its normal. */
    private _movesOfStep(farthest: number): Float64Array {
        const { positions, _normals: normals } = this;
        const moves = new Float64Array(positions.length);
        for (let vertex = 0; vertex < this._graph.count; vertex++) {
            const at = 3 * vertex;
            const change = (this._heights[vertex] - positions[at + 1]) * this._looseness(vertex);
            if (change === 0) continue;
            const wallness = clamp((GENTLE - normals[at + 1]) / (GENTLE - STEEP), 0, 1);
            const most = WALL_STEP * this._meanEdgeAt(vertex);
            moves[at + 1] = clamp(change, -farthest, farthest) * (1 - wallness);
            for (let axis = 0; axis < 3; axis++)
                moves[at + axis] += wallness * clamp(change / 2, -most, most) * normals[at + axis];
        }
        return moves;
    }

    private _meanEdgeAt(vertex: number): number {
        const { starts } = this._graph;
        let sum = 0;
        for (let edge = starts[vertex]; edge < starts[vertex + 1]; edge++) sum += this._lengths[edge];
        return sum / (starts[vertex + 1] - starts[vertex]);
    }

    /** 1 on floors and walls, falling to 0 under an overhang. */
    private _looseness(vertex: number): number {
        return this._areas[vertex] > 0 ? clamp(1 + 3 * this._normals[3 * vertex + 1], 0, 1) : 0;
    }

    /** For each vertex, the edge that its water leaves by, or -1. Uneven rock bends streams off the steepest way down. */
    private _findOutlets(seed: number): Int32Array {
        const { count, starts, neighbours } = this._graph;
        const outlets = new Int32Array(count).fill(-1);
        for (let vertex = 0; vertex < count; vertex++) {
            if (this._looseness(vertex) === 0) continue;
            let steepest = 0;
            for (let at = starts[vertex]; at < starts[vertex + 1]; at++) {
                const slope = (this._heights[vertex] - this._heights[neighbours[at]]) / this._lengths[at];
                const softness = 1 + 0.8 * hash(vertex, neighbours[at], seed) * HASH_TO_UNIT;
                if (!(slope * softness > steepest) || this._lengths[at] === 0) continue;
                steepest = slope * softness;
                outlets[vertex] = at;
            }
        }
        return outlets;
    }

    /** How far the highest neighbour is above a vertex. */
    private _riseAround(vertex: number, heights: Float64Array): number {
        const { starts, neighbours } = this._graph;
        let rise = 0;
        for (let at = starts[vertex]; at < starts[vertex + 1]; at++)
            rise = Math.max(rise, heights[neighbours[at]] - heights[vertex]);
        return rise;
    }

    private _spreadChanges(before: Float64Array): void {
        const { count, starts, neighbours } = this._graph;
        const changes = this._heights.map((height, vertex) => height - before[vertex]);
        for (let vertex = 0; vertex < count; vertex++) {
            const share = SPREAD / (starts[vertex + 1] - starts[vertex]);
            for (let at = starts[vertex]; at < starts[vertex + 1]; at++)
                this._heights[vertex] += share * (changes[neighbours[at]] - changes[vertex]);
        }
    }
}
