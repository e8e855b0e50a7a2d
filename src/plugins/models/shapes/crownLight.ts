// How much of the sky each place in a crown sees, and from which side. Both levels of a tree read the same field, so they are
// equally bright.
import { cornersOf, centerOf, type Card } from "./skeleton.js";
import { add, mix, scale, spreadDirections, ZERO, type Vector } from "./vector.js";

/** The grid has this many cells a side. */
const CELLS = 32;
/** The share of a card's length times its width that stops a ray, on average over all directions. */
const OPACITY = 0.085;
const RAYS = spreadDirections(24);

export interface Exposure {
    /** From 0, deep in the crown, to 1 in the open. */
    openness: number;
    /** The mean of the open directions. It is about 0.25 long at the crown's edge, and points outwards. */
    outwards: Vector;
}

export class CrownLight {
    private readonly _cellSize: number;
    private readonly _corner: Vector;
    /** For each cell, the optical depth of one step through it. */
    private readonly _density = new Float32Array(CELLS ** 3);
    private readonly _exposures = new Map<number, Exposure>();

    public constructor(cards: readonly Card[]) {
        const corners = cards.flatMap(cornersOf);
        const extent = corners.reduce((most, [x, y, z]) => Math.max(most, 2 * Math.abs(x), y, 2 * Math.abs(z)), 0);
        this._cellSize = extent / (CELLS - 6);
        this._corner = scale([-CELLS / 2, -3, -CELLS / 2], this._cellSize);
        for (const card of cards) {
            const depth = (OPACITY * card.length * card.width) / (this._cellSize * this._cellSize);
            for (const corner of cornersOf(card)) {
                const [x, y, z] = this._toGrid(mix(centerOf(card), corner, 0.5));
                this._density[indexOf(Math.round(x), Math.round(y), Math.round(z))] += depth / 4;
            }
        }
    }

    /** Interpolates between the eight cells round a point. */
    public at(point: Vector): Exposure {
        const [x, y, z] = this._toGrid(point);
        let openness = 0;
        let outwards = ZERO;
        for (let corner = 0; corner < 8; corner++) {
            const column = Math.floor(x) + (corner & 1);
            const layer = Math.floor(y) + ((corner >> 1) & 1);
            const row = Math.floor(z) + (corner >> 2);
            const weight = (1 - Math.abs(x - column)) * (1 - Math.abs(y - layer)) * (1 - Math.abs(z - row));
            const exposure = this._exposures.get(indexOf(column, layer, row)) ?? this._trace(column, layer, row);
            openness += weight * exposure.openness;
            outwards = add(outwards, exposure.outwards, weight);
        }
        return { openness, outwards };
    }

    private _toGrid(point: Vector): Vector {
        const along = (axis: number): number => (point[axis] - this._corner[axis]) / this._cellSize;
        const inside = (place: number): number => Math.min(Math.max(place, 0), CELLS - 1.001);
        return [inside(along(0)), inside(along(1)), inside(along(2))];
    }

    private _trace(x: number, y: number, z: number): Exposure {
        let openness = 0;
        let outwards = ZERO;
        for (const ray of RAYS) {
            const depth = this._depthAlong(x + 0.5, y + 0.5, z + 0.5, ray);
            // This is near to exp(-depth).
            const light = 1 / (1 + depth + 0.6 * depth * depth);
            // More light comes from the sky than from the ground.
            openness += (light * (1 + 0.7 * ray[1])) / RAYS.length;
            outwards = add(outwards, ray, light / RAYS.length);
        }
        const exposure = { openness, outwards };
        this._exposures.set(indexOf(x, y, z), exposure);
        return exposure;
    }

    private _depthAlong(x: number, y: number, z: number, ray: Vector): number {
        let depth = 0;
        for (;;) {
            x += ray[0];
            y += ray[1];
            z += ray[2];
            if (Math.min(x, y, z) < 0 || Math.max(x, y, z) >= CELLS) return depth;
            depth += this._density[indexOf(x | 0, y | 0, z | 0)];
        }
    }
}

function indexOf(x: number, y: number, z: number): number {
    return x + CELLS * (y + CELLS * z);
}
