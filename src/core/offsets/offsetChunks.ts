import { Box, type Extent } from "../box.js";
import type { GroundChangeKind } from "../groundChange.js";
import type { Square } from "../heightfield/lattice.js";
import { Listeners } from "../listeners.js";
import { packPositions, type ChunkRecipe, type MeshChunk } from "../mesh/buildMeshChunk.js";
import { withColorMap } from "../mesh/colorPage.js";
import { areaOf } from "../mesh/meshArea.js";
import { gridOver, snapErrorOf, type MeshPart } from "../mesh/meshData.js";
import { planFor, type SoilPlan } from "../soil/soilPlan.js";
import { SEAMLESS, type ChunkData } from "../tree/chunkData.js";
import { ChunkNode } from "../tree/chunkNode.js";
import type { ChunkProvider, NodeTest } from "../tree/chunkProvider.js";
import { BORDER_LEVELS } from "./borders.js";
import type { GridPart } from "./buildPart.js";
import type { GridMeasures } from "./gridMeasures.js";
import { LEAF_CELLS, quartersOf, rootSizeOf, strideOf, touches, type CellRange } from "./levels.js";
import type { OffsetGrid } from "./offsetGrid.js";
import { readPartJob, SKY_REACH, type PartJob } from "./partJob.js";
import { normalStepsOf } from "./pointShading.js";

/** Shading is known only at the vertices. For choosing detail, an edge counts as this many texels of a heightfield's page. */
const TEXELS_PER_EDGE = 16;
/** A soil map is downsampled to about this many pixels along a node. */
const MAP_PIXELS = 256;
/** The static shadow is cast by the nodes this many levels under the root. All are of one level, so they meet. */
const CASTER_DEPTH = 2;
/** Occlusion round an edit is baked again once the brush has rested for this many milliseconds. */
const REST_MS = 300;
/** An edit hides a noticeable share of the sky within this many times its own size. */
const SHADE_REACH = 2;

export const NO_VERTEX_PAINT: ChunkRecipe["paint"] = { kind: "ignore", soils: [] };

/** Jobs and recipes are made only when a worker is free, and again if that worker dies. */
export interface OffsetChunkBuilder {
    readonly concurrency: number;
    buildPartAsync(makeJob: () => PartJob, signal: AbortSignal, isUrgent: boolean): Promise<GridPart>;
    buildChunkAsync(part: MeshPart, makeRecipe: () => ChunkRecipe, signal: AbortSignal, isUrgent: boolean): Promise<MeshChunk>;
    dispose(): void;
}

class GridNode extends ChunkNode {
    public constructor(
        parent: GridNode | undefined,
        public readonly square: Square,
        bounds: Extent,
    ) {
        super(parent);
        this.bounds.copyFrom(bounds);
        this.error = 0;
        this.isLeaf = square.size <= LEAF_CELLS;
        this.canHoldSoil = true;
        this.isFreeForm = true;
        this.wantsSoil = !parent;
        this.bytes = parent?.bytes ?? 0;
    }
}

/** An offset grid as a quadtree of chunks, which are fitted to the samples when a camera needs them. */
export class OffsetChunks implements ChunkProvider {
    public readonly viewDistance = Infinity;
    public readonly concurrency: number;
    public readonly outdated = new Listeners<NodeTest>();
    public plan!: SoilPlan;
    private readonly _roots: GridNode[];
    /** The parts that cast the static shadow. An edit drops those that it touches. */
    private readonly _casters = new Map<Square, GridPart | undefined>();
    /** The box whose 16-bit grid all vertices are snapped to. */
    private _whole: Extent;
    /** The cells whose samples the last edit moved. */
    private _moved: CellRange = { column: 0, row: 0, columns: 0, rows: 0 };
    /** The cells whose occlusion is out of date. */
    private readonly _shaded: CellRange[] = [];
    private _restTimer: ReturnType<typeof setTimeout> | undefined;

    public constructor(
        private readonly _grid: OffsetGrid,
        private readonly _measures: GridMeasures,
        private readonly _builder: OffsetChunkBuilder,
    ) {
        const square = { column: 0, row: 0, size: rootSizeOf(_grid.lattice) };
        this.concurrency = _builder.concurrency;
        this._roots = [new GridNode(undefined, square, _measures.boundsOf(square))];
        this._whole = withRoomToGrow(this._roots[0].bounds);
        let casters = [square];
        for (let depth = 0; depth < CASTER_DEPTH && casters[0].size > LEAF_CELLS; depth++)
            casters = casters.flatMap((caster) => this._groundIn(caster));
        for (const caster of casters) this._casters.set(caster, undefined);
    }

    public get isBusy(): boolean {
        return this._shaded.length > 0;
    }

    public rootsAround(): readonly ChunkNode[] {
        return this._roots;
    }

    public childrenOf(node: ChunkNode): ChunkNode[] {
        const parent = node as GridNode;
        return this._groundIn(parent.square).map((square) => new GridNode(parent, square, this._measures.boundsOf(square)));
    }

    public async buildAsync(node: ChunkNode, signal: AbortSignal): Promise<ChunkData> {
        const { square, isLeaf, isUrgent } = node as GridNode;
        const built = await this._builder.buildPartAsync(() => this._jobOf(square), signal, isUrgent);
        const makeRecipe = (): ChunkRecipe => {
            const bounds = this._measures.boundsOf(square);
            const area = areaOf(bounds);
            return {
                whole: this._whole,
                bounds,
                error: this._errorOf(square, built),
                plan: planFor(this.plan, area, isLeaf ? 0 : Math.min(area.width, area.depth) / MAP_PIXELS),
                paint: NO_VERTEX_PAINT,
                withSoils: node.wantsSoil,
                copiesBacks: false,
            };
        };
        const chunk = await this._builder.buildChunkAsync(built.part, makeRecipe, signal, isUrgent);
        node.coarseTexel = chunk.spacing / TEXELS_PER_EDGE;
        return withColorMap({ ...chunk, borderStarts: built.borderStarts }, node, areaOf(chunk.bounds), this.plan);
    }

    public emptyDraftOf(node: ChunkNode): ChunkData {
        const geometry = { vertices: new Uint16Array(), indices: new Uint16Array() };
        const bounds = this._measures.boundsOf((node as GridNode).square);
        return { ...SEAMLESS, ...geometry, draft: "empty", origin: [0, 0, 0], span: [1, 1, 1], bounds, error: node.error };
    }

    /** For each side, a bit for every level by which the neighbour there is coarser. */
    public bordersOf(node: ChunkNode): number {
        const { column, row, size } = (node as GridNode).square;
        const neighbours = [
            this._drawnAt(column - 1, row),
            this._drawnAt(column + size, row),
            this._drawnAt(column, row - 1),
            this._drawnAt(column, row + size),
        ];
        return neighbours.reduce((bits, neighbour, side) => {
            const levels = Math.min(Math.max(node.depth - (neighbour ?? node).depth, 0), BORDER_LEVELS);
            return bits | (((1 << levels) - 1) << (side * BORDER_LEVELS));
        }, 0);
    }

    public loadCastersAsync(signal: AbortSignal): Promise<ChunkData[]> {
        const loadAsync = async ([square, kept]: [Square, GridPart | undefined]): Promise<ChunkData> => {
            const moved = this._moved;
            const built = kept ?? (await this._builder.buildPartAsync(() => this._jobOf(square), signal, false));
            if (moved === this._moved) this._casters.set(square, built);
            const part = { ...built.part, indices: built.part.indices.slice(0, built.borderStarts[0]) };
            return packPositions(part, this._whole, this._measures.boundsOf(square), this._errorOf(square, built));
        };
        return Promise.all([...this._casters].map(loadAsync));
    }

    /** Always true, because every vertex holds a colour that comes from the soils. */
    public dependsOnSoils(): boolean {
        return true;
    }

    /** Call when the samples of some cells have moved and been measured, before the change is reported. */
    public noteMoved(cells: CellRange): void {
        const { lattice } = this._grid;
        this._moved = cells;
        for (const caster of this._casters.keys()) if (touches(caster, cells, 0)) this._casters.set(caster, undefined);
        const bounds = this._measures.boundsOf(this._roots[0].square);
        if (!contains(this._whole, bounds)) {
            this._whole = withRoomToGrow(bounds);
            this._moved = { column: 0, row: 0, columns: lattice.lastColumn, rows: lattice.lastRow };
        }
    }

    public markChanged(kind: GroundChangeKind, box: Extent): NodeTest {
        if (kind !== "shape") return (node) => meets(box, node.bounds);
        const moved = this._moved;
        const normalSteps = normalStepsOf(this._grid.data.subdivision);
        this._shadeLater(box);
        const isTouched: NodeTest = (node) => {
            const { square } = node as GridNode;
            return touches(square, moved, normalSteps * strideOf(square.size));
        };
        // Culling must not lose the new shape, even under a node that is not drawn and so is not built again yet.
        const growBounds = (node: ChunkNode): void => {
            if (!isTouched(node)) return;
            node.bounds.include(this._measures.boundsOf((node as GridNode).square));
            node.children?.forEach(growBounds);
        };
        growBounds(this._roots[0]);
        return isTouched;
    }

    public dispose(): void {
        clearTimeout(this._restTimer);
        this._builder.dispose();
    }

    private _jobOf(square: Square): PartJob {
        return readPartJob(this._grid, square, this._measures.residualOf(square));
    }

    private _shadeLater({ minX, minY, minZ, maxX, maxY, maxZ }: Extent): void {
        const { cellX, cellZ } = this._grid.lattice;
        const size = Math.max(maxX - minX, maxY - minY, maxZ - minZ) / Math.min(cellX, cellZ);
        const reach = Math.min(SHADE_REACH * size, SKY_REACH);
        const { column, row, columns, rows } = this._moved;
        this._shaded.push({ column: column - reach, row: row - reach, columns: columns + 2 * reach, rows: rows + 2 * reach });
        clearTimeout(this._restTimer);
        this._restTimer = setTimeout(() => {
            const shaded = this._shaded.splice(0);
            this.outdated.notify((node) => shaded.some((cells) => touches((node as GridNode).square, cells, 0)));
        }, REST_MS);
    }

    /** A leaf's error stays 0, since nothing is finer. */
    private _errorOf(square: Square, { error }: GridPart): number {
        return square.size <= LEAF_CELLS ? 0 : error + this._measures.residualOf(square) + snapErrorOf(gridOver(this._whole));
    }

    /** The quarters of a square that are not all hole. */
    private _groundIn(square: Square): Square[] {
        return quartersOf(this._grid.lattice, square).filter((quarter) => this._measures.boundsOf(quarter).minY < Infinity);
    }

    /** The chosen node that holds a cell, if there is one. */
    private _drawnAt(column: number, row: number): ChunkNode | undefined {
        const holdsCell = (node: ChunkNode): boolean =>
            touches((node as GridNode).square, { column, row, columns: 1, rows: 1 }, 0);
        let node: ChunkNode | undefined = this._roots.find(holdsCell);
        while (node?.isSplit) node = node.children!.find(holdsCell);
        return node;
    }
}

function meets(a: Extent, b: Extent): boolean {
    return a.minY <= b.maxY && b.minY <= a.maxY && new Box().copyFrom(a).touchesFromAbove(b);
}

function contains(outer: Extent, inner: Extent): boolean {
    const holdsLeast = outer.minX <= inner.minX && outer.minY <= inner.minY && outer.minZ <= inner.minZ;
    return holdsLeast && outer.maxX >= inner.maxX && outer.maxY >= inner.maxY && outer.maxZ >= inner.maxZ;
}

/** The largest cube round some bounds that has the same 16-bit step as they do, so that edits seldom leave it. */
function withRoomToGrow(bounds: Extent): Extent {
    const { minX, minY, minZ, maxX, maxY, maxZ } = bounds;
    const size = Math.max(maxX - minX, maxY - minY, maxZ - minZ);
    const step = gridOver(bounds)?.step;
    // Ground that is drawn from floats has no such limit.
    const half = step ? Math.max(step * 0x7ff0, size / 2) : size;
    const x = (minX + maxX) / 2;
    const y = (minY + maxY) / 2;
    const z = (minZ + maxZ) / 2;
    return new Box(x - half, y - half, z - half, x + half, y + half, z + half);
}
