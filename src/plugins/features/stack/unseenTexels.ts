// A page is often far wider than the part of it that is in view.
import { Box, type Extent } from "../../../core/box.js";
import type { ChunkNode } from "../../../core/tree/chunkNode.js";
import type { View } from "../../../core/tree/view.js";

/** A page is cut into this many squares along each side. */
const SQUARES = 8;
/** A change alters the texels round it, and filtering spreads them. Together they reach this share of the page's side. */
const FILTER_REACH = 1 / 20;

/** Cuts boxes along the squares of a node's page, and gives one box for each square that they touch. */
export function bySquare({ bounds }: ChunkNode, boxes: readonly Extent[]): Extent[] {
    const width = (bounds.maxX - bounds.minX) / SQUARES;
    const depth = (bounds.maxZ - bounds.minZ) / SQUARES;
    const squares = new Map<number, Box>();
    const part = new Box();
    for (const box of boxes) {
        const left = indexOf((box.minX - bounds.minX) / width);
        const right = indexOf((box.maxX - bounds.minX) / width);
        const near = indexOf((box.minZ - bounds.minZ) / depth);
        const far = indexOf((box.maxZ - bounds.minZ) / depth);
        for (let row = near; row <= far; row++) {
            for (let column = left; column <= right; column++) {
                // The outer squares keep what lies beyond them, which the page's gutter shows.
                part.minX = column === left ? box.minX : bounds.minX + column * width;
                part.maxX = column === right ? box.maxX : bounds.minX + (column + 1) * width;
                part.minZ = row === near ? box.minZ : bounds.minZ + row * depth;
                part.maxZ = row === far ? box.maxZ : bounds.minZ + (row + 1) * depth;
                const key = row * SQUARES + column;
                if (!squares.has(key)) squares.set(key, new Box());
                squares.get(key)!.include(part);
            }
        }
    }
    return [...squares.values()];
}

function indexOf(position: number): number {
    return Math.min(Math.max(Math.floor(position), 0), SQUARES - 1);
}

/** Whether a change in a box, seen from above, can alter texels of a node's page that are in view. */
export function showsInView(node: ChunkNode, box: Extent, views: readonly View[]): boolean {
    const reach = FILTER_REACH * (node.bounds.maxX - node.bounds.minX);
    return isGroundInView(node, new Box().copyFrom(box).grow(reach), views);
}

const overlap = new Box();

function isGroundInView({ bounds, isSplit, children }: ChunkNode, area: Extent, views: readonly View[]): boolean {
    if (!bounds.touchesFromAbove(area)) return false;
    overlap.copyFrom(bounds);
    overlap.minX = Math.max(bounds.minX, area.minX);
    overlap.maxX = Math.min(bounds.maxX, area.maxX);
    overlap.minZ = Math.max(bounds.minZ, area.minZ);
    overlap.maxZ = Math.min(bounds.maxZ, area.maxZ);
    if (!isInView(overlap, views)) return false;
    return !isSplit || children!.some((child) => isGroundInView(child, area, views));
}

export function isInView(box: Box, views: readonly View[]): boolean {
    return views.some(({ frustum }) => frustum.distanceBeside(box) === 0);
}
