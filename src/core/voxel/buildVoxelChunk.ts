import { Box } from "../box.js";
import { FULL_SCALE, SEAMLESS, VERTEX_SIZE, type ChunkData } from "../tree/chunkData.js";
import type { Point } from "../point.js";
import { applyEdits, type Brick } from "./blockEdits.js";
import { cellSizeOf, generateVolume, type Levels } from "./generateVolume.js";
import { GreedyMesher } from "./greedyQuads.js";
import { QuadList } from "./quads.js";
import { AIR, type ColumnGenerator, type Layers } from "./volume.js";
import { weaveQuads } from "./weaveQuads.js";

/** A neighbour of another level can have its surface this many cells from where this chunk would. */
const LEVEL_REACH = 4;

export interface VoxelJob extends Levels {
    /** The least block, and how many there are along a side. */
    corner: Point;
    side: number;
    layers: Layers;
    bricks: Brick[];
}

export function buildVoxelChunk(job: VoxelJob, generator: ColumnGenerator): ChunkData {
    const { corner, side, layers } = job;
    const cell = cellSizeOf(job);
    const cells = side / cell;
    const size = { x: cells, y: Math.min(cells, Math.ceil((layers.maxY - corner.y) / cell)), z: cells };
    const volume = generateVolume(generator, corner, size, job, layers);
    applyEdits(volume, corner, cell, job.bricks);
    const mesher = new GreedyMesher(volume);
    // Ambient occlusion has faded out where cells are larger than a block, and they merge better without it.
    const surface = mesher.surface(cell === 1);
    const isSolid = surface.length === 0 && volume.cells[volume.indexOf(0, 0, 0)] !== AIR;
    const hasBorders = surface.length > 0 || (isSolid && isNearAir(job, generator));
    const isBeyondWorld = [false, false, corner.y === layers.minY, corner.y + side >= layers.maxY, false, false];
    const borders = isBeyondWorld.map((isBeyond, face) => (hasBorders && !isBeyond ? mesher.border(face) : new QuadList()));
    const [first, ...more] = hasBorders
        ? weaveQuads([surface, ...borders], size, cells)
        : [{ vertices: new Uint16Array(), indices: new Uint16Array() }];

    const bounds = new Box(corner.x, corner.y, corner.z, corner.x + side, corner.y + size.y * cell, corner.z + side);
    if (surface.length > 0) {
        const top = Math.max(...[first, ...more].map(({ vertices }) => highestOf(vertices)));
        bounds.maxY = Math.min(bounds.maxY, corner.y + (side * top) / FULL_SCALE + (cell > 1 ? 2 * cell : 0));
    }
    return {
        ...SEAMLESS,
        ...first,
        more,
        origin: [corner.x, corner.y, corner.z],
        span: [side, side, side],
        bounds,
        error: 0,
        cells,
        generationLevel: job.log,
        hasSoils: true,
    };
}

function highestOf(vertices: ChunkData["vertices"]): number {
    let top = 0;
    for (let at = 1; at < vertices.length; at += VERTEX_SIZE) top = Math.max(top, vertices[at]);
    return top;
}

/** Looks over a wider box, coarsely. */
function isNearAir({ corner, side, layers, bricks, ...levels }: VoxelJob, generator: ColumnGenerator): boolean {
    const log = Math.log2(cellSizeOf(levels) * LEVEL_REACH);
    const count = Math.ceil(side / 2 ** log);
    const volume = generateVolume(generator, corner, { x: count, y: count, z: count }, { lod: log, log }, layers);
    for (let column = volume.indexOf(-1, -1, -1); column < volume.cells.length; column += volume.strides[0]) {
        if (volume.cells.subarray(column, column + count + 2).includes(AIR)) return true;
    }
    return bricks.length > 0;
}
