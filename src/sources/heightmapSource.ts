import { forEachEdited } from "../core/edit/heightEdits.js";
import type { HeightmapOptions } from "../core/formats/options.js";
import type { Ground } from "../core/ground.js";
import { GridField } from "../core/heightfield/gridField.js";
import { HeightfieldGround } from "../core/heightfield/heightfieldGround.js";
import { windowOver } from "../core/heightfield/lattice.js";
import type { OffsetMap } from "../core/mesh/offsetGrid.js";
import { reverseRows } from "../core/reverseRows.js";
import type { VertexLayout } from "../core/tree/chunkData.js";
import { chunkBuilderOn } from "../workers/chunkBuilder.js";
import { readHeightmapAsync, type HeightmapInput } from "./readHeightmap.js";
import { TerrainSource, type SavedSource, type SourceContext } from "./terrainSource.js";

export interface HeightmapSourceOptions extends HeightmapOptions {
    /** Pushes each sample sideways and up, which gives a grid overhangs. The ground is then built as a mesh is. */
    offsets?: OffsetMap;
}

/** Ground from an image, an elevation file or an array. It is held in memory whole, and is exact everywhere. */
export class HeightmapSource extends TerrainSource {
    /** Nothing is read or checked until a terrain is created, and the caller's data is never changed. */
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
        const { offsets: given, ...options } = this.options;
        const offsets = given && copyOffsets(given);
        const url = typeof this.input === "string" || this.input instanceof URL ? String(this.input) : undefined;
        let file: { input: string | Uint8Array; fileName?: string } | undefined = url === undefined ? undefined : { input: url };
        const onFile = (input: Uint8Array, fileName: string): void => void (file = { input, fileName });
        const { grid, pool } = await readHeightmapAsync(this.input, options, { ...context, onFile });
        // The workers of a mesh take the heights away.
        const kept = file || offsets === undefined ? grid.samples.heights : grid.samples.heights.slice();
        const field = new GridField(grid);
        context.describe(() =>
            file
                ? { kind: "heightmap", ...file, options: { ...options, offsets } }
                : describeArray(kept, field, offsets, context.isRightHanded),
        );
        if (offsets === undefined) return new HeightfieldGround(field, chunkBuilderOn(pool));
        pool.dispose();
        const { openOffsetGroundAsync } = await import("./offsetGround.js");
        return openOffsetGroundAsync(grid, offsets, context);
    }
}

/** The workers and later saves must get the offsets as they are now. They are checked where they are read. */
function copyOffsets(map: OffsetMap): OffsetMap {
    const { values } = map as { values?: number[] };
    return { ...map, ...(values?.slice && { values: values.slice() }) };
}

/** The caller's array is not kept, so this is the terrain's own copy. Edits that it already shows do no harm under the saved ones. */
function describeArray(
    live: Float32Array,
    { lattice, edits }: GridField,
    offsets: OffsetMap | undefined,
    isRightHanded: boolean,
): SavedSource {
    const { lastColumn, lastRow, originX, originZ } = lattice;
    const input = { heights: live.slice(), columns: lastColumn + 1, rows: lastRow + 1 };
    // Holes that were cut are left to the edits, since a map that is all hole is refused.
    const whole = windowOver(lattice, { column: 0, row: 0, size: Math.max(lastColumn, lastRow) }, 1, 0);
    forEachEdited(edits, whole, (at, tile, inTile) => (input.heights[at] = tile.heights[inTile]));
    if (!isRightHanded) reverseRows(input.heights, input.rows);
    return { kind: "heightmap", input, options: { width: -2 * originX, depth: -2 * originZ, offsets } };
}
