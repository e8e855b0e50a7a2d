// A heightmap skips the general mesh path: its quadtree is fitted straight to the samples, from the root down, and each tile is
// written as soon as it is made. So memory holds the samples and little else.
import { basename } from "node:path";
import { HEIGHTMAP_OPTION_NAMES } from "../../core/formats/options.js";
import { unreadable } from "../../core/formats/raster.js";
import { readRange } from "../../core/heightfield/heightRanges.js";
import type { Square } from "../../core/heightfield/lattice.js";
import type { PreparedGrid } from "../../core/heightfield/prepareGrid.js";
import { keepOptions } from "../../core/keepOptions.js";
import { gridOver } from "../../core/mesh/meshData.js";
import { Box } from "../../core/box.js";
import { readHeightmapAsync } from "../../sources/readHeightmap.js";
import { withFlags } from "../arguments.js";
import { openBakePool, type BakeContext, type Baked, type BakedNode } from "../bakeContext.js";
import { LEAF_CELLS } from "./heightmapParts.js";
import { openFilesAsync } from "./openFiles.js";
import { shareGrid } from "./sharedGrid.js";

/** The default tolerance is this fraction of a cell, but no more than `GREATEST_TOLERANCE` metres. */
const TOLERANCE_IN_CELLS = 0.02;
const GREATEST_TOLERANCE = 0.05;
/** Fractions of the progress bar. Reading takes the first. Each parent tile takes the second of its subtree's share. */
const READING = 0.05;
const PARENT_SHARE = 0.08;

async function readAsync({ options, signal }: BakeContext): Promise<PreparedGrid> {
    const files = await openFilesAsync(options.input, options);
    const reading = keepOptions(options, HEIGHTMAP_OPTION_NAMES);
    const { grid, pool, warning } = await readHeightmapAsync(files, reading, {
        signal,
        onProgress: () => {},
        isRightHanded: true,
    });
    pool.dispose();
    if (warning) process.stderr.write(`warning: ${withFlags(warning)}\n`);
    return shareGrid(grid);
}

export async function bakeHeightmapAsync(context: BakeContext): Promise<Baked> {
    const { options, onProgress } = context;
    const heightmap = await readAsync(context);
    const { originX, originZ, cellX, cellZ, lastColumn, lastRow } = heightmap.lattice;
    const tolerance = options.tolerance ?? Math.min(TOLERANCE_IN_CELLS * Math.min(cellX, cellZ), GREATEST_TOLERANCE);
    const [minY, maxY] = heightmap.ranges.at(-1)!.ranges;
    const size = 2 ** Math.ceil(Math.log2(Math.max(lastColumn, lastRow, LEAF_CELLS)));
    const grid = options.exact ? undefined : gridOver(new Box(originX, minY, originZ, -originX, maxY, -originZ));
    const pool = openBakePool(context, (worker) =>
        worker.setHeightmap(heightmap, { tolerance, occlusion: !options.noOcclusion }),
    );

    const range = new Float64Array(2);
    const hasSamples = ({ column, row, size }: Square): boolean => {
        if (column >= lastColumn || row >= lastRow) return false;
        readRange(heightmap.ranges, Math.log2(size), column, row, range);
        return range[0] <= range[1];
    };
    let done = READING;
    let triangles = 0;
    /** Bakes a square and its descendants. Resolves to undefined if the square is all holes. */
    const bakeSquareAsync = async (square: Square, errorsAbove: number[], share: number): Promise<BakedNode | undefined> => {
        const tile = await pool
            .runAsync((worker) => worker.bakeSquare({ square, errorsAbove }, grid, { compress: !options.noCompress }))
            // Do not write an empty tile yet. It is needed only if it turns out to have children.
            .then(({ bytes, ...rest }) => ({ ...rest, file: rest.triangles > 0 ? context.writeTile(bytes) : bytes }));
        const half = square.size / 2;
        const squares = (tile.isLeaf ? [] : [0, 1, 2, 3])
            .map((corner) => ({
                column: square.column + (corner & 1) * half,
                row: square.row + (corner >> 1) * half,
                size: half,
            }))
            .filter(hasSamples);
        done += squares.length > 0 ? share * PARENT_SHARE : share;
        onProgress(done, "Building tiles");
        const childShare = (share * (1 - PARENT_SHARE)) / squares.length;
        const baked = await Promise.all(squares.map((child) => bakeSquareAsync(child, [tile.error, ...errorsAbove], childShare)));
        const children = baked.filter((child) => child !== undefined);
        if (tile.isLeaf ? tile.triangles === 0 : children.length === 0) return undefined;
        if (tile.isLeaf) triangles += tile.triangles;
        const bounds = new Box().copyFrom(tile.bounds);
        for (const child of children) bounds.include(child.bounds);
        const error = tile.isLeaf ? 0 : Math.max(tile.error, ...children.map((child) => child.error));
        return { bounds, error, children, ...(tile.file instanceof Uint8Array ? context.writeTile(tile.file) : tile.file) };
    };
    const root = await bakeSquareAsync({ column: 0, row: 0, size }, [], 1 - READING);
    if (!root) throw unreadable(basename(options.input), "it is all holes");
    return { root, grid, doubleSided: "none", isHeightmap: true, triangles, tolerance };
}
