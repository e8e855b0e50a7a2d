// Bounds on the heights that layers can give within a rectangle, found without laying them.
import { falloff } from "../../edit/falloff.js";
import type { HeightLayer, StampLayer } from "../layers/heightLayer.js";

export interface Span {
    least: number;
    greatest: number;
}

export interface Rectangle {
    minX: number;
    maxX: number;
    minZ: number;
    maxZ: number;
}

/** Widens a span to hold a value, unless that is NaN. */
export function widen(span: Span, value: number): void {
    if (value < span.least) span.least = value;
    if (value > span.greatest) span.greatest = value;
}

export function emptySpan(): Span {
    return { least: Infinity, greatest: -Infinity };
}

/** The span of the ground in a rectangle once the layers lie over it, given its span beneath them. */
export function spanOverLayers(beneath: Span, layers: readonly HeightLayer[], rectangle: Rectangle): Span {
    let span = { ...beneath };
    let tiles: StampLayer[] = [];
    layers.forEach((layer, at) => {
        if (layer.kind !== "stamp") {
            widen(span, layer.box.minY);
            widen(span, layer.box.maxY);
            return;
        }
        tiles.push(layer);
        // The tiles of one stamp follow each other, and share the array of its turn.
        const next = layers[at + 1];
        if (next?.kind === "stamp" && next.toImage === layer.toImage) return;
        span = spanOverStamp(span, tiles, rectangle);
        tiles = [];
    });
    return span;
}

/** The result rises with the ground and with the image, and is linear in the weight, so its extremes are at theirs. */
function spanOverStamp(beneath: Span, tiles: readonly StampLayer[], rectangle: Rectangle): Span {
    const { mode, center, heightScale, hardness, lattice } = tiles[0];
    const xs = spanInImage(tiles[0], rectangle, 0);
    const zs = spanInImage(tiles[0], rectangle, 2);
    const image = emptySpan();
    let hasHoles = false;
    for (const tile of tiles) hasHoles = widenByImage(image, tile, xs, zs) || hasHoles;
    if (image.least > image.greatest) return beneath;

    const weightAt = (x: number, z: number): number =>
        falloff(Math.min(x / -lattice.originX, 1), hardness) * falloff(Math.min(z / -lattice.originZ, 1), hardness);
    const reachesEdge = farthest(xs) >= -lattice.originX || farthest(zs) >= -lattice.originZ;
    const weakest = hasHoles || reachesEdge ? 0 : weightAt(farthest(xs), farthest(zs));
    const pressed = (below: number, rise: number, weight: number): number => {
        if (mode === "add") return below + (weight * rise) / heightScale;
        const move = center.y + rise / heightScale - below;
        const isLeftAlone = (mode === "max" && move < 0) || (mode === "min" && move > 0);
        return isLeftAlone ? below : below + weight * move;
    };
    const span = emptySpan();
    for (const weight of [weakest, weightAt(nearest(xs), nearest(zs))]) {
        widen(span, pressed(beneath.least, image.least, weight));
        widen(span, pressed(beneath.greatest, image.greatest, weight));
    }
    return span;
}

/** The image's own x over a rectangle, with an `axis` of 0, or its z, with 2. */
function spanInImage({ center, toImage }: StampLayer, { minX, maxX, minZ, maxZ }: Rectangle, axis: number): Span {
    const span = emptySpan();
    for (const x of [minX, maxX]) {
        for (const z of [minZ, maxZ]) widen(span, (x - center.x) * toImage[axis] + (z - center.z) * toImage[axis + 1]);
    }
    return span;
}

/** Takes in the heights of a tile's cells that lie within these spans. Returns whether there is a hole among them. */
function widenByImage(image: Span, { lattice, range, heights }: StampLayer, xs: Span, zs: Span): boolean {
    const left = Math.max(Math.floor((xs.least - lattice.originX) / lattice.cellX), range.left);
    const right = Math.min(Math.ceil((xs.greatest - lattice.originX) / lattice.cellX), range.right);
    const near = Math.max(Math.floor((zs.least - lattice.originZ) / lattice.cellZ), range.near);
    const far = Math.min(Math.ceil((zs.greatest - lattice.originZ) / lattice.cellZ), range.far);
    let hasHoles = false;
    for (let row = near; row <= far; row++) {
        const start = (row - range.near) * (range.right - range.left + 1) - range.left;
        for (let column = left; column <= right; column++) {
            widen(image, heights[start + column]);
            hasHoles ||= Number.isNaN(heights[start + column]);
        }
    }
    return hasHoles;
}

/** The least distance from 0 of a value in a span. */
function nearest({ least, greatest }: Span): number {
    return Math.max(least, -greatest, 0);
}

function farthest({ least, greatest }: Span): number {
    return Math.max(-least, greatest);
}
