import type { HeightmapOptions } from "../core/formats/options.js";
import type { Ground } from "../core/ground.js";
import { GridField } from "../core/heightfield/gridField.js";
import { HeightfieldGround } from "../core/heightfield/heightfieldGround.js";
import type { VertexLayout } from "../core/tree/chunkData.js";
import { chunkBuilderOn } from "../workers/chunkBuilder.js";
import type { OffsetMap } from "./offsetGround.js";
import { readHeightmapAsync, type HeightmapInput } from "./readHeightmap.js";
import { TerrainSource, type SourceContext } from "./terrainSource.js";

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
        const { offsets, ...options } = this.options;
        const { grid, pool } = await readHeightmapAsync(this.input, options, context);
        if (offsets === undefined) return new HeightfieldGround(new GridField(grid), chunkBuilderOn(pool));
        pool.dispose();
        const { openOffsetGroundAsync } = await import("./offsetGround.js");
        return openOffsetGroundAsync(grid, offsets, context);
    }
}
