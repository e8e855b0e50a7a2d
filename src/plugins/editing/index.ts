// The editing tools: "babylon-terrain-system/plugins/editing".
import { extendTerrain } from "../../terrain/extendTerrain.js";
import type { PluginType } from "../../terrain/plugin.js";
import type { ErodeOptions, PaintOptions, PathOptions, SculptOptions, StampOptions } from "./editOptions.js";
import { TerrainEditor } from "./terrainEditor.js";

export type { SculptMode } from "./modes.js";
export type { BrushOptions, ErodeOptions, PaintOptions, PathOptions, SculptOptions, StampOptions } from "./editOptions.js";

declare module "../../terrain/terrainSystem.js" {
    interface TerrainSystem {
        /**
         * Changes the shape of the ground: within a disc on a heightfield, and within a ball on a mesh or an offset map. Like
         * every edit, it resolves when queries show the change.
         * @param options The brush, and what it does.
         */
        sculptAsync(options: SculptOptions): Promise<void>;
        /**
         * Presses a heightmap into the ground.
         * @param options The heightmap, and where it goes.
         */
        stampAsync(options: StampOptions): Promise<void>;
        /**
         * Wears the ground down within the brush, as water and gravity do.
         * @param options The brush, and the erosion's settings.
         */
        erodeAsync(options: ErodeOptions): Promise<void>;
        /**
         * Cuts and banks the ground for a road.
         * @param options The road's centre line and width.
         */
        flattenPathAsync(options: PathOptions): Promise<void>;
        /**
         * Paints soil or tint over the rules, or erases it. Terrains that take their soils from this one are painted too.
         * @param options The brush, and what it paints.
         */
        paintAsync(options: PaintOptions): Promise<void>;
        /** Drops all sculpting, paint and changes to blocks, as one step to undo. */
        clearEditsAsync(): Promise<void>;
    }
}

const EditingPlugin: PluginType<TerrainEditor> = { name: "terrain.editing", create: (context) => new TerrainEditor(context) };

extendTerrain({
    async sculptAsync(options) {
        return this.use(EditingPlugin).sculptAsync(options);
    },
    async stampAsync(options) {
        return this.use(EditingPlugin).stampAsync(options);
    },
    async erodeAsync(options) {
        return this.use(EditingPlugin).erodeAsync(options);
    },
    async flattenPathAsync(options) {
        return this.use(EditingPlugin).flattenPathAsync(options);
    },
    async paintAsync(options) {
        return this.use(EditingPlugin).paintAsync(options);
    },
    async clearEditsAsync() {
        return this.use(EditingPlugin).clearAsync();
    },
});
