import type { Ground } from "../ground.js";
import { horizonsForChild } from "../light/skyCone.js";
import { placeInJobsAsync, type Placer } from "../scatter/heightfieldJobs.js";
import type { Placed, PlacementRequest } from "../scatter/placement.js";
import { planFor, type Area, type SoilPlan } from "../soil/soilPlan.js";
import { geometryBytesOf, type ChunkData } from "../tree/chunkData.js";
import { ChunkNode } from "../tree/chunkNode.js";
import { RootGrid } from "../tree/rootGrid.js";
import type { Point } from "../tree/view.js";
import type { ChunkJob } from "./buildChunk.js";
import type { HeightField } from "./heightField.js";
import { HeightfieldSurface } from "./heightfieldSurface.js";
import { windowOver, type Square } from "./lattice.js";
import { EXACT_CELLS, PAGE_GUTTER, PAGE_TEXELS, SOIL_TEXELS } from "./levels.js";
import { pageGridFor, type PageKind } from "./pageGrid.js";
import { curvatureReach } from "./sites.js";

/** Pages go on finer than the heights until a texel is this many metres, so that soil borders on a coarse map stay sharp. */
const FINEST_TEXEL = 2;
/** A node with a page has at least this many cells. */
const SMALLEST_PAGED_NODE = 4;
/** Skipping even every other sample can shave metres off a sharp crest, so nodes up to this many cells are fitted to all of them. */
const LARGEST_UNSTRIDED_NODE = 2048;
/** Near enough to plan the budget by: bytes a texel, mips included. */
const PAGE_BYTES = { surface: 9.4 * (PAGE_TEXELS + 2 * PAGE_GUTTER) ** 2, soil: 13.7 * SOIL_TEXELS ** 2 };
const SURVEY_STEPS = 48;

/** Runs chunk jobs. The job is made only when a worker is free, because that copies its window. */
export interface ChunkBuilder extends Placer {
    readonly concurrency: number;
    buildAsync(makeJobAsync: () => Promise<ChunkJob>, signal: AbortSignal): Promise<ChunkData>;
    dispose(): void;
}

class QuadNode extends ChunkNode {
    public constructor(
        parent: QuadNode | undefined,
        public readonly square: Square,
    ) {
        super(parent);
    }
}

/** A heightfield as a quadtree of chunks. A finite one has a single root, unless it is wider than the view. */
export class HeightfieldGround implements Ground {
    public readonly surface: HeightfieldSurface;
    public readonly concurrency: number;
    private readonly _cell: number;
    private readonly _rootCells: number;
    /** Nodes smaller than this share their ancestor's page. */
    private _finestPageCells = 0;
    private _plan!: SoilPlan;
    private readonly _grid: RootGrid<QuadNode> | undefined;
    private _onlyRoot: QuadNode[] | undefined;

    public constructor(
        public readonly heightField: HeightField,
        private readonly _builder: ChunkBuilder,
        public readonly viewDistance = Infinity,
    ) {
        const { originX, originZ, cellX, cellZ, first, lastColumn, lastRow } = heightField.lattice;
        this.surface = new HeightfieldSurface(heightField);
        this.concurrency = _builder.concurrency;
        this._cell = Math.max(cellX, cellZ);
        const cells = Math.min(
            Math.max(lastColumn, lastRow, SMALLEST_PAGED_NODE),
            Math.max((2 * viewDistance) / this._cell, PAGE_TEXELS),
        );
        const size = (this._rootCells = 2 ** Math.ceil(Math.log2(cells)));
        const frame = { originX, originZ, side: size * this._cell, first, endX: lastColumn / size, endZ: lastRow / size };
        if (Math.max(lastColumn, lastRow) > size)
            this._grid = new RootGrid(frame, viewDistance, (x, z) => this._createRoot(x, z));
    }

    public get area(): Area | undefined {
        const { originX, originZ, cellX, cellZ, lastColumn, lastRow } = this.heightField.lattice;
        return lastColumn === Infinity
            ? undefined
            : { x: originX, z: originZ, width: lastColumn * cellX, depth: lastRow * cellZ };
    }

    public sampleHeightsAsync(): Promise<Float32Array> {
        const { lattice } = this.heightField;
        const size = Math.min(Math.max(lattice.lastColumn, lattice.lastRow), this._rootCells);
        const start = lattice.lastColumn === Infinity ? -size / 2 : Math.max(0, Math.floor((lattice.lastColumn - size) / 2));
        const square = { column: start, row: Math.min(start, Math.max(0, lattice.lastRow - size)), size };
        return this.heightField.readHeightsAsync(windowOver(lattice, square, Math.ceil(size / SURVEY_STEPS), 0));
    }

    public setSoilPlan(plan: SoilPlan): void {
        this._plan = plan;
        const { cellX, cellZ } = this.heightField.lattice;
        const finest = Math.min(FINEST_TEXEL, ...plan.maps.map((map) => map.width / map.columns));
        const cellsPerTexel = Math.min(1, 2 ** Math.floor(Math.log2(finest / Math.sqrt(cellX * cellZ)) + 0.01));
        this._finestPageCells ||= Math.min(Math.max(PAGE_TEXELS * cellsPerTexel, SMALLEST_PAGED_NODE), this._rootCells);
        this.surface.setSoilPlan(plan, this._finestPageCells / PAGE_TEXELS);
    }

    public rootsAround(viewers: readonly Point[]): readonly ChunkNode[] {
        return this._grid?.around(viewers) ?? (this._onlyRoot ??= [this._createRoot(0, 0)]);
    }

    public childrenOf(node: ChunkNode): ChunkNode[] {
        const { column, row, size } = (node as QuadNode).square;
        const { lastColumn, lastRow } = this.heightField.lattice;
        const half = size / 2;
        return [0, 1, 2, 3]
            .map((corner) => ({ column: column + (corner & 1) * half, row: row + (corner >> 1) * half, size: half }))
            .filter((square) => square.column < lastColumn && square.row < lastRow)
            .map((square) => this._createNode(node as QuadNode, square));
    }

    public async buildAsync(node: ChunkNode, signal: AbortSignal): Promise<ChunkData> {
        const data = await this._builder.buildAsync(() => this._jobForAsync(node as QuadNode), signal);
        const { size } = (node as QuadNode).square;
        // A preview can miss an island between its samples.
        const isKnown = this.heightField.residual !== undefined || size <= PAGE_TEXELS;
        const isEmpty = isKnown && data.indices.length === 0 && data.error < this._cell / 2;
        node.isLeaf = isEmpty || (size <= EXACT_CELLS && size < this._finestPageCells);
        return data;
    }

    public placeAsync(request: PlacementRequest, signal: AbortSignal): Promise<Placed> {
        const soils = { plan: this._plan, cellsPerTexel: this._finestPageCells / PAGE_TEXELS };
        return placeInJobsAsync(request, this.heightField, soils, this._builder, signal);
    }

    public dispose(): void {
        this.heightField.dispose?.();
        this._builder.dispose();
    }

    private _createRoot(x: number, z: number): QuadNode {
        const size = this._rootCells;
        return this._createNode(undefined, { column: x * size, row: z * size, size });
    }

    private _createNode(parent: QuadNode | undefined, square: Square): QuadNode {
        const { originX, originZ, cellX, cellZ } = this.heightField.lattice;
        const node = new QuadNode(parent, square);
        const { column, row, size } = square;
        node.bounds.minX = originX + column * cellX;
        node.bounds.maxX = originX + (column + size) * cellX;
        node.bounds.minZ = originZ + row * cellZ;
        node.bounds.maxZ = originZ + (row + size) * cellZ;
        // Below one cell a texel, a finer page sharpens the borders of soils but not the light, so it can wait until nearer.
        const texel = ((size * Math.sqrt(cellX * cellZ)) / PAGE_TEXELS) * (size > PAGE_TEXELS ? 1 : 0.5);
        node.coarseTexel = size > this._finestPageCells ? texel : 0;
        node.isFarOnly = size >= this._finestPageCells;
        node.canHoldSoil = 2 * size === this._finestPageCells;
        node.wantsSoil = node.canHoldSoil && parent!.isNear;
        const kind = pageKindOf(node);
        node.bytes = (parent?.chunk ? geometryBytesOf(parent.chunk.data) : 0) + (kind ? PAGE_BYTES[kind] : 0);
        return node;
    }

    private async _jobForAsync(node: QuadNode): Promise<ChunkJob> {
        const field = this.heightField;
        const { lattice } = field;
        const { square, parent } = node;
        // Where samples are free, a texel averages four cells. A root is wanted soon and seldom drawn for long, so it reads less.
        const isThorough = parent !== undefined && field.readWindow !== undefined;
        const stride = Math.max(1, square.size / PAGE_TEXELS / (isThorough ? 2 : 1));
        const job: ChunkJob = { lattice, square, window: windowOver(lattice, square, stride, 0) };
        const kind = pageKindOf(node);
        if (kind) {
            const grid = pageGridFor(kind, lattice, square);
            const reach = Math.max(
                grid.gutter * grid.cellsPerTexel,
                grid.cellsPerTexel + curvatureReach(lattice.cellX, grid.cellsPerTexel),
            );
            job.window = windowOver(lattice, square, stride, Math.ceil(reach / stride) + 1);
            const inherited = parent?.chunk?.data.horizons;
            job.page = {
                kind,
                plan: planFor(this._plan, grid.area, grid.cellsPerTexel * Math.min(lattice.cellX, lattice.cellZ)),
                horizons:
                    inherited &&
                    horizonsForChild(
                        inherited,
                        PAGE_GUTTER,
                        square.column % (2 * square.size) !== 0,
                        square.row % (2 * square.size) !== 0,
                    ),
                isFinest: square.size === this._finestPageCells,
            };
        }
        if (isThorough && stride > 1 && square.size <= LARGEST_UNSTRIDED_NODE) {
            job.allHeights = await field.readHeightsAsync(windowOver(lattice, square, 1, 0));
        }
        return {
            ...job,
            samples: field.readWindow?.(job.window),
            residual: field.residual?.(square, job.allHeights ? 1 : stride),
        };
    }
}

function pageKindOf(node: ChunkNode): PageKind | undefined {
    return node.isFarOnly ? "surface" : node.wantsSoil ? "soil" : undefined;
}
