import type { GroundChangeKind } from "../groundChange.js";
import type { SoilPlan } from "../soil/soilPlan.js";
import { Box, type Extent } from "../box.js";
import { geometryBytesOf, type ChunkData } from "../tree/chunkData.js";
import { ChunkNode } from "../tree/chunkNode.js";
import type { ChunkProvider, NodeTest } from "../tree/chunkProvider.js";
import { RootGrid } from "../tree/rootGrid.js";
import type { Point } from "../point.js";
import { bakePalette, type PlainBlock } from "./blockTypes.js";
import type { VoxelJob } from "./buildVoxelChunk.js";
import type { ExactBlocks, Stack } from "./exactBlocks.js";
import type { BlockPlacementJob } from "./placeOnBlocks.js";
import type { Layers } from "./volume.js";

/** Runs jobs in workers. A job is made only when a worker is free, so that it has the latest edits. */
export interface VoxelBuilder {
    readonly concurrency: number;
    buildAsync(makeJob: () => VoxelJob, signal: AbortSignal, isUrgent: boolean): Promise<ChunkData>;
    generateAsync(x: number, z: number, signal: AbortSignal): Promise<Stack>;
    placeAsync(makeJob: () => BlockPlacementJob, signal: AbortSignal): Promise<Float32Array>;
    dispose(): void;
}

export interface VoxelWorld extends Layers {
    chunkSize: number;
    viewDistance: number;
    /** Levels by which a preview is generated more finely than it is meshed. */
    previewDetail: number;
    types: PlainBlock[];
}

/** A cube of 2 to the power `lod` chunks along each side, which are merged and meshed as one. */
class OctNode extends ChunkNode {
    public readonly cube: Box;

    public constructor(
        parent: OctNode | undefined,
        public readonly corner: Point,
        public readonly side: number,
        public readonly lod: number,
    ) {
        super(parent);
        this.cube = new Box(corner.x, corner.y, corner.z, corner.x + side, corner.y + side, corner.z + side);
        this.bounds.copyFrom(this.cube);
        this.isLeaf = lod === 0;
        this.error = 0;
        this.blockSize = 1 << lod;
        // About half of the children hold ground, each as much as a full parent, which is four times a draft.
        this.bytes = parent?.data ? (geometryBytesOf(parent.data) * (parent.draft ? 4 : 1)) / 2 : 0;
    }

    /** Holds the blocks that its mesh depends on. */
    public get reach(): Box {
        return new Box().copyFrom(this.cube).grow(this.draft || this.wantsDraft ? 2 * this.blockSize : this.blockSize);
    }
}

/** An endless world of blocks as a grid of octrees. */
export class VoxelChunks implements ChunkProvider {
    public readonly viewDistance: number;
    public readonly concurrency: number;
    public plan!: SoilPlan;
    private readonly _roots: RootGrid<OctNode>;

    public constructor(
        private readonly _world: VoxelWorld,
        private readonly _blocks: ExactBlocks,
        private readonly _builder: VoxelBuilder,
    ) {
        const { minY, maxY, chunkSize, viewDistance } = _world;
        this.viewDistance = viewDistance;
        this.concurrency = _builder.concurrency;
        const lod = Math.max(Math.ceil(Math.log2(Math.max(viewDistance, maxY - minY) / chunkSize)), 0);
        const side = chunkSize << lod;
        const frame = { originX: 0, originZ: 0, side, first: -Infinity, endX: Infinity, endZ: Infinity };
        this._roots = new RootGrid(
            frame,
            viewDistance,
            (x, z) => new OctNode(undefined, { x: x * side, y: minY, z: z * side }, side, lod),
        );
    }

    public rootsAround(viewers: readonly Point[]): readonly ChunkNode[] {
        return this._roots.around(viewers);
    }

    public childrenOf(node: ChunkNode): ChunkNode[] {
        const { corner, side, lod } = node as OctNode;
        const half = side / 2;
        return [0, 1, 2, 3, 4, 5, 6, 7]
            .map((part) => ({
                x: corner.x + (part & 1) * half,
                y: corner.y + (part >> 2) * half,
                z: corner.z + ((part >> 1) & 1) * half,
            }))
            .filter(({ y }) => y < this._world.maxY)
            .map((place) => new OctNode(node as OctNode, place, half, lod - 1));
    }

    public async buildAsync(node: ChunkNode, signal: AbortSignal): Promise<ChunkData> {
        const { corner, side, reach, wantsDraft } = node as OctNode;
        // A draft has blocks of twice the size, and so a quarter of the columns.
        const lod = (node as OctNode).lod + Number(wantsDraft);
        const { layers, edits } = this._blocks;
        const log = Math.max(lod - this._world.previewDetail, 0);
        const data = await this._builder.buildAsync(
            () => ({ corner, side, lod, log, layers, bricks: edits.within(reach) }),
            signal,
            node.isUrgent,
        );
        if (wantsDraft) data.draft = "coarse";
        return node.parent ? data : { ...data, palette: bakePalette(this._world.types, this.plan.looks) };
    }

    public bordersOf(node: ChunkNode): number {
        const { corner, side } = node as OctNode;
        let borders = 0;
        for (let face = 0; face < 6; face++) {
            const beyond = face & 1 ? side + 0.5 : -0.5;
            const x = corner.x + (face < 2 ? beyond : 0.5);
            const y = corner.y + (face >> 1 === 1 ? beyond : 0.5);
            const neighbour = chosenAt(this._roots.roots, x, y, corner.z + (face >= 4 ? beyond : 0.5));
            if (neighbour && (neighbour.depth !== node.depth || neighbour.draft !== node.draft)) borders |= 1 << face;
        }
        return borders;
    }

    /** Only a root holds the palette of the blocks' colours. */
    public dependsOnSoils(node: ChunkNode): boolean {
        return !node.parent;
    }

    public markChanged(_kind: GroundChangeKind, box: Extent): NodeTest {
        return (node) => (node as OctNode).reach.overlaps(box);
    }
}

function chosenAt(nodes: readonly ChunkNode[], x: number, y: number, z: number): ChunkNode | undefined {
    for (let index = 0; index < nodes.length; index++) {
        const node = nodes[index] as OctNode;
        const { cube } = node;
        if (x < cube.minX || x > cube.maxX || z < cube.minZ || z > cube.maxZ || y < cube.minY || y > cube.maxY) continue;
        return node.isSplit ? chosenAt(node.children!, x, y, z) : node;
    }
    return undefined;
}
