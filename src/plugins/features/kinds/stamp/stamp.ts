// A stamp in the terrain's own space, and its layers.
import type { SampleRange } from "../../../../core/heightfield/heightEdits.js";
import type { StampLayer } from "../../../../core/heightfield/layers/heightLayer.js";
import { turnedAxes } from "../../../../core/heightfield/layers/stampLayer.js";
import type { StampImage } from "../../../editing/stampImage.js";
import { boxAround, type Place } from "../../geometry/points.js";
import type { Spec } from "../../model/featureKind.js";

/** An image is cut into tiles of this many cells a side, so that a worker is sent only the part that it needs. */
const TILE = 128;

export interface StampSpec extends Spec, Pick<StampLayer, "center" | "mode" | "hardness" | "heightScale"> {
    readonly kind: "stamp";
    readonly image: StampImage;
    /** In the world, when the stamp was placed. */
    readonly rotation: number;
    /** The world's x and z of the terrain's x axis at that time, and then of its z axis. */
    readonly axes: readonly number[];
}

interface Tile {
    readonly range: SampleRange;
    readonly heights: Float32Array;
    readonly lowest: number;
    readonly highest: number;
}

const tilesOfImages = new WeakMap<StampImage, Tile[]>();

export function layersOfStamp({ image, center, mode, hardness, heightScale, rotation, axes }: StampSpec): StampLayer[] {
    const { lattice } = image;
    const toImage = turnedAxes(axes, rotation);
    const [a, b, c, d] = toImage;
    const determinant = a * d - b * c;
    const placeOf = (column: number, row: number): Place => {
        const x = lattice.originX + column * lattice.cellX;
        const z = lattice.originZ + row * lattice.cellZ;
        return { x: center.x + (d * x - b * z) / determinant, z: center.z + (a * z - c * x) / determinant };
    };
    if (!tilesOfImages.has(image)) tilesOfImages.set(image, tilesOf(image));
    return tilesOfImages.get(image)!.map(({ range, heights, lowest, highest }) => {
        const corners = [range.near, range.far].flatMap((row) => [placeOf(range.left, row), placeOf(range.right, row)]);
        const box = boxAround(corners, 1e-3);
        if (mode !== "add") {
            box.minY = center.y + lowest / heightScale;
            box.maxY = center.y + highest / heightScale;
        }
        return { kind: "stamp", box, mode, hardness, center, toImage, heightScale, lattice, range, heights };
    });
}

/** Leaves out the tiles that are all holes. */
function tilesOf({ lattice, heights: all }: StampImage): Tile[] {
    const { lastColumn, lastRow } = lattice;
    const tiles: Tile[] = [];
    for (let near = 0; near < lastRow; near += TILE) {
        for (let left = 0; left < lastColumn; left += TILE) {
            const range = { left, right: Math.min(left + TILE, lastColumn), near, far: Math.min(near + TILE, lastRow) };
            const columns = range.right - left + 1;
            const heights = new Float32Array(columns * (range.far - near + 1));
            for (let row = near; row <= range.far; row++) {
                const start = row * (lastColumn + 1) + left;
                heights.set(all.subarray(start, start + columns), (row - near) * columns);
            }
            let lowest = Infinity;
            let highest = -Infinity;
            for (const height of heights) {
                if (height < lowest) lowest = height;
                if (height > highest) highest = height;
            }
            if (lowest <= highest) tiles.push({ range, heights, lowest, highest });
        }
    }
    return tiles;
}
