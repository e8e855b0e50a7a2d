import type { Extent } from "../box.js";
import type { Point } from "../point.js";
import { AIR, type Volume } from "./volume.js";

export const BRICK = 16;
/** In a brick, a block that is as the generator made it. So 254 is the greatest id. */
export const UNEDITED = 255;

/** The edits in a cube of blocks, from its least corner: y runs fastest, then x. */
export interface Brick extends Point {
    ids: Uint8Array;
}

/** Blocks that were placed or dug, as a sparse layer over the generator. */
export class BlockEdits {
    public readonly bricks = new Map<string, Brick>();

    public static KeyOf({ x, y, z }: Point): string {
        return `${x} ${y} ${z}`;
    }

    /** The brick that holds a block, which is made if need be. */
    public brickAt(x: number, y: number, z: number): Brick {
        const corner = { x: BRICK * Math.floor(x / BRICK), y: BRICK * Math.floor(y / BRICK), z: BRICK * Math.floor(z / BRICK) };
        const key = BlockEdits.KeyOf(corner);
        if (!this.bricks.has(key)) this.bricks.set(key, { ...corner, ids: new Uint8Array(BRICK ** 3).fill(UNEDITED) });
        return this.bricks.get(key)!;
    }

    public within(box: Extent): Brick[] {
        const found: Brick[] = [];
        for (const brick of this.bricks.values()) {
            const { x, y, z } = brick;
            const isBeside = x >= box.maxX || x + BRICK <= box.minX || z >= box.maxZ || z + BRICK <= box.minZ;
            if (!isBeside && y < box.maxY && y + BRICK > box.minY) found.push(brick);
        }
        return found;
    }
}

export function indexInBrick(x: number, y: number, z: number): number {
    return (y & (BRICK - 1)) + BRICK * ((x & (BRICK - 1)) + BRICK * (z & (BRICK - 1)));
}

/** Visits the blocks that are edited or, given `other` ids, those that differ from them. */
export function forEachEdit(
    { x, y, z, ids }: Brick,
    visit: (x: number, y: number, z: number, id: number) => void,
    other?: Uint8Array,
): void {
    for (let at = 0; at < ids.length; at++) {
        if (ids[at] !== (other ? other[at] : UNEDITED)) visit(x + ((at >> 4) & 15), y + (at & 15), z + (at >> 8), ids[at]);
    }
}

/** In a coarse cell, any placed block fills it, so that a thin tower shows from afar; and it is dug if its middle block is. */
export function applyEdits(volume: Volume, corner: Point, step: number, bricks: Brick[]): void {
    const { size, cells } = volume;
    const middle = step >> 1;
    for (const isDigging of [true, false]) {
        const apply = (x: number, y: number, z: number, id: number): void => {
            if ((id === AIR) !== isDigging) return;
            x -= corner.x;
            y -= corner.y;
            z -= corner.z;
            if (isDigging && ((x - middle) | (y - middle) | (z - middle)) & (step - 1)) return;
            x = Math.floor(x / step);
            y = Math.floor(y / step);
            z = Math.floor(z / step);
            if (Math.min(x, y, z) >= -1 && x <= size.x && y <= size.y && z <= size.z) cells[volume.indexOf(x, y, z)] = id;
        };
        for (const brick of bricks) forEachEdit(brick, apply);
    }
}
