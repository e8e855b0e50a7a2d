import { heightInCell } from "../../../core/heightfield/cell.js";
import type { Lattice, SampleWindow, Samples, Square } from "../../../core/heightfield/lattice.js";
import { mixPage } from "../../../core/heightfield/mixPage.js";
import { PageGrid } from "../../../core/heightfield/pageGrid.js";
import { Sites } from "../../../core/heightfield/sites.js";
import { Appearance } from "../../../core/soil/appearance.js";
import { sampleImage } from "../../../core/soil/colorCover.js";
import { ALL_READERS } from "../../../core/soil/layerReaders.js";
import { BLOCK_PLACES } from "../../../core/soil/placeBlock.js";
import { SoilMixer } from "../../../core/soil/soilMixer.js";
import type { MapImage, SoilPlan } from "../../../core/soil/soilPlan.js";
import { FIT_DIVISIONS, TILE_CELLS, TILE_TEXELS, withBorder, type BakedTile, type TileRequest } from "./tileLayout.js";
import { SHADING, TileWriter, toSignedByte } from "./tileWriter.js";

/** Rounding may put a tile's edge this many cells beyond the map's. */
const EDGE_SLACK = 1e-6;

export interface HeightfieldJob extends TileRequest {
    plan: SoilPlan;
    lattice: Lattice;
    /** The soils are mixed for this square of cells, at this many texels a side. */
    square: Square;
    texels: number;
    window: SampleWindow;
    samples: Samples;
    /** The part of the ground's own sky image that lies under the tile. */
    sky: MapImage | undefined;
}

/** Where a tile's cells divide the map's alike along both axes, their triangles are the exact surface. */
export function bakeHeightfield(job: HeightfieldJob): BakedTile | undefined {
    const { area, lattice } = job;
    const writer = new TileWriter(job);
    writeShading(job, writer);
    const cellsAcross = area.width / lattice.cellX;
    const isExact = cellsAcross <= TILE_CELLS && cellsAcross === area.depth / lattice.cellZ;
    const divisions = isExact ? 1 : FIT_DIVISIONS;
    writer.fitCells(readHeights(job, TILE_CELLS * divisions), divisions);
    return writer.finish();
}

function writeShading(job: HeightfieldJob, writer: TileWriter): void {
    const { colors, normals } = mixSoils(job);
    const { x, z, width, depth } = withBorder(job.area);
    const values = new Float64Array(SHADING.size);
    for (let row = 0; row < TILE_TEXELS; row++) {
        for (let column = 0; column < TILE_TEXELS; column++) {
            const texelX = x + ((column + 0.5) / TILE_TEXELS) * width;
            const texelZ = z + ((row + 0.5) / TILE_TEXELS) * depth;
            values.set(sampleImage(colors, texelX, texelZ), SHADING.color);
            values.set(sampleImage(normals, texelX, texelZ), SHADING.normal);
            if (job.sky) values.set(sampleImage(job.sky, texelX, texelZ), SHADING.sky);
            else values.set([values[SHADING.normal], values[SHADING.normal + 1], 255], SHADING.sky);
            writer.setShading(column, row, values);
        }
    }
}

/** Mixes the soils as the ground's own pages do. The two images are laid out as a tile's colour and normal layers are. */
function mixSoils(job: HeightfieldJob): Record<"colors" | "normals", MapImage> {
    const grid = new PageGrid(job.lattice, job.square, job.texels, 0);
    const sites = new Sites(grid, job.window, job.samples);
    const mixer = new SoilMixer(job.plan, ALL_READERS);
    const look = new Appearance(mixer, false);
    const colors = new Uint8Array(4 * grid.size ** 2);
    const normals = new Uint8Array(colors.length);
    mixPage(sites, mixer, (first) => {
        const { count, columns } = mixer.block;
        look.read();
        for (let place = 0; place < count; place++) {
            const texel = first + Math.floor(place / columns) * grid.size + (place % columns);
            const color = look.colors[place];
            const upward = 1 / Math.hypot(1, sites.slopeX[texel], sites.slopeZ[texel]);
            for (let channel = 0; channel < 3; channel++) colors[4 * texel + channel] = color >> (8 * channel);
            colors[4 * texel + 3] = Math.round(255 * coverAt(mixer, place, job.isGrassy));
            normals[4 * texel] = Math.round(toSignedByte(-sites.slopeX[texel] * upward));
            normals[4 * texel + 1] = Math.round(toSignedByte(-sites.slopeZ[texel] * upward));
            normals[4 * texel + 2] = color >>> 24;
        }
    });
    const frame = { ...grid.area, columns: grid.size, rows: grid.size };
    return { colors: { ...frame, pixels: colors }, normals: { ...frame, pixels: normals } };
}

/** The share of what is seen at a place that is grassy. As in the ground's shader, weights are squared unless a splat map gave them. */
function coverAt({ ids, weights, count, hasSplat }: SoilMixer, place: number, isGrassy: boolean[]): number {
    let grassy = 0;
    let total = 0;
    for (let index = 0; index < count; index++) {
        const weight = weights[index * BLOCK_PLACES + place];
        const shown = hasSplat ? weight : weight * weight;
        total += shown;
        if (isGrassy[ids[index]]) grassy += shown;
    }
    return grassy / total;
}

/** The heights on a grid of `steps` by `steps` over the tile. They are NaN in holes and off the map. */
function readHeights({ area, lattice, window, samples }: HeightfieldJob, steps: number): Float64Array {
    const columns = locate(area.x - lattice.originX, area.width, steps, lattice.cellX, window.columns);
    const rows = locate(area.z - lattice.originZ, area.depth, steps, lattice.cellZ, window.rows);
    const across = window.columns.length;
    const { heights } = samples;
    return new Float64Array((steps + 1) ** 2).map((_, at) => {
        const column = columns[at % (steps + 1)];
        const row = rows[Math.floor(at / (steps + 1))];
        if (!column || !row) return NaN;
        const near = row.index * across + column.index;
        const far = near + across;
        return heightInCell(heights[near], heights[near + 1], heights[far], heights[far + 1], column.share, row.share);
    });
}

/** For each of the evenly spaced points along one axis: the sample before it, and how far it lies towards the next. */
function locate(
    start: number,
    length: number,
    steps: number,
    cell: number,
    samples: Float64Array,
): ({ index: number; share: number } | undefined)[] {
    return Array.from({ length: steps + 1 }, (_, step) => {
        const position = (start + (step / steps) * length) / cell;
        if (position < samples[0] - EDGE_SLACK || position > samples.at(-1)! + EDGE_SLACK) return undefined;
        const before = samples.findLastIndex((sample) => sample <= position + EDGE_SLACK);
        const index = Math.min(before, samples.length - 2);
        return { index, share: (position - samples[index]) / (samples[index + 1] - samples[index]) };
    });
}
