import type { ExactSurface } from "../exactSurface.js";
import type { GroundEvents } from "../groundChange.js";
import type { EditableField } from "../heightfield/heightField.js";
import type { MeshTree, VertexPaint } from "../mesh/meshData.js";
import type { Placed, PlacementRequest } from "../scatter/placement.js";
import type { LazySculptor } from "../sculpt/sculptor.js";
import type { LayerReaders } from "../soil/layerReaders.js";
import type { Area, SoilPlan } from "../soil/soilPlan.js";
import type { ChunkData } from "../tree/chunkData.js";
import type { ChunkProvider } from "../tree/chunkProvider.js";
import type { BlockEditor } from "../voxel/blockEditor.js";

/** What a source opens. Other code asks what a ground can do, and never which kind it is. All lengths are in the terrain's space. */
export interface Ground {
    /** What it covers, seen from above; undefined if it is endless. It grows in place when a brush pushes ground beyond it. */
    readonly area: Area | undefined;
    /** Metres between exact samples; undefined if they lie on no grid. */
    readonly cellSize?: { x: number; z: number };
    readonly chunks: ChunkProvider;
    readonly surface: ExactSurface;
    /** The samples of ground that has one height at each place. Sculpting, saves and heightmap exports work on these. */
    readonly heights?: EditableField;
    /** The triangles of ground that is made of mesh parts. Exports of maps work on these. */
    readonly parts?: MeshParts;
    readonly shadowCasting: ShadowCasting;
    readonly edits: GroundEdits;
    readonly events: GroundEvents;
    /** A few thousand heights from all over it, to suit the default rules to. Left out if rules do not choose its soils. */
    sampleHeightsAsync?(): Promise<Float32Array>;
    /** Must be called before the first build. Nodes built before a later call keep the old soils until they are built again. */
    setSoilPlan(plan: SoilPlan, readers: LayerReaders): void;
    /** Stands scattered objects on the exact surface, whether or not that part of it is in memory. */
    placeAsync(request: PlacementRequest, signal: AbortSignal): Promise<Placed>;
    dispose(): void;
}

export interface MeshParts {
    readonly tree: MeshTree;
    readonly paint: VertexPaint;
    /** Resolves when the tree's root is no placeholder. */
    readonly whenComplete?: Promise<void>;
}

/** What the static shadow is made from. */
export type ShadowCasting =
    | { from: "heights"; heights: EditableField }
    // A copy of all the ground, accurate to `tolerance` times its width, which does not depend on what the cameras load.
    | { from: "copy"; loadAsync(tolerance: number, signal: AbortSignal): Promise<ChunkData[]> }
    | { from: "drawnChunks" };

/** The tools that a ground supports. */
export interface GroundEdits {
    /** For each tool that it does not support, the reason, as words for an error message. */
    readonly unsupported: { sculpt?: string; paint?: string };
    /** A column paints all that lies in a circle seen from above. A ball leaves the floors above and below it alone. */
    readonly paintShape?: "column" | "ball";
    /** Sculpts ground of any shape within a ball. Ground that has it is not sculpted through `heights`. */
    readonly sculptor?: LazySculptor;
    /** Places and digs blocks. */
    readonly blocks?: BlockEditor;
}
