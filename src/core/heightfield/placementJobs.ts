import type { EditableField } from "./heightField.js";
import { windowOver, type Lattice, type SampleWindow, type Samples } from "./lattice.js";
import { curvatureReach } from "./sites.js";
import type { Overlay } from "./stack/overlay.js";
import { planFor, type Area, type SoilPlan } from "../soil/soilPlan.js";
import { joinRecords, type Placed, type PlacementRequest } from "../scatter/placement.js";

/** Cells along the side of the largest window that one job copies. */
const MAX_JOB_CELLS = 256;

/** The soils, as `getSoilAtCoordinates` reads them. */
export interface SoilQuery {
    plan: SoilPlan;
    cellsPerTexel: number;
}

export interface PlacementJob extends SoilQuery, Overlay {
    request: PlacementRequest;
    /** The part of the request's area that this job fills. */
    part: Area;
    lattice: Lattice;
    /** Left out where the worker generates the ground. */
    copy?: { window: SampleWindow; samples: Samples };
}

/** Runs placement jobs. The job is made only when a worker is free, because that copies its samples. */
export interface Placer {
    /** Its workers can generate the ground, so a job on generated ground needs no samples, and may be of any size. */
    readonly canGenerate?: boolean;
    placeAsync(makeJob: () => PlacementJob, signal: AbortSignal): Promise<Float32Array>;
}

/** One job at a time, so that a wide request does not crowd out the chunks. */
export async function placeInJobsAsync(
    request: PlacementRequest,
    field: EditableField,
    soils: SoilQuery,
    placer: Placer,
    signal: AbortSignal,
): Promise<Placed> {
    const parts: Float32Array[] = [];
    const mostCells = placer.canGenerate && !field.readWindow ? Infinity : MAX_JOB_CELLS;
    for (const makeJob of jobsFor(request, field, soils, mostCells)) parts.push(await placer.placeAsync(makeJob, signal));
    return joinRecords(parts);
}

/** The samples that queries anywhere in an area can read. */
export function windowRound(area: Area, lattice: Lattice, cellsPerTexel: number): SampleWindow {
    const { originX, originZ, cellX, cellZ } = lattice;
    const corner = { column: Math.floor((area.x - originX) / cellX), row: Math.floor((area.z - originZ) / cellZ) };
    const over = (cells: number): SampleWindow =>
        windowOver(lattice, { ...corner, size: Math.ceil(cells) + 1 }, 1, curvatureReach(cellX, cellsPerTexel) + 2);
    return { stride: 1, columns: over(area.width / cellX).columns, rows: over(area.depth / cellZ).rows };
}

function jobsFor(request: PlacementRequest, field: EditableField, soils: SoilQuery, most: number): (() => PlacementJob)[] {
    const { lattice } = field;
    const { area } = request;
    const cut = (start: number, length: number, origin: number, cell: number, last: number): number[][] => {
        const end = Math.min(start + length, origin + last * cell);
        const spans: number[][] = [];
        for (let from = Math.max(start, origin + lattice.first * cell); from < end; from += most * cell) {
            spans.push([from, Math.min(most * cell, end - from)]);
        }
        return spans;
    };
    const across = cut(area.x, area.width, lattice.originX, lattice.cellX, lattice.lastColumn);
    return cut(area.z, area.depth, lattice.originZ, lattice.cellZ, lattice.lastRow).flatMap(([z, depth]) =>
        across.map(([x, width]) => (): PlacementJob => {
            const part = { x, z, width, depth };
            const plan = planFor(request.rule.soilShares ? soils.plan : { ...soils.plan, maps: [] }, part, 0);
            // A job's arrays are moved to its worker, so each job needs its own.
            const job = { request: structuredClone(request), part, lattice, plan, cellsPerTexel: soils.cellsPerTexel };
            if (!field.readWindow && field.edits.size === 0 && !field.layers) return job;
            const samples = windowRound(part, lattice, soils.cellsPerTexel);
            if (!field.readWindow) return { ...job, ...field.overlayOf!(samples) };
            return { ...job, copy: { window: samples, samples: field.readWindow(samples) } };
        }),
    );
}
