// Where water goes. A flood rising from the edges orders the samples and finds the lakes (Barnes, Lehman and Mulla,
// "Priority-Flood", 2014), with a bucket queue for linear time. Each sample then drains down its steepest triangular facet,
// shared between two neighbours (after Tarboton's D-infinity, 1997), so that streams are not tied to eight directions.
import { hash } from "./arithmetic.js";
import type { ErosionLayer } from "./erosionLayer.js";

const UNSEEN = 0;
const QUEUED = 1;
const DRAINED = 2;
const HOLE = 3;

/** The drainage of a layer, as of the last call to `route`. Water leaves at the border and through holes. */
export class Drainage {
    /** Every sample that is not a hole, each after those it drains to. */
    public readonly order: Int32Array;
    /** Height of the ground, or of the lake over it. */
    public readonly waterLevel: Float32Array;
    /** How many samples' rain passes through each. */
    public readonly catchment: Float32Array;
    /**
     * Where each sample drains to: two indices into `offsets`, in the low and the high four bits. At an outlet both are 8, the
     * sample itself.
     */
    public readonly receivers: Uint8Array;
    /** The share of the water that goes to the second receiver. */
    public readonly share: Float32Array;
    /** Steps in index to the eight neighbours, going round from +X, so that even ones are along the axes. */
    public readonly offsets: Int32Array;

    private readonly state: Uint8Array;
    private readonly buckets: Int32Array;
    private readonly next: Int32Array;
    /** Samples beside the border or a hole. */
    private readonly edge: number[] = [];

    public constructor(private readonly layer: ErosionLayer) {
        const { heights, stride } = layer;
        const size = heights.length;
        this.offsets = Int32Array.of(1, stride + 1, stride, stride - 1, -1, -stride - 1, -stride, 1 - stride, 0);
        let count = 0;
        for (let at = 0; at < size; at++) {
            if (Number.isNaN(heights[at])) continue;
            count++;
            let around = 0;
            for (let k = 0; k < 8; k++) around += heights[at + this.offsets[k]];
            if (Number.isNaN(around)) this.edge.push(at);
        }
        this.order = new Int32Array(count);
        this.waterLevel = new Float32Array(size);
        this.catchment = new Float32Array(size);
        this.receivers = new Uint8Array(size);
        this.share = new Float32Array(size);
        this.state = new Uint8Array(size);
        this.buckets = new Int32Array(Math.max(4096, size >> 2));
        this.next = new Int32Array(size);
    }

    /** `seed` picks the way across level ground. */
    public route(seed: number): void {
        this.flood(seed);
        const { order, catchment, receivers, share, offsets } = this;
        catchment.fill(1);
        for (let k = order.length - 1; k >= 0; k--) {
            const at = order[k];
            const first = offsets[receivers[at] & 15];
            if (first === 0) continue;
            catchment[at + first] += catchment[at] * (1 - share[at]);
            catchment[at + offsets[receivers[at] >> 4]] += catchment[at] * share[at];
        }
    }

    private flood(seed: number): void {
        const { order, waterLevel, receivers, offsets, state, buckets, next } = this;
        const { heights } = this.layer;
        let lowest = Infinity;
        let highest = -Infinity;
        for (let at = 0; at < heights.length; at++) {
            const height = heights[at];
            state[at] = Number.isNaN(height) ? HOLE : UNSEEN;
            if (height < lowest) lowest = height;
            if (height > highest) highest = height;
        }
        const toBucket = highest > lowest ? (buckets.length - 1) / (highest - lowest) : 0;

        // Index 0 is in the layer's border of holes, so it can mark the end of a list.
        buckets.fill(0);
        for (const at of this.edge) {
            const bucket = Math.floor((heights[at] - lowest) * toBucket);
            next[at] = buckets[bucket];
            buckets[bucket] = at;
            state[at] = QUEUED;
            waterLevel[at] = heights[at];
            receivers[at] = 0x88;
        }

        let done = 0;
        let reached = 0;
        for (let level = 0; level < buckets.length; level++) {
            for (let at = buckets[level]; at !== 0; at = next[at]) order[reached++] = at;
            while (done < reached) {
                // Taking the samples of one level in random order makes streams wander over flats. A queue would make straight
                // lines.
                const pick = done + ((hash(done, level, seed) >>> 2) % (reached - done));
                const at = order[pick];
                order[pick] = order[done];
                order[done++] = at;
                this.drain(at);
                state[at] = DRAINED;
                for (let k = 0; k < 8; k++) {
                    const neighbour = at + offsets[k];
                    if (state[neighbour] !== UNSEEN) continue;
                    state[neighbour] = QUEUED;
                    waterLevel[neighbour] = Math.max(heights[neighbour], waterLevel[at]);
                    receivers[neighbour] = (k ^ 4) * 0x11;
                    const bucket = Math.floor((heights[neighbour] - lowest) * toBucket);
                    if (bucket <= level) {
                        order[reached++] = neighbour;
                    } else {
                        next[neighbour] = buckets[bucket];
                        buckets[bucket] = neighbour;
                    }
                }
            }
        }
    }

    /** Drains a sample down its steepest facet. With no lower neighbour, it drains to the sample that the flood came from. */
    private drain(at: number): void {
        const { waterLevel, offsets, state } = this;
        const { cellX, cellZ } = this.layer;
        const level = waterLevel[at];
        const perX = 1 / (cellX * cellX);
        const perZ = 1 / (cellZ * cellZ);
        const perDiagonal = 1 / (cellX * cellX + cellZ * cellZ);
        let steepest = 0;
        let best = -1;
        for (let k = 0; k < 8; k++) {
            const neighbour = at + offsets[k];
            if (state[neighbour] !== DRAINED) continue;
            const drop = level - waterLevel[neighbour];
            const steepness = drop * Math.abs(drop) * (k & 1 ? perDiagonal : k & 2 ? perZ : perX);
            if (steepness > steepest) {
                steepest = steepness;
                best = k;
            }
        }
        this.share[at] = 0;
        if (best < 0) return;
        this.receivers[at] = best * 0x11;

        // Only the two facets beside the steepest neighbour are tried.
        for (let side = 1; side < 8; side += 6) {
            const other = (best + side) & 7;
            if (state[at + offsets[other]] !== DRAINED) continue;
            const axial = best & 1 ? other : best;
            const diagonal = best & 1 ? best : other;
            const forward = level - waterLevel[at + offsets[axial]];
            const sideways = waterLevel[at + offsets[axial]] - waterLevel[at + offsets[diagonal]];
            const perForward = axial & 2 ? perZ : perX;
            const perSideways = axial & 2 ? perX : perZ;
            const steepness = forward * forward * perForward + sideways * sideways * perSideways;
            if (sideways > 0 && sideways * perSideways < forward * perForward && steepness > steepest) {
                steepest = steepness;
                this.receivers[at] = axial | (diagonal << 4);
                this.share[at] = (sideways * perSideways) / (forward * perForward);
            }
        }
    }
}
