import { heightInCell } from "../../../core/heightfield/cell.js";
import { MarkShares } from "../../../core/scatter/markShares.js";
import {
    cellOf,
    LAYER,
    LEAST_COVER,
    PATCH_CELLS,
    PATCHES_ACROSS,
    TILE_BYTES,
    TILE_CELLS,
    TILE_COLUMNS,
    TILE_TEXELS,
    TOP_HEIGHT,
    withBorder,
    type BakedTile,
    type TileRequest,
} from "./tileLayout.js";

/** Nothing grows in a cell whose two triangles stray from the ground by more than this many world metres. */
const MOST_ERROR = 0.12;

/** Where each value is in the ground's shading at one texel. All are bytes, which may have fractions. */
export const SHADING = { color: 0, cover: 3, normal: 4, grain: 6, sky: 8, occlusion: 10, size: 12 } as const;

/** A number from -1 to 1 as a byte, in which 128 means 0. */
export function toSignedByte(value: number): number {
    return 128 + 127 * value;
}

/** Collects the heights and the shading of one tile, and packs them. */
export class TileWriter {
    private readonly _pixels = new Uint8ClampedArray(TILE_BYTES);
    /** Four heights for each cell, in the order of `heightInCell`. They are NaN where there is no ground. */
    private readonly _corners = new Float64Array(4 * TILE_CELLS * TILE_CELLS).fill(NaN);

    public constructor(private readonly _request: TileRequest) {}

    /** Texel (1, 1) is the first cell. `values` are laid out as `SHADING` says. */
    public setShading(column: number, row: number, values: ArrayLike<number>): void {
        for (let index = 0; index < SHADING.size; index++) {
            const layer = LAYER.color + (index >> 2);
            this._pixels[byteOf(layer, column, row) + (index & 3)] = values[index];
        }
    }

    public setLevelCell(column: number, row: number, height: number): void {
        const at = 4 * (row * TILE_CELLS + column);
        this._corners.fill(height, at, at + 4);
    }

    /** Fits each cell to a grid of heights that has `divisions` steps along the side of a cell. */
    public fitCells(heights: Float64Array, divisions: number): void {
        for (let row = 0; row < TILE_CELLS; row++) {
            for (let column = 0; column < TILE_CELLS; column++) this._fitCell(column, row, heights, divisions);
        }
    }

    /** Returns undefined if nothing grows in the tile. */
    public finish(): BakedTile | undefined {
        this._keepToMarks();
        const patchHeights = this._measurePatches();
        const lowest = Math.min(...patchHeights.filter((_, at) => at % 2 === 0));
        const highest = Math.max(...patchHeights.filter((_, at) => at % 2 === 1));
        if (lowest === Infinity) return undefined;
        const heightStep = Math.max(highest - lowest, 1e-3) / (TOP_HEIGHT - 1);
        const baseHeight = lowest - heightStep;
        this._corners.forEach((height, at) => {
            if (Number.isNaN(height)) return;
            const cell = at >> 2;
            const layer = at & 2 ? LAYER.farCorners : LAYER.nearCorners;
            const byte = byteOf(layer, (cell % TILE_CELLS) + 1, Math.floor(cell / TILE_CELLS) + 1) + 2 * (at & 1);
            const stored = Math.min(Math.max(Math.round((height - baseHeight) / heightStep), 1), TOP_HEIGHT);
            this._pixels[byte] = stored >> 8;
            this._pixels[byte + 1] = stored & 255;
        });
        return { pixels: new Uint8Array(this._pixels.buffer), baseHeight, heightStep, patchHeights };
    }

    /** Where the ground dips below the cell's triangles, they are lowered, so that no blade floats. */
    private _fitCell(column: number, row: number, heights: Float64Array, divisions: number): void {
        const across = TILE_CELLS * divisions + 1;
        const first = (row * across + column) * divisions;
        const a = heights[first];
        const b = heights[first + divisions];
        const c = heights[first + divisions * across];
        const d = heights[first + divisions * across + divisions];
        let dip = 0;
        let bulge = 0;
        for (let v = 0; v <= divisions; v++) {
            for (let u = 0; u <= divisions; u++) {
                const gap = heightInCell(a, b, c, d, u / divisions, v / divisions) - heights[first + v * across + u];
                dip = Math.max(dip, gap);
                bulge = Math.max(bulge, -gap);
            }
        }
        // A missing height makes the error NaN.
        const fits = (dip + bulge) * this._request.heightScale <= MOST_ERROR;
        if (fits) this._corners.set([a - dip, b - dip, c - dip, d - dip], 4 * (row * TILE_CELLS + column));
    }

    /** Lowers the cover on roads and sites, and wherever else the grass is to keep away because of a feature. */
    private _keepToMarks(): void {
        const { area, markRule, marks } = this._request;
        if (!markRule) return;
        const shares = new MarkShares(markRule, marks, cellOf(area));
        const { x, z, width, depth } = withBorder(area);
        for (let row = 0; row < TILE_TEXELS; row++) {
            for (let column = 0; column < TILE_TEXELS; column++) {
                const share = shares.at(x + ((column + 0.5) / TILE_TEXELS) * width, z + ((row + 0.5) / TILE_TEXELS) * depth);
                const byte = byteOf(LAYER.color, column, row) + SHADING.cover;
                this._pixels[byte] = Math.min(this._pixels[byte], 255 * share);
            }
        }
    }

    /** Also clears the cells that lie well within other soils. */
    private _measurePatches(): Float32Array {
        const ranges = new Float32Array(2 * PATCHES_ACROSS ** 2).map((_, at) => (at % 2 === 0 ? Infinity : -Infinity));
        for (let row = 0; row < TILE_CELLS; row++) {
            for (let column = 0; column < TILE_CELLS; column++) {
                if (!this._isNearGrass(column, row)) this.setLevelCell(column, row, NaN);
                const first = 4 * (row * TILE_CELLS + column);
                if (Number.isNaN(this._corners[first])) continue;
                const range = 2 * (Math.floor(row / PATCH_CELLS) * PATCHES_ACROSS + Math.floor(column / PATCH_CELLS));
                for (let at = first; at < first + 4; at++) {
                    ranges[range] = Math.min(ranges[range], this._corners[at]);
                    ranges[range + 1] = Math.max(ranges[range + 1], this._corners[at]);
                }
            }
        }
        return ranges;
    }

    /** The shader blends the cover of the nine texels round a cell. */
    private _isNearGrass(column: number, row: number): boolean {
        for (let v = row; v < row + 3; v++) {
            for (let u = column; u < column + 3; u++) {
                if (this._pixels[byteOf(LAYER.color, u, v) + SHADING.cover] > 255 * LEAST_COVER) return true;
            }
        }
        return false;
    }
}

function byteOf(layer: number, column: number, row: number): number {
    return 4 * (row * TILE_COLUMNS + layer * TILE_TEXELS + column);
}
