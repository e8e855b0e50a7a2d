// Rivers cut by the stream power law, solved implicitly from the outlets upwards (Braun and Willett, 2013), which is stable
// at any rate and never digs a pit. What they cut is carried downstream and dropped where the slope no longer bears it.
import { hash, HASH_TO_UNIT } from "./arithmetic.js";
import type { Drainage } from "./drainage.js";
import type { ErosionLayer } from "./erosionLayer.js";

/** Catchment, in samples, past which a stream cuts little faster. Larger rivers are the work of a coarser layer. */
const FULL_CATCHMENT = 500;
/** The fraction of the drop to its receiver that a sample with no upstream catchment loses in one step, at a strength of 1. */
const INCISION = 0.055;
/** Load that a stream can bear, for each sample of catchment and metre of drop. */
const CAPACITY = 0.12;
/** Share of its excess load that a stream drops on each sample. */
const SETTLING = 0.2;
/** Rise of a lake bed in a step, at a strength of 1, as a share of a cell's width plus three times the depth. */
const SILTING = 0.06;

/** Extra creep of fresh sediment. Together with the creep of soil it must stay under 0.25, or the smoothing oscillates. */
const LOOSE_CREEP = 0.16;

/** Running water on one layer. */
export class HydraulicErosion {
    /** Sediment passing each sample, in metres of depth over one sample. */
    private readonly load: Float32Array;
    private readonly settled: Float32Array;

    public constructor(
        private readonly layer: ErosionLayer,
        private readonly drainage: Drainage,
        private readonly seed: number,
    ) {
        this.load = new Float32Array(layer.heights.length);
        this.settled = new Float32Array(layer.heights.length);
    }

    /** One step in time. `index` counts the steps, so that streams shift their course over fans and flats. */
    public step(index: number, strength: number, deposition: number): void {
        this.drainage.route(hash(index, 0, this.seed));
        this.incise(strength, deposition);
        this.carry(strength, deposition);
        this.spread(strength);
    }

    /** Fills the shallow hollows that the last step left. The drainage must have been routed since. */
    public fillHollows(strength: number): void {
        const { order, waterLevel } = this.drainage;
        const { heights, cellX, cellZ } = this.layer;
        const deepest = strength * Math.sqrt(cellX * cellZ);
        for (let k = 0; k < order.length; k++) heights[order[k]] = Math.min(waterLevel[order[k]], heights[order[k]] + deepest);
    }

    private incise(strength: number, deposition: number): void {
        const { order, waterLevel, catchment, receivers, share, offsets } = this.drainage;
        const { load, seed } = this;
        const { heights, cellX, cellZ } = this.layer;
        const aspect = cellX / cellZ;
        // A gentle stream runs on its own gravel and hardly cuts, so fans survive.
        const armour = 0.3 * deposition * Math.sqrt(cellX * cellZ);
        for (let k = 0; k < order.length; k++) {
            const at = order[k];
            const first = receivers[at] & 15;
            const second = share[at];
            const floor = waterLevel[at + offsets[first]] * (1 - second) + waterLevel[at + offsets[receivers[at] >> 4]] * second;
            const height = heights[at];
            load[at] = 0;
            if (height > floor) {
                const alongX = first & 1 || !(first & 2) ? 1 : second;
                const alongZ = first & 3 ? 1 : second;
                const runSquared = alongX * alongX * aspect + (alongZ * alongZ) / aspect;
                const discharge = (catchment[at] * FULL_CATCHMENT) / (catchment[at] + FULL_CATCHMENT);
                // Uneven rock bends young streams off the lines of the grid.
                const softness = 1 + 1.4 * hash(at, 1, seed) * HASH_TO_UNIT;
                const bare = (height - floor) / (height - floor + armour);
                const rate = INCISION * strength * softness * bare * Math.sqrt(discharge / runSquared);
                heights[at] = (height + rate * floor) / (1 + rate);
                load[at] = height - heights[at];
            }
            // A lake's level falls with its outlet.
            waterLevel[at] = Math.max(heights[at], floor);
        }
    }

    private carry(strength: number, deposition: number): void {
        const { order, waterLevel, catchment, receivers, share, offsets } = this.drainage;
        const { load, settled } = this;
        const { heights, cellX, cellZ } = this.layer;
        const cell = Math.sqrt(cellX * cellZ);
        for (let k = order.length - 1; k >= 0; k--) {
            const at = order[k];
            const first = at + offsets[receivers[at] & 15];
            const second = at + offsets[receivers[at] >> 4];
            const drop = waterLevel[at] - waterLevel[first] * (1 - share[at]) - waterLevel[second] * share[at];
            const capacity = (CAPACITY * strength * catchment[at] * Math.max(0, drop)) / (0.1 + deposition);
            const dropped =
                Math.min(Math.max(0, load[at] - capacity) * SETTLING, 0.16 * Math.min(1, strength) * cell) *
                Math.min(1, 4 * deposition);
            settled[at] = dropped;
            heights[at] = Math.min(
                waterLevel[at],
                heights[at] + SILTING * strength * (cell + 3 * (waterLevel[at] - heights[at])),
            );
            if (first === at) continue;
            load[first] += (load[at] - dropped) * (1 - share[at]);
            load[second] += (load[at] - dropped) * share[at];
        }
    }

    /** Lays the dropped sediment down wider than the stream, and lets soil creep, which rounds off steps one sample wide. */
    private spread(strength: number): void {
        const { settled, load: before } = this;
        const { heights, stride, cellX, cellZ } = this.layer;
        const creep = Math.min(0.06, 0.025 * strength);
        const thin = 0.01 * Math.sqrt(cellX * cellZ);
        before.set(heights);
        for (let at = stride; at < heights.length - stride; at++) {
            // Beside a hole the curvature is NaN, which is replaced by 0.
            const curvature =
                (before[at - 1] + before[at + 1] - 2 * before[at] || 0) +
                (before[at - stride] + before[at + stride] - 2 * before[at] || 0);
            const beside = settled[at - 1] + settled[at + 1] + settled[at - stride] + settled[at + stride];
            const loose = (LOOSE_CREEP * beside) / (beside + thin);
            heights[at] += (creep + loose) * curvature + 0.2 * (settled[at] + beside);
        }
    }
}
