import type { Box } from "../../../core/box.js";
import { boxOver } from "../../../core/scatter/placement.js";
import type { Area } from "../../../core/soil/soilPlan.js";
import type { Page, SurfaceLayer } from "../../../core/tree/chunkData.js";
import type { BakedTile } from "../baking/tileLayout.js";

/** A square of grass near a camera. Its last bake is drawn until a newer one arrives. */
export class Tile {
    /** In the terrain's own space. Its heights are those of the ground that blades stand on. */
    public readonly box: Box;
    /** World metres to the nearest camera, seen from above, when the tiles were last listed. */
    public distance = 0.5;
    /** It needs a new bake. */
    public isStale = true;
    public isBaking = false;
    public hasBeenBaked = false;
    public isDropped = false;
    /** Undefined if nothing grows in it. */
    public baked: BakedTile | undefined = undefined;
    /** Its place in the atlas, or -1. */
    public slot = -1;
    /** The ground's page that its open sky was read from. */
    public page: Page<SurfaceLayer> | undefined = undefined;
    /** From 0 to 1. The blades of a tile that arrives late grow up, and so do not appear at once. */
    public growth = 1;

    public constructor(
        public readonly column: number,
        public readonly row: number,
        public readonly area: Area,
    ) {
        this.box = boxOver(area);
    }
}
