import { Logger } from "@babylonjs/core/Misc/logger.js";
import type { HeightmapFile } from "../core/formats/heightmapFile.js";
import type { HeightmapOptions } from "../core/formats/options.js";
import type { Ground } from "../core/ground/ground.js";
import { GridField } from "../core/heightfield/gridField.js";
import { createHeightfieldGround } from "../core/ground/heightfieldGround.js";
import type { Lattice } from "../core/heightfield/lattice.js";
import type { OffsetMap } from "../core/offsets/offsetMap.js";
import { reverseRows } from "../core/reverseRows.js";
import { checkPositive } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import type { VertexLayout } from "../core/tree/chunkData.js";
import { chunkBuilderOn, placerForSamples } from "../workers/chunkBuilder.js";
import { readHeightmapAsync, type HeightmapInput } from "./readHeightmap.js";
import { TerrainSource, type SavedSource, type SourceContext } from "./terrainSource.js";

export interface HeightmapSourceOptions extends HeightmapOptions {
    /**
     * Resamples the map to cells no larger than this, so that it can take finer edits. The surface passes through the map's own
     * samples. Only the edited cells take memory.
     */
    cellSize?: number;
    /** Moves each sample sideways and up, which gives a grid overhangs. `true` moves none, and lets a brush push the ground. */
    offsets?: OffsetMap;
}

/** @internal `hasOwnHeights` says that the heights are no longer those of the files, so a save must hold them. */
export type DescribeHeightmap = (copyHeights: () => Float32Array, offsets?: OffsetMap, hasOwnHeights?: boolean) => SavedSource;

/** Ground from an image, an elevation file or an array. It is held in memory whole, and is exact everywhere. */
export class HeightmapSource extends TerrainSource {
    /**
     * Nothing is read or checked until a terrain is created, and the caller's data is never changed.
     * @param input The heightmap: a URL, a file, its bytes, or an array of heights.
     * @param options Its size and heights in metres, and how to read it.
     */
    public constructor(
        public readonly input: HeightmapInput,
        public readonly options: HeightmapSourceOptions = {},
    ) {
        super();
    }

    /** @internal */
    public override get _layout(): VertexLayout {
        return this.options.offsets === undefined ? "paged" : "mesh";
    }

    /** @internal */
    public override async _openAsync(context: SourceContext): Promise<Ground> {
        const { offsets: given, cellSize, ...options } = this.options;
        if (cellSize !== undefined) checkPositive("cellSize", cellSize);
        if (cellSize !== undefined && given !== undefined)
            throw new TerrainError("A heightmap with offsets keeps its own cells, so it cannot have a cellSize.");
        const map = typeof given === "object" && given ? copyOffsets(given) : given;
        const files: (string | HeightmapFile)[] = [];
        const onFile = (file: string | HeightmapFile, index: number): void => {
            files[index] = file;
        };
        const { grid, pool, warning } = await readHeightmapAsync(this.input, options, { ...context, onFile });
        if (warning) Logger.Warn(warning);
        const { lattice } = grid;
        const describe: DescribeHeightmap = (copyHeights, offsets, hasOwnHeights) =>
            files.length > 0 && !hasOwnHeights
                ? { kind: "heightmap", ...describeFiles(files), options: { ...options, cellSize, offsets } }
                : describeArray(copyHeights(), lattice, { cellSize, offsets }, context.isRightHanded);
        if (map !== undefined) {
            pool.dispose();
            const { openOffsetGroundAsync } = await import("./offsetGround.js");
            return openOffsetGroundAsync(grid, map, describe, context);
        }
        const field = new GridField(grid);
        const whole = { left: 0, right: lattice.lastColumn, near: 0, far: lattice.lastRow };
        context.describe(() => describe(() => field.readBelow(whole)));
        const builder = chunkBuilderOn(pool, placerForSamples(context));
        if (cellSize !== undefined && cellSize < Math.max(lattice.cellX, lattice.cellZ)) {
            const { RefinedField } = await import("../core/heightfield/refined/refinedField.js");
            return createHeightfieldGround(new RefinedField(grid, cellSize), builder);
        }
        return createHeightfieldGround(field, builder);
    }
}

/** The workers and later saves must get the offsets as they are now. They are checked where they are read. */
function copyOffsets(map: OffsetMap & object): OffsetMap {
    const { values } = map as { values?: number[] };
    return { ...map, ...(values?.slice && { values: values.slice() }) };
}

function describeFiles(files: (string | HeightmapFile)[]): { input: string | Uint8Array | typeof files; fileName?: string } {
    const [file] = files;
    if (files.length > 1) return { input: files };
    return typeof file === "string" ? { input: file } : { input: file.bytes, fileName: file.fileName };
}

/** The caller's array is not kept, so `heights` is a copy of the terrain's own, without the edits. */
function describeArray(
    heights: Float32Array,
    { lastColumn, lastRow, originX, originZ }: Lattice,
    options: HeightmapSourceOptions,
    isRightHanded: boolean,
): SavedSource {
    const input = { heights, columns: lastColumn + 1, rows: lastRow + 1 };
    if (!isRightHanded) reverseRows(heights, input.rows);
    return { kind: "heightmap", input, options: { width: -2 * originX, depth: -2 * originZ, ...options } };
}
