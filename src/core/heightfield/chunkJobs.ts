// What the main thread copies for a worker, which keeps no map.
import { horizonsForChild } from "./skyCone.js";
import { cutColorMap, planFor, type SoilPlan } from "../soil/soilPlan.js";
import type { ChunkJob } from "./buildChunk.js";
import type { EditableField } from "./heightField.js";
import { windowOver, type SampleWindow, type Square } from "./lattice.js";
import { PAGE_GUTTER, PAGE_TEXELS } from "./levels.js";
import { PageGrid, pageGridFor, type PageKind } from "./pageGrid.js";
import type { QuadNode } from "./quadNode.js";
import { curvatureReach } from "./sites.js";
import type { Texels, TouchUpJob } from "./touchUp.js";

/** Skipping even every other sample can shave metres off a sharp crest, so nodes up to this many cells are fitted to all of them. */
const LARGEST_UNSTRIDED_NODE = 2048;
/** A draft is fitted to this many steps along a side. */
const DRAFT_STEPS = 128;

/** Where samples are free, a texel averages four cells. A root is wanted soon and seldom drawn for long, so it reads less. */
const isThorough = (node: QuadNode, field: EditableField): boolean =>
    node.parent !== undefined && field.readWindow !== undefined && !field.isInterpolated;
const strideOf = (node: QuadNode, field: EditableField): number =>
    Math.max(1, node.square.size / PAGE_TEXELS / (isThorough(node, field) ? 2 : 1));

function windowFor(grid: PageGrid, square: Square, stride: number): SampleWindow {
    const { lattice, gutter, cellsPerTexel } = grid;
    const reach = Math.max(gutter * cellsPerTexel, cellsPerTexel + curvatureReach(lattice.cellX, cellsPerTexel));
    return windowOver(lattice, square, stride, Math.ceil(reach / stride) + 1);
}

/** The window for a grid that lies anywhere: between samples, or over the lattice's edge. */
export function windowRound(grid: PageGrid, stride: number): SampleWindow {
    const { lattice, square } = grid;
    const snapped = (start: number, last: number): number =>
        stride * Math.floor(Math.max(Math.min(start, last - 1), lattice.first) / stride);
    const cells = {
        column: snapped(square.column, lattice.lastColumn),
        row: snapped(square.row, lattice.lastRow),
        size: stride * (Math.ceil(square.size / stride) + 1),
    };
    return windowFor(grid, cells, stride);
}

export function planOver(plan: SoilPlan, { area, cellsPerTexel, lattice }: PageGrid): SoilPlan {
    const texel = cellsPerTexel * Math.min(lattice.cellX, lattice.cellZ);
    return { ...planFor(plan, area, texel), colorMap: plan.colorMap && [cutColorMap(plan.colorMap, area, texel)] };
}

/** The samples if they are in memory, and otherwise what to lay over those that the worker generates. */
function contentOf(field: EditableField, area: SampleWindow): Pick<ChunkJob, "samples" | "edits" | "layers"> {
    return field.readWindow ? { samples: field.readWindow(area) } : field.overlayOf!(area);
}

/** Without a `page`, the job is for the triangles alone. */
export async function chunkJobAsync(
    node: QuadNode,
    field: EditableField,
    page?: { kind: PageKind; plan: SoilPlan; isFinest: boolean; isDraft: boolean },
): Promise<ChunkJob> {
    const { lattice } = field;
    const { square, parent } = node;
    const draftStride = page?.isDraft ? Math.max(1, square.size / DRAFT_STEPS) : undefined;
    // Where samples are free, a draft finds its horizons from the same ones as a full chunk, so that its children look the same.
    const stride = draftStride && !field.readWindow ? draftStride : strideOf(node, field);
    const job: ChunkJob = { lattice, square, window: windowOver(lattice, square, stride, 0) };
    if (page) {
        const grid = pageGridFor(page.kind, lattice, square);
        const inherited = parent?.data?.horizons;
        const [isRight, isFar] = [square.column, square.row].map((start) => start % (2 * square.size) !== 0);
        job.window = windowFor(grid, square, stride);
        job.page = {
            ...page,
            plan: planOver(page.plan, grid),
            horizons: inherited && horizonsForChild(inherited, PAGE_GUTTER, isRight, isFar),
        };
    }
    const isUnstrided = isThorough(node, field) && square.size <= LARGEST_UNSTRIDED_NODE;
    const meshStride = draftStride ?? (isUnstrided ? 1 : stride);
    if (meshStride !== stride) {
        const area = windowOver(lattice, square, meshStride, 0);
        job.fitted = { window: area, heights: await field.readHeightsAsync(area) };
    }
    return { ...job, ...contentOf(field, job.window), residual: field.residual?.(square, meshStride) };
}

export function touchUpJob(
    node: QuadNode,
    field: EditableField,
    kind: PageKind,
    texels: Texels,
    changed: Texels[],
    plan: SoilPlan,
): TouchUpJob {
    const { lattice } = field;
    const { gutter, cellsPerTexel } = pageGridFor(kind, lattice, node.square);
    const square = {
        column: node.square.column + (texels.column - gutter) * cellsPerTexel,
        row: node.square.row + (texels.row - gutter) * cellsPerTexel,
        size: texels.size * cellsPerTexel,
    };
    const grid = new PageGrid(lattice, square, texels.size, 0);
    // The window keeps to the samples that the whole page was baked from.
    const area = windowRound(grid, strideOf(node, field));
    const parts = changed.map(({ column, row, size }) => ({ column: column - texels.column, row: row - texels.row, size }));
    return {
        lattice,
        kind,
        square,
        texels: texels.size,
        parts,
        window: area,
        plan: planOver(plan, grid),
        ...contentOf(field, area),
    };
}
