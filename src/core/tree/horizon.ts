// Horizon culling. Chunks are visited outwards from the eye. For each azimuth, the horizon is the steepest line of sight that is
// known to hit ground already visited. A chunk that stays under it everywhere is hidden.
import { SKYLINE_BLOCKS } from "./chunkData.js";
import type { ChunkNode } from "./chunkNode.js";
import type { Point } from "../point.js";

const AZIMUTHS = 1024;
const CORNERS = SKYLINE_BLOCKS + 1;

export class Horizon {
    /** The horizon: rise over run, for each azimuth. */
    private readonly _slopes = new Float32Array(AZIMUTHS);
    /** The azimuth of each corner of a chunk's skyline blocks, as an index into `_slopes`. */
    private readonly _azimuths = new Float64Array(CORNERS * CORNERS);
    /** For each block: least and greatest azimuth, and the steepest line of sight that must hit it. */
    private readonly _blocks = new Float64Array(3 * SKYLINE_BLOCKS * SKYLINE_BLOCKS);
    private _eye: Point | undefined;

    /** Starts a pass. The eye must be above the ground, and the ground opaque. */
    public reset(eye: Point): void {
        this._eye = eye;
        this._slopes.fill(-Infinity);
    }

    /** Ranks a node by its Manhattan distance from the eye. In that order, each cell of a grid comes after all that can hide it. */
    public rank(node: ChunkNode): void {
        const { bounds } = node;
        const eye = this._eye;
        node.rank = eye
            ? Math.max(bounds.minX - eye.x, 0, eye.x - bounds.maxX) + Math.max(bounds.minZ - eye.z, 0, eye.z - bounds.maxZ)
            : 0;
    }

    /** Returns whether the chunk is hidden. If it is not, it raises the horizon. */
    public hides(node: ChunkNode): boolean {
        const { skyline } = node.chunk!.data;
        // A line of sight that passes through a hole goes on under the ground, and may come out anywhere.
        if (!skyline) this._eye = undefined;
        const eye = this._eye;
        if (!eye || !skyline) return false;

        const { bounds } = node;
        const left = bounds.minX - eye.x;
        const near = bounds.minZ - eye.z;
        const width = (bounds.maxX - bounds.minX) / SKYLINE_BLOCKS;
        const depth = (bounds.maxZ - bounds.minZ) / SKYLINE_BLOCKS;
        const azimuths = this._azimuths;
        for (let index = 0; index < CORNERS * CORNERS; index++) {
            const x = left + (index % CORNERS) * width;
            const z = near + Math.floor(index / CORNERS) * depth;
            // A pseudo-angle from 0 to 4. It orders directions as the arc tangent does, and is cheaper.
            const ratio = x / (Math.abs(x) + Math.abs(z) + Number.MIN_VALUE);
            azimuths[index] = ((z >= 0 ? 1 - ratio : 3 + ratio) * AZIMUTHS) / 4;
        }

        const slopes = this._slopes;
        const blocks = this._blocks;
        let isHidden = true;
        for (let row = 0, block = 0; row < SKYLINE_BLOCKS; row++) {
            for (let column = 0; column < SKYLINE_BLOCKS; column++, block++) {
                const x = left + column * width;
                const z = near + row * depth;
                const gapX = Math.max(x, 0, -x - width);
                const gapZ = Math.max(z, 0, -z - depth);
                const reachX = Math.max(x + width, -x);
                const reachZ = Math.max(z + depth, -z);
                const nearest = Math.sqrt(gapX * gapX + gapZ * gapZ);
                const farthest = Math.sqrt(reachX * reachX + reachZ * reachZ);
                let from = Infinity;
                let to = -Infinity;
                for (let corner = 0; corner < 4; corner++) {
                    let azimuth = azimuths[(row + (corner >> 1)) * CORNERS + column + (corner & 1)];
                    // A block that lies across azimuth 0 goes on past the last one.
                    if (x > 0 && z < 0 && azimuth < AZIMUTHS / 2) azimuth += AZIMUTHS;
                    from = Math.min(from, azimuth);
                    to = Math.max(to, azimuth);
                }
                const floor = skyline[2 * block] - eye.y;
                const ceiling = skyline[2 * block + 1] - eye.y;
                blocks[3 * block] = from;
                blocks[3 * block + 1] = nearest > 0 ? to : from;
                blocks[3 * block + 2] = floor / (floor > 0 ? farthest : nearest);
                if (nearest === 0) isHidden = false;
                const top = ceiling / (ceiling > 0 ? nearest : farthest);
                for (let at = Math.floor(from); isHidden && at <= to; at++) isHidden = slopes[at % AZIMUTHS] > top;
            }
        }
        for (let at = 0; at < blocks.length && !isHidden; at += 3) {
            for (let azimuth = Math.ceil(blocks[at]); azimuth + 1 <= blocks[at + 1]; azimuth++) {
                if (blocks[at + 2] > slopes[azimuth % AZIMUTHS]) slopes[azimuth % AZIMUTHS] = blocks[at + 2];
            }
        }
        return isHidden;
    }
}
