// Meshes, tiles and blocks have no grid of heights, and are exact only near a camera. So their heights come from what is drawn.
import { FULL_SCALE, piecesOf, VERTEX_SIZE, type ChunkData, type ChunkPiece } from "../../../core/tree/chunkData.js";
import { yieldAsync } from "../../../core/yieldAsync.js";
import { boundsOf, WINDOW_SIZE, type FieldLayout, type FieldWindow } from "./fieldLayout.js";

/** About a millisecond's worth. */
const INDICES_PER_TASK = 100_000;
/** A texel this near to a triangle's edge, as a share of the triangle, is inside it. */
const EDGE_TOLERANCE = 1e-5;

/** The height of the topmost triangle at each of a window's texels, or NaN where there is none. */
export async function rasterizeChunksAsync(chunks: ChunkData[], layout: FieldLayout, window: FieldWindow): Promise<Float32Array> {
    const heights = new Float32Array(WINDOW_SIZE ** 2).fill(NaN);
    let indexCount = 0;
    for (const chunk of chunks) {
        for (const piece of piecesOf(chunk)) {
            const points = toTexels(chunk, piece, layout, window);
            const { indices } = piece;
            for (let at = 0; at < indices.length; at += 3)
                drawTriangle(heights, points, 3 * indices[at], 3 * indices[at + 1], 3 * indices[at + 2]);
            indexCount += indices.length;
            if (indexCount < INDICES_PER_TASK) continue;
            indexCount = 0;
            await yieldAsync();
        }
    }
    return heights;
}

/** A column, a height and a row for each vertex. */
function toTexels({ origin, span }: ChunkData, { vertices }: ChunkPiece, layout: FieldLayout, window: FieldWindow): Float32Array {
    const { minX, minZ } = boundsOf(layout, window);
    const unit = vertices.BYTES_PER_ELEMENT === 2 ? 1 / FULL_SCALE : 1;
    const stepX = window.stride * layout.texelX;
    const stepZ = window.stride * layout.texelZ;
    const points = new Float32Array((3 * vertices.length) / VERTEX_SIZE);
    for (let from = 0, to = 0; from < vertices.length; from += VERTEX_SIZE, to += 3) {
        points[to] = (origin[0] + span[0] * unit * vertices[from] - minX) / stepX;
        points[to + 1] = origin[1] + span[1] * unit * vertices[from + 1];
        points[to + 2] = (origin[2] + span[2] * unit * vertices[from + 2] - minZ) / stepZ;
    }
    return points;
}

/** `a`, `b` and `c` are where the corners start in `points`. */
function drawTriangle(heights: Float32Array, points: Float32Array, a: number, b: number, c: number): void {
    const left = Math.max(Math.ceil(Math.min(points[a], points[b], points[c])), 0);
    const right = Math.min(Math.max(points[a], points[b], points[c]), WINDOW_SIZE - 1);
    if (left > right) return;
    const near = Math.max(Math.ceil(Math.min(points[a + 2], points[b + 2], points[c + 2])), 0);
    const far = Math.min(Math.max(points[a + 2], points[b + 2], points[c + 2]), WINDOW_SIZE - 1);
    const toBX = points[b] - points[a];
    const toBZ = points[b + 2] - points[a + 2];
    const toCX = points[c] - points[a];
    const toCZ = points[c + 2] - points[a + 2];
    const doubleArea = toBX * toCZ - toBZ * toCX;
    if (doubleArea === 0) return;

    for (let row = near; row <= far; row++) {
        for (let column = left; column <= right; column++) {
            const x = column - points[a];
            const z = row - points[a + 2];
            const shareB = (x * toCZ - z * toCX) / doubleArea;
            const shareC = (z * toBX - x * toBZ) / doubleArea;
            if (Math.min(shareB, shareC, 1 - shareB - shareC) < -EDGE_TOLERANCE) continue;
            const height = points[a + 1] + shareB * (points[b + 1] - points[a + 1]) + shareC * (points[c + 1] - points[a + 1]);
            const at = row * WINDOW_SIZE + column;
            if (!(heights[at] >= height)) heights[at] = height;
        }
    }
}
