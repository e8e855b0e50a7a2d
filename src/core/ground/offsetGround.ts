import { GroundEvents } from "../groundChange.js";
import { GrowingArea } from "../mesh/meshArea.js";
import { MeshSurface } from "../mesh/surface/meshSurface.js";
import { VertexSoils } from "../mesh/vertexSoils.js";
import { GridLeaves } from "../offsets/gridLeaves.js";
import { GridMeasures, type Measures } from "../offsets/gridMeasures.js";
import type { BrushRunner } from "../offsets/gridSculptor.js";
import { treeOfGrid } from "../offsets/gridTree.js";
import { rootSizeOf, windowOfSquare, type CellRange } from "../offsets/levels.js";
import { NO_VERTEX_PAINT, OffsetChunks, type OffsetChunkBuilder } from "../offsets/offsetChunks.js";
import { OffsetGrid, type OffsetGridData } from "../offsets/offsetGrid.js";
import type { LazySculptor } from "../sculpt/sculptor.js";
import type { Ground } from "./ground.js";

/** The default rules are suited to a grid of heights with this many steps along the longer side. */
const SURVEY_STEPS = 64;

export type OffsetWorkers = OffsetChunkBuilder & BrushRunner;

/** A heightmap whose samples are moved in any direction. It is kept as a grid, and drawn and queried as a mesh. */
export function createOffsetGround(data: OffsetGridData, measured: Measures, workers: OffsetWorkers): Ground {
    const grid = new OffsetGrid(data);
    const { lattice } = grid;
    const measures = new GridMeasures(grid, measured);
    const root = { column: 0, row: 0, size: rootSizeOf(lattice) };
    const bounds = measures.boundsOf(root);
    const covered = new GrowingArea(bounds);
    const chunks = new OffsetChunks(grid, measures, workers);
    const leaves = new GridLeaves(grid, measures, bounds);
    const surface = new MeshSurface(leaves);
    const events = new GroundEvents();
    const refresh = (cells: CellRange): void => {
        measures.measure(cells);
        covered.include(measures.boundsOf(root));
        leaves.forget(cells);
        chunks.noteMoved(cells);
    };
    const sculptor: LazySculptor = {
        async loadAsync() {
            const { GridSculptor } = await import("../offsets/gridSculptor.js");
            sculptor.loaded ??= new GridSculptor({ grid, leaves, events, refresh }, workers);
            return sculptor.loaded;
        },
    };
    return {
        area: covered.area,
        cellSize: { x: lattice.cellX, z: lattice.cellZ },
        chunks,
        surface,
        parts: { tree: treeOfGrid(grid, measures, workers), paint: NO_VERTEX_PAINT },
        shadowCasting: { from: "copy", loadAsync: (_tolerance, signal) => chunks.loadCastersAsync(signal) },
        edits: { unsupported: {}, paintShape: "ball", sculptor },
        events,
        async sampleHeightsAsync() {
            const positions = grid.readSource(windowOfSquare(lattice, root, root.size / SURVEY_STEPS));
            const heights = positions.filter((value, at) => at % 3 === 1 && !Number.isNaN(value));
            // As on a mesh, the heights are kept clear of a sea.
            return heights.map((height) => Math.max(height, Number.EPSILON));
        },
        setSoilPlan(plan) {
            chunks.plan = plan;
            surface.setSoils(new VertexSoils(plan, NO_VERTEX_PAINT));
        },
        placeAsync: (request, signal) => surface.placeAsync(request, signal),
        dispose() {
            surface.dispose();
            chunks.dispose();
        },
    };
}
