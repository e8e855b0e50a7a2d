// Presses a heightmap into the ground. The stamp brush and the movable stamp share this.
import { falloff } from "../../edit/falloff.js";
import { heightInCell } from "../cell.js";
import type { StampLayer } from "./heightLayer.js";

/** A stamp's layer without its box. */
export type Stamp = Omit<StampLayer, "kind" | "box">;

/** What a stamp does at one place: it adds `weight * height`, or moves the ground the share `weight` of the way to `height`. */
export interface Press {
    weight: number;
    height: number;
}

/** Fills in `press` for a place in the terrain's space, where the ground is at `below`. Returns false if the ground stays. */
export function pressAt(stamp: Stamp, x: number, z: number, below: number, press: Press): boolean {
    const { center, toImage, lattice, range, heights, mode } = stamp;
    const imageX = (x - center.x) * toImage[0] + (z - center.z) * toImage[1];
    const imageZ = (x - center.x) * toImage[2] + (z - center.z) * toImage[3];
    const u = (imageX - lattice.originX) / lattice.cellX;
    const v = (imageZ - lattice.originZ) / lattice.cellZ;
    const column = Math.min(Math.floor(u), lattice.lastColumn - 1);
    const row = Math.min(Math.floor(v), lattice.lastRow - 1);
    if (!(column >= range.left && column < range.right && row >= range.near && row < range.far)) return false;
    const weightX = falloff(Math.abs(imageX / lattice.originX), stamp.hardness);
    press.weight = weightX * falloff(Math.abs(imageZ / lattice.originZ), stamp.hardness);
    const columns = range.right - range.left + 1;
    const near = (row - range.near) * columns + column - range.left;
    const far = near + columns;
    const rise = heightInCell(heights[near], heights[near + 1], heights[far], heights[far + 1], u - column, v - row);
    press.height = rise / stamp.heightScale + (mode === "add" ? 0 : center.y);
    if (!(press.weight > 0) || Number.isNaN(rise)) return false;
    return mode === "max" ? press.height >= below : mode !== "min" || press.height <= below;
}

/**
 * The `toImage` of a stamp that is turned by `rotation` radians in the world. `axes` are the world's x and z of the terrain's own
 * x axis, and then of its z axis.
 */
export function turnedAxes(axes: readonly number[], rotation: number): number[] {
    const sin = sine(rotation);
    const cos = sine(rotation + Math.PI / 2);
    return [
        axes[0] * cos - axes[1] * sin,
        axes[2] * cos - axes[3] * sin,
        axes[0] * sin + axes[1] * cos,
        axes[2] * sin + axes[3] * cos,
    ];
}

/** Engines round `Math.sin` differently, so this sums its series. It is exact at the quarter turns. */
export function sine(angle: number): number {
    const halfTurns = Math.round(angle / Math.PI);
    const rest = angle - halfTurns * Math.PI;
    let sum = 1;
    for (let power = 23; power > 1; power -= 2) sum = 1 - (sum * rest * rest) / (power * (power - 1));
    const value = Math.round(rest * sum * 1e14) / 1e14;
    return halfTurns % 2 === 0 ? value : -value;
}
