import { paintIn, type Paint } from "../edit/dabs.js";
import { Box } from "../box.js";
import type { MarkFields } from "./markField.js";
import type { PlainRule } from "./rules.js";

/** An id takes five bits in a soil page. */
export const MAX_SOILS = 32;

/** How a soil looks from too far away to see its texture. */
export interface SoilLook {
    /** Mean albedo, as sRGB bytes. */
    color: readonly [number, number, number];
    /** From 0 to 1: how much of the terrain's large-scale variation it takes. */
    variation: number;
    /** From 0 to 1: whether that variation is crags, or the mottling of plants. Left out, it follows the slope. */
    cragginess?: number;
    /** A debug colour, which a tile map does not tint. */
    isFalseColor?: boolean;
}

/** A rectangle in the terrain's own space, in metres. */
export interface Area {
    x: number;
    z: number;
    width: number;
    depth: number;
}

/** An RGBA image laid over an area, with row 0 at the least z. */
export interface MapImage extends Area {
    pixels: Uint8Array;
    columns: number;
    rows: number;
}

/** An image that lays soils. */
export interface SoilMap extends MapImage {
    /** `tiles`: tint, and a soil's index in alpha. `layers`: each channel covers those before. `weights`: shares of the whole. */
    kind: "tiles" | "layers" | "weights";
    /** The soil of each channel, or -1 for none. */
    soils: number[];
}

/** All that decides where each soil lies. Maps lie over rules, and later ones over earlier. */
export interface SoilPlan {
    looks: SoilLook[];
    rules: PlainRule[];
    maps: SoilMap[];
    /** The levels of a colour map, the finest first, with colours multiplied by alpha. A job has only the one it needs, or none. */
    colorMap?: MapImage[];
    /** Paint lies over both maps and rules. */
    paint?: Paint;
    /** The soils of features lie under paint, and over maps and rules. Only the main thread has their source. */
    markSource?: MarkSource;
    /** What a job has in place of the source. */
    marks?: MarkFields;
}

/** The outlines of a terrain's features. */
export interface MarkSource {
    /** Gives a job's copy of a plan the marks that it needs in an area, and suits its rules to texels of this many metres. */
    cutPlan(plan: SoilPlan, area: Area, texel: number): SoilPlan;
    /** The marks that a plan needs at one place. */
    cutAround(plan: SoilPlan, x: number, z: number): MarkFields;
}

/** Pixels beyond an area that filtering can reach. */
const FILTER_REACH = 2;

/** Copies a plan, with its maps and paint cropped to `area` and its maps downsampled to texels that are `texel` metres wide. */
export function planFor(plan: SoilPlan, area: Area, texel: number): SoilPlan {
    const paint = plan.paint && paintIn(plan.paint, new Box(area.x, 0, area.z, area.x + area.width, 0, area.z + area.depth));
    const copy = { ...plan, maps: plan.maps.map((map) => cutMap(map, area, texel)), colorMap: plan.colorMap && [], paint };
    return plan.markSource?.cutPlan(copy, area, texel) ?? copy;
}

/** The part of a colour map that covers an area, from the coarsest level whose pixels are at most `texel` metres wide. */
export function cutColorMap(levels: MapImage[], area: Area, texel: number): MapImage {
    const level = levels.findLast(({ width, columns, depth, rows }) => Math.min(width / columns, depth / rows) <= 1.01 * texel);
    return cutMap(level ?? levels[0], area, 0);
}

function cutMap<Image extends MapImage>(map: Image, area: Area, texel: number): Image {
    const cut = (start: number, length: number, mapStart: number, mapLength: number, count: number): number[] => {
        const pixel = mapLength / count;
        const step = Math.min(Math.max(1, Math.floor(texel / pixel)), count);
        const steps = Math.floor(count / step);
        const first = Math.min(Math.max(Math.floor((start - mapStart) / pixel / step) - FILTER_REACH, 0), steps - 1);
        const end = Math.max(Math.min(Math.ceil((start + length - mapStart) / pixel / step) + FILTER_REACH, steps), first + 1);
        return [first * step + (step >> 1), end - first, step, mapStart + first * step * pixel, (end - first) * step * pixel];
    };
    const [left, columns, stepX, x, width] = cut(area.x, area.width, map.x, map.width, map.columns);
    const [top, rows, stepZ, z, depth] = cut(area.z, area.depth, map.z, map.depth, map.rows);
    const source = new Uint32Array(map.pixels.buffer, map.pixels.byteOffset, map.columns * map.rows);
    const pixels = new Uint32Array(columns * rows);
    for (let row = 0, at = 0; row < rows; row++, at += columns) {
        const start = (top + row * stepZ) * map.columns + left;
        if (stepX === 1) pixels.set(source.subarray(start, start + columns), at);
        else for (let column = 0; column < columns; column++) pixels[at + column] = source[start + column * stepX];
    }
    return { ...map, x, z, width, depth, columns, rows, pixels: new Uint8Array(pixels.buffer) };
}
