import type { Remote } from "comlink";
import type { Ground, MeshParts } from "../../core/ground/ground.js";
import { planOver, windowRound } from "../../core/heightfield/chunkJobs.js";
import type { EditableField } from "../../core/heightfield/heightField.js";
import type { HeightfieldChunks } from "../../core/heightfield/heightfieldChunks.js";
import { PageGrid } from "../../core/heightfield/pageGrid.js";
import { areaOf } from "../../core/mesh/meshArea.js";
import type { MeshNode } from "../../core/mesh/meshData.js";
import { checkOptionNames } from "../../core/optionNames.js";
import { describe } from "../../core/settings.js";
import { cutColorMap, planFor, type SoilPlan } from "../../core/soil/soilPlan.js";
import { TerrainError } from "../../core/terrainError.js";
import { areaForMap } from "../../material/soilMaps.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import { moved } from "../../workers/messages.js";
import { openPoolAsync } from "../../workers/workerPool.js";
import type { DrawnPiece, ExportedMap, MapExportOptions, MapKind, Piece } from "./mapJobs.js";
import type { MapsWorker } from "./maps.worker.js";

const DEFAULT_SIZE = 2048;
const LARGEST_SIZE = 8192;
/** With this many, a tile map of a rough heightfield gives back the same soil at 99% of places. */
const PIXELS_PER_CELL = 4;
/** Pixels along the side of a heightfield's piece. */
const PIECE_PIXELS = 128;
/** A mesh's node that is no wider than this many pixels has a vertex for about each of them, so its children are not needed. */
const FINE_ENOUGH_PIXELS = 64;
/** What a pixel with no ground under it says: leave the place to the rules, or to the soils' own colours. */
const NO_GROUND = { tile: -1, color: 0 };

interface Export {
    kind: MapKind;
    plan: SoilPlan;
    /** The whole image. */
    image: Piece;
    signal: AbortSignal;
}

interface Task {
    piece: Piece;
    drawAsync(worker: Remote<MapsWorker>): Promise<DrawnPiece>;
}

export async function exportMapAsync(
    context: TerrainContext,
    kind: MapKind,
    options: MapExportOptions = {},
): Promise<ExportedMap> {
    const { ground, soils, lifetime, origin, node } = context;
    const size = readSize(kind, options, ground);
    if (!ground.area) throw new TerrainError("A map covers the whole terrain, so an endless world cannot be exported as one.");
    // Sculpting can move a mesh's outline. The map follows it, so that it fits an exported GLB and the tiles baked from that.
    const area = areaForMap(ground.parts ? areaOf(ground.parts.tree.root.bounds) : ground.area);
    const longerSide = Math.max(area.width, area.depth);
    const [columns, rows] = [area.width, area.depth].map((side) => Math.max(Math.round((size * side) / longerSide), 1));
    const plan = soils.createPlan(false);
    if (kind === "tile") plan.colorMap = undefined;
    const job = { kind, plan, image: { ...area, left: 0, top: 0, columns, rows }, signal: lifetime };
    const tasks = ground.parts
        ? await meshTasksAsync(job, ground.parts)
        : heightfieldTasks(job, ground.heights!, ground.chunks as HeightfieldChunks);

    const pixels = new Int32Array(columns * rows).fill(NO_GROUND[kind]);
    const heights = ground.parts && new Float32Array(pixels.length).fill(-Infinity);
    const pool = await openPoolAsync<MapsWorker>("maps", { signal: lifetime, workersUrl: origin.options.workersUrl });
    try {
        const drawAsync = async ({ piece, drawAsync }: Task): Promise<void> =>
            paste(await pool.runAsync(drawAsync), piece, { pixels, heights }, columns);
        await Promise.all(tasks.map(drawAsync));
        const isTopDown = !node.getScene().useRightHandedSystem;
        const encodeAsync = (worker: Remote<MapsWorker>): Promise<Uint8Array> =>
            worker.encodePng(moved(new Uint8Array(pixels.buffer)), columns, rows, isTopDown);
        return { bytes: await pool.runAsync(encodeAsync, { attempts: 1 }) };
    } finally {
        pool.dispose();
    }
}

function readSize(kind: MapKind, options: MapExportOptions, { area, cellSize }: Ground): number {
    const call = kind === "tile" ? "exportTileMapAsync" : "exportColorMapAsync";
    if (typeof options !== "object") throw new TerrainError(`${call} takes { size }; got ${describe(options)}.`);
    checkOptionNames(call, options, ["size"]);
    const cells =
        kind === "tile" && area && cellSize ? Math.round(Math.max(area.width / cellSize.x, area.depth / cellSize.z)) : 0;
    const { size = Math.min(Math.max(PIXELS_PER_CELL * cells, DEFAULT_SIZE), LARGEST_SIZE) } = options;
    if (Number.isInteger(size) && size >= 1 && size <= LARGEST_SIZE) return size;
    throw new TerrainError(`size must be a whole number from 1 to ${LARGEST_SIZE}; got ${describe(size)}.`);
}

/** Where the parts of a mesh lie over each other, the highest shows. */
function paste(drawn: DrawnPiece, { left, top, columns, rows }: Piece, image: DrawnPiece, imageColumns: number): void {
    for (let row = 0, from = 0; row < rows; row++) {
        for (let to = (top + row) * imageColumns + left, end = to + columns; to < end; to++, from++) {
            if (image.heights) {
                if (drawn.heights![from] <= image.heights[to]) continue;
                image.heights[to] = drawn.heights![from];
            }
            image.pixels[to] = drawn.pixels[from];
        }
    }
}

/** The pixels from `left` and `top` up to `right` and `bottom`, as far as the image has them. */
function pieceOf(image: Piece, left: number, top: number, right: number, bottom: number): Piece {
    const first = { left: Math.max(left, 0), top: Math.max(top, 0) };
    const columns = Math.min(right, image.columns) - first.left;
    const rows = Math.min(bottom, image.rows) - first.top;
    const pixelX = image.width / image.columns;
    const pixelZ = image.depth / image.rows;
    const x = image.x + first.left * pixelX;
    const z = image.z + first.top * pixelZ;
    return { ...first, columns, rows, x, z, width: columns * pixelX, depth: rows * pixelZ };
}

function heightfieldTasks({ kind, plan, image }: Export, field: EditableField, chunks: HeightfieldChunks): Task[] {
    const { lattice } = field;
    const finestTexel = chunks.finestCellsPerTexel * Math.max(lattice.cellX, lattice.cellZ);
    const cellsX = lattice.lastColumn / image.columns;
    const cellsZ = lattice.lastRow / image.rows;
    // As on a page, a texel is a power of two of cells. It is no larger than a pixel's longer side.
    const cellsPerTexel = 2 ** Math.floor(Math.log2(Math.max(cellsX, cellsZ)));
    const taskFor = (piece: Piece): Task => ({
        piece,
        async drawAsync(worker) {
            const column = Math.floor((piece.left * cellsX) / cellsPerTexel) * cellsPerTexel;
            const row = Math.floor((piece.top * cellsZ) / cellsPerTexel) * cellsPerTexel;
            const texels = Math.ceil(Math.max(piece.columns * cellsX, piece.rows * cellsZ) / cellsPerTexel) + 1;
            const square = { column, row, size: texels * cellsPerTexel };
            const grid = new PageGrid(lattice, square, texels, 0);
            const window = windowRound(grid, Math.max(cellsPerTexel / 2, 1));
            const samples = field.readWindow?.(window) ?? { heights: await field.readHeightsAsync(window) };
            return worker.drawHeightfield(
                moved({ kind, piece, plan: planOver(plan, grid), lattice, square, texels, finestTexel, window, samples }),
            );
        },
    });
    const tasks: Task[] = [];
    for (let top = 0; top < image.rows; top += PIECE_PIXELS) {
        for (let left = 0; left < image.columns; left += PIECE_PIXELS)
            tasks.push(taskFor(pieceOf(image, left, top, left + PIECE_PIXELS, top + PIECE_PIXELS)));
    }
    return tasks;
}

async function meshTasksAsync({ kind, plan, image, signal }: Export, { tree, paint, whenComplete }: MeshParts): Promise<Task[]> {
    await whenComplete;
    const pixel = image.width / image.columns;
    const columnOf = (x: number): number => Math.floor((x - image.x) / pixel);
    const rowOf = (z: number): number => Math.floor(((z - image.z) / image.depth) * image.rows);
    const tasksUnder = (node: MeshNode): Task[] => {
        const { minX, maxX, minZ, maxZ } = node.bounds;
        const piece = pieceOf(image, columnOf(minX), rowOf(minZ), columnOf(maxX) + 1, rowOf(maxZ) + 1);
        if (!(piece.columns > 0 && piece.rows > 0)) return [];
        const isTooCoarse = Math.max(maxX - minX, maxZ - minZ) > FINE_ENOUGH_PIXELS * pixel;
        if (isTooCoarse && node.children.length > 0) return node.children.flatMap(tasksUnder);
        const drawAsync: Task["drawAsync"] = async (worker) => {
            const part = await tree.loadAsync(node, signal);
            const colorMap = plan.colorMap && cutColorMap(plan.colorMap, piece, pixel);
            // Vertices can lie beyond the piece, which ends with the image.
            const area = areaOf(node.bounds);
            return worker.drawMesh({ kind, piece, plan: planFor(plan, area, 0), colorMap, part, paint });
        };
        return [{ piece, drawAsync }];
    };
    return tasksUnder(tree.root);
}
