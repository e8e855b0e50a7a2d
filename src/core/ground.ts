import type { HeightEditor } from "./edit/heightEditor.js";
import type { ExactSurface } from "./exactSurface.js";
import type { GroundChangeKind, GroundEvents } from "./groundChange.js";
import type { Listeners } from "./listeners.js";
import type { HeightField } from "./heightfield/heightField.js";
import type { Placed, PlacementRequest } from "./scatter/placement.js";
import type { Area, SoilPlan } from "./soil/soilPlan.js";
import type { Extent } from "./tree/box.js";
import type { ChunkData } from "./tree/chunkData.js";
import type { ChunkNode } from "./tree/chunkNode.js";
import type { Point } from "./tree/view.js";
import type { BlockEditor } from "./voxel/blockEditor.js";

export type NodeTest = (node: ChunkNode) => boolean;

/** One kind of ground, as the rest of the library sees it. */
export interface Ground {
    readonly surface: ExactSurface;
    /** Metres from a camera beyond which nothing is drawn. */
    readonly viewDistance: number;
    /** How many builds it pays to have under way at once. */
    readonly concurrency: number;
    /** A node's error is known, and its children can be made, before it is built. Several levels then load at once. */
    readonly knowsErrors?: boolean;
    /** What it covers, seen from above; undefined if it is endless. */
    readonly area: Area | undefined;
    /** Only on ground with one height at each place, whose shadow can be swept. */
    readonly heightField?: HeightField;
    /** Each only on the ground that it suits. */
    readonly heightEditor?: HeightEditor;
    readonly blockEditor?: BlockEditor;
    /** Some of it is seen from both sides, so that no faces may be culled. */
    readonly isDoubleSided?: boolean;
    /** Only on ground with overhangs: all of it, to about this share of its width, to cast the static shadow whatever the cameras load. */
    loadCastersAsync?(tolerance: number, signal: AbortSignal): Promise<ChunkData[]>;
    readonly events: GroundEvents;
    /** Gives a test for the built nodes that have gone out of date some time after an edit, or with no edit at all. */
    readonly outdated: Listeners<NodeTest>;
    /** Only where chunks have border faces: a bit for each side on which a chosen node meets another level. */
    bordersOf?(node: ChunkNode): number;
    /** True while it works on something that it will report through `outdated`. */
    readonly isBusy?: boolean;
    /** A few thousand heights from all over it, to suit the default soils to. */
    sampleHeightsAsync(): Promise<Float32Array>;
    /** Must be called before the first build. Nodes built before a later call keep the old soils until they are built again. */
    setSoilPlan(plan: SoilPlan): void;
    /** The roots to hold for viewers at these points. It is the same array for as long as they do not change. */
    rootsAround(viewers: readonly Point[]): readonly ChunkNode[];
    /** New nodes for the children of a built node that is no leaf. */
    childrenOf(node: ChunkNode): ChunkNode[];
    buildAsync(node: ChunkNode, signal: AbortSignal): Promise<ChunkData>;
    /** Stands scattered objects on the exact surface, whether or not that part of it is in memory. */
    placeAsync(request: PlacementRequest, signal: AbortSignal): Promise<Placed>;
    /** Notes a change of shape or paint in one box, and returns the test for the nodes that must be built again at once. */
    markChanged(kind: GroundChangeKind, box: Extent): NodeTest;
    dispose(): void;
}
