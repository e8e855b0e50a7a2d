import type { GroundChangeKind } from "../groundChange.js";
import { Listeners } from "../listeners.js";
import type { Placer } from "./placementJobs.js";
import type { SoilPlan } from "../soil/soilPlan.js";
import { Box, type Extent } from "../box.js";
import { geometryBytesOf, type ChunkData } from "../tree/chunkData.js";
import type { ChunkNode } from "../tree/chunkNode.js";
import type { ChunkProvider, NodeTest } from "../tree/chunkProvider.js";
import type { Point } from "../point.js";
import { keyOfTile } from "../tileKeys.js";
import type { ChunkJob } from "./buildChunk.js";
import { chunkJobAsync, touchUpJob } from "./chunkJobs.js";
import type { EditableField } from "./heightField.js";
import { FINEST_RANGE_LEVEL } from "./heightRanges.js";
import { windowOver, type SampleWindow, type Square } from "./lattice.js";
import { EXACT_CELLS, PAGE_GUTTER, PAGE_TEXELS, SOIL_TEXELS } from "./levels.js";
import { pageGridFor } from "./pageGrid.js";
import { QuadNode } from "./quadNode.js";
import { curvatureReach } from "./sites.js";
import { texelsUnder, touchUpPage, type Texels, type TouchUp, type TouchUpJob } from "./touchUp.js";

/** Pages go on finer than the heights until a texel is this many metres, so that soil borders on a coarse map stay sharp. */
const FINEST_TEXEL = 2;
/** A node with a page has at least this many cells. */
const SMALLEST_PAGED_NODE = 4;
/** Near enough to plan the budget by: bytes a texel, mips included. */
const PAGE_BYTES = { surface: 8 * (PAGE_TEXELS + 2 * PAGE_GUTTER) ** 2, soil: 12.3 * SOIL_TEXELS ** 2 };
const SURVEY_STEPS = 48;
/** A node that gathers more boxes than this keeps one round them all. */
const MAX_UNBAKED = 256;
const REST_MS = 300;
/** A change in height alters occlusion this many times as far round it, up to so many metres. */
const OCCLUSION_REACH = 6;
const MAX_OCCLUSION_REACH = 2000;

/** Runs chunk jobs. The job is made only when a worker is free, because that copies its window. */
export interface ChunkBuilder extends Placer {
    readonly concurrency: number;
    buildAsync(makeJobAsync: () => Promise<ChunkJob>, signal: AbortSignal, isUrgent?: boolean): Promise<ChunkData>;
    touchUpAsync(makeJob: () => TouchUpJob, signal: AbortSignal): Promise<TouchUp>;
    dispose(): void;
}

/** A heightfield as a quadtree of chunks. It has a single root; `WideChunks` serves ground that is wider than the view. */
export class HeightfieldChunks implements ChunkProvider {
    public readonly concurrency: number;
    public readonly outdated = new Listeners<NodeTest>();
    /** Round each edit since the brush last rested: its box, and the metres beyond it in which occlusion changes. */
    private readonly _unfinished = new Map<number, { box: Box; reach: number }>();
    private _restTimer: ReturnType<typeof setTimeout> | undefined;
    private readonly _cell: number;
    protected readonly _rootCells: number;
    /** Nodes smaller than this share their ancestor's page. */
    private _finestPageCells = 0;
    private _plan!: SoilPlan;
    private _onlyRoot: QuadNode[] | undefined;

    public constructor(
        private readonly _field: EditableField,
        private readonly _builder: ChunkBuilder,
        public readonly viewDistance: number,
    ) {
        const { cellX, cellZ, lastColumn, lastRow } = _field.lattice;
        this.concurrency = _builder.concurrency;
        this._cell = Math.max(cellX, cellZ);
        const cells = Math.min(
            Math.max(lastColumn, lastRow, SMALLEST_PAGED_NODE),
            Math.max((2 * viewDistance) / this._cell, PAGE_TEXELS),
        );
        this._rootCells = 2 ** Math.ceil(Math.log2(cells));
    }

    /** Cells along a texel of the finest page. */
    public get finestCellsPerTexel(): number {
        return this._finestPageCells / PAGE_TEXELS;
    }

    /** A coarse window over the middle of the ground, as wide as a root. */
    public get surveyWindow(): SampleWindow {
        const { lattice } = this._field;
        const size = Math.min(Math.max(lattice.lastColumn, lattice.lastRow), this._rootCells);
        const start = lattice.lastColumn === Infinity ? -size / 2 : Math.max(0, Math.floor((lattice.lastColumn - size) / 2));
        const square = { column: start, row: Math.min(start, Math.max(0, lattice.lastRow - size)), size };
        return windowOver(lattice, square, Math.ceil(size / SURVEY_STEPS), 0);
    }

    public setSoilPlan(plan: SoilPlan): void {
        this._plan = plan;
        const { cellX, cellZ } = this._field.lattice;
        const finest = Math.min(FINEST_TEXEL, ...[...plan.maps, ...(plan.colorMap ?? [])].map((map) => map.width / map.columns));
        const cellsPerTexel = Math.min(1, 2 ** Math.floor(Math.log2(finest / Math.sqrt(cellX * cellZ)) + 0.01));
        this._finestPageCells ||= Math.min(Math.max(PAGE_TEXELS * cellsPerTexel, SMALLEST_PAGED_NODE), this._rootCells);
    }

    public rootsAround(_viewers: readonly Point[]): readonly ChunkNode[] {
        this._onlyRoot ??= [this._createRoot(0, 0)];
        return this._onlyRoot;
    }

    public childrenOf(node: ChunkNode): ChunkNode[] {
        const { column, row, size } = (node as QuadNode).square;
        const { lastColumn, lastRow } = this._field.lattice;
        const half = size / 2;
        return [0, 1, 2, 3]
            .map((corner) => ({ column: column + (corner & 1) * half, row: row + (corner >> 1) * half, size: half }))
            .filter((square) => square.column < lastColumn && square.row < lastRow)
            .map((square) => this._createNode(node as QuadNode, square));
    }

    public async buildAsync(node: ChunkNode, signal: AbortSignal): Promise<ChunkData> {
        const quad = node as QuadNode;
        const { size } = quad.square;
        const kind = quad.pageKind;
        // The finest pages are drawn by their nodes' descendants too.
        const isDraft = node.wantsDraft && size > this._finestPageCells;
        const page = (): Parameters<typeof chunkJobAsync>[2] =>
            kind && { kind, plan: this._plan, isFinest: size === this._finestPageCells, isDraft };
        const data = await (node.isUrgent && node.chunk
            ? this._touchUpAsync(quad, node.chunk.data, signal)
            : this._builder.buildAsync(() => chunkJobAsync(quad, this._field, page()), signal));
        if (data.draft && this._field.readWindow) this._tightenBounds(data.bounds, quad.square);
        // A preview can miss an island between its samples.
        const isKnown = this._field.residual !== undefined || size <= PAGE_TEXELS;
        const isEmpty = isKnown && data.indices.length === 0 && data.error < this._cell / 2;
        node.isLeaf = isEmpty || (size <= EXACT_CELLS && size < this._finestPageCells);
        return data;
    }

    public dependsOnSoils(node: ChunkNode): boolean {
        return !node.parent || (node.isFarOnly && !(node.draft && node.wantsDraft)) || node.wantsSoil;
    }

    public get isBusy(): boolean {
        return this._unfinished.size > 0;
    }

    /** What is on show follows at once. Occlusion, and the coarser levels, follow when the brush has rested. */
    public markChanged(kind: GroundChangeKind, box: Extent, rise = 0): NodeTest {
        const isPaint = kind === "paint";
        // A drag passes over the same ground again and again, so boxes with nearly the same corner are kept as one.
        const side = EXACT_CELLS * this._cell;
        const key = keyOfTile(Math.floor(box.minX / side), Math.floor(box.minZ / side));
        const edit = this._unfinished.get(key) ?? { box: new Box(), reach: 0 };
        edit.box.include(box);
        edit.reach = Math.max(edit.reach, Math.min(OCCLUSION_REACH * rise, MAX_OCCLUSION_REACH));
        this._unfinished.set(key, edit);
        this._restartRest();
        return (node) => {
            const quad = node as QuadNode;
            if ((isPaint && !quad.pageKind) || !this._isUnder(quad, box, this._gutterOf(quad))) return false;
            // A full build has baked the earlier boxes.
            if (!quad.isBehind) quad.unbaked = [];
            if (quad.unbaked.length >= MAX_UNBAKED) quad.unbaked = [unionOf(quad.unbaked)];
            quad.unbaked.push(box);
            if (isPaint || !this._isUnder(quad, box, 0)) return true;
            quad.bounds.minY = Math.min(quad.bounds.minY, box.minY);
            quad.bounds.maxY = Math.max(quad.bounds.maxY, box.maxY);
            quad.wanted.triangles++;
            return true;
        };
    }

    public dispose(): void {
        this._unfinished.clear();
        clearTimeout(this._restTimer);
    }

    protected _createRoot(x: number, z: number): QuadNode {
        const size = this._rootCells;
        return this._createNode(undefined, { column: x * size, row: z * size, size });
    }

    private _createNode(parent: QuadNode | undefined, square: Square): QuadNode {
        const { originX, originZ, cellX, cellZ } = this._field.lattice;
        const node = new QuadNode(parent, square);
        const { column, row, size } = square;
        node.bounds.minX = originX + column * cellX;
        node.bounds.maxX = originX + (column + size) * cellX;
        node.bounds.minZ = originZ + row * cellZ;
        node.bounds.maxZ = originZ + (row + size) * cellZ;
        if (parent) {
            node.bounds.minY = parent.bounds.minY;
            node.bounds.maxY = parent.bounds.maxY;
            node.steepness = parent.steepness;
            node.error = 0;
        }
        // Below one cell a texel, a finer page sharpens the borders of soils but not the light, so it can wait until nearer.
        const texel = ((size * Math.sqrt(cellX * cellZ)) / PAGE_TEXELS) * (size > PAGE_TEXELS ? 1 : 0.5);
        node.coarseTexel = size > this._finestPageCells ? texel : 0;
        node.isFarOnly = size >= this._finestPageCells;
        node.canHoldSoil = 2 * size === this._finestPageCells;
        node.wantsSoil = node.canHoldSoil && parent!.isNear;
        const kind = node.pageKind;
        node.bytes = (parent?.data ? geometryBytesOf(parent.data) : 0) + (kind ? PAGE_BYTES[kind] : 0);
        return node;
    }

    /** A draft's bounds allow for the samples that it skipped. A field in memory knows those, and loose bounds would ask for more detail. */
    private _tightenBounds(bounds: Extent, { column, row, size }: Square): void {
        const range = new Float64Array(2);
        this._field.readRange(Math.max(Math.log2(size), FINEST_RANGE_LEVEL), column, row, range);
        if (range[0] > range[1]) return;
        bounds.minY = Math.max(bounds.minY, range[0]);
        bounds.maxY = Math.min(bounds.maxY, range[1]);
    }

    /** The triangles if they have changed and are on show, and the texels under the edit. */
    private async _touchUpAsync(node: QuadNode, old: ChunkData, signal: AbortSignal): Promise<ChunkData> {
        const field = this._field;
        const kind = old.surface ? "surface" : old.soil && "soil";
        const isRemeshed = node.built.triangles < node.expected.triangles;
        const { unbaked } = node;
        node.unbaked = [];
        const texelsOf = (box: Extent): Texels => texelsUnder(pageGridFor(kind!, field.lattice, node.square), box);
        const texels = kind && texelsOf(unionOf(unbaked));
        const [geometry, images] = await Promise.all([
            isRemeshed ? this._builder.buildAsync(() => chunkJobAsync(node, field), signal, true) : undefined,
            kind &&
                this._builder.touchUpAsync(
                    () => touchUpJob(node, field, kind, texels!, unbaked.map(texelsOf), this._plan),
                    signal,
                ),
        ]).catch((error: unknown) => {
            // The next attempt must cover these texels too.
            node.unbaked.push(...unbaked);
            throw error;
        });
        // The rest counts from when an edit shows. Otherwise a slow step of a drag would start full builds, and slow the next.
        if (this.isBusy) this._restartRest();
        if (images) touchUpPage(old[kind!]!, images, texels!);
        return { ...old, ...geometry, steepness: old.steepness, surface: old.surface, soil: old.soil };
    }

    private _isUnder({ square }: QuadNode, box: Extent, metres: number): boolean {
        const { originX, originZ, cellX, cellZ } = this._field.lattice;
        const minX = originX + square.column * cellX - metres;
        const minZ = originZ + square.row * cellZ - metres;
        const maxX = minX + square.size * cellX + 2 * metres;
        const maxZ = minZ + square.size * cellZ + 2 * metres;
        return minX <= box.maxX && box.minX <= maxX && minZ <= box.maxZ && box.minZ <= maxZ;
    }

    /** Metres round a node that its page shows or reads. */
    private _gutterOf(node: QuadNode): number {
        const cellsRead = curvatureReach(this._field.lattice.cellX, 1) + 1;
        return node.pageKind ? ((2 * PAGE_GUTTER * node.square.size) / PAGE_TEXELS + cellsRead) * this._cell : 0;
    }

    private _restartRest(): void {
        clearTimeout(this._restTimer);
        this._restTimer = setTimeout(() => this._finishEdits(), REST_MS);
    }

    private _finishEdits(): void {
        const edits = [...this._unfinished.values()];
        this._unfinished.clear();
        this.outdated.notify((node) => {
            if (!node.isFarOnly && !node.isSplit && !node.isEdited) return false;
            const quad = node as QuadNode;
            const gutter = this._gutterOf(quad);
            return edits.some(({ box, reach }) => this._isUnder(quad, box, gutter + (node.isFarOnly ? reach : 0)));
        });
    }
}

function unionOf(boxes: readonly Extent[]): Box {
    const union = new Box();
    for (const box of boxes) union.include(box);
    return union;
}
