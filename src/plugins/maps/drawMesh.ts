// Draws a part of a mesh from above. As on the GPU, soils are mixed at the vertices, and interpolated between them.
import { splitAtCreases, type Wedges } from "../../core/mesh/cornerNormals.js";
import { rasterise } from "../../core/mesh/rasterise.js";
import { VertexSoils } from "../../core/mesh/vertexSoils.js";
import { Appearance } from "../../core/soil/appearance.js";
import { sampleImage } from "../../core/soil/colorCover.js";
import { addWeights } from "../../core/soil/soilMixer.js";
import { packPixel, type DrawnPiece, type MeshJob } from "./mapJobs.js";

/** A vertex's values are red, green and blue. Then comes the weight of each soil, or the share of the colour map that may show. */
const AFTER_COLOR = 3;

export function drawMesh(job: MeshJob): DrawnPiece {
    const { piece, part } = job;
    const wedges = splitAtCreases({ ...part, indices: part.indices.subarray(0, part.firstSkirtIndex) }, false);
    const stride = AFTER_COLOR + (job.kind === "tile" ? job.plan.looks.length : 1);
    const values = shadeWedges(job, wedges, stride);
    const pixels = new Int32Array(piece.columns * piece.rows);
    const heights = new Float32Array(pixels.length).fill(-Infinity);
    const blended = new Float64Array(stride);
    for (let first = 0; first < wedges.corners.length; first += 3) {
        const [a, b, c] = wedges.corners.subarray(first, first + 3);
        const corners = [a, b, c].map((wedge) => 3 * wedges.vertices[wedge]);
        const [heightA, heightB, heightC] = corners.map((corner) => part.positions[corner + 1]);
        const across = corners.map((corner) => ((part.positions[corner] - piece.x) / piece.width) * piece.columns - 0.5);
        const down = corners.map((corner) => ((part.positions[corner + 2] - piece.z) / piece.depth) * piece.rows - 0.5);
        rasterise(across, down, piece, (column, row, towardsB, towardsC) => {
            const at = row * piece.columns + column;
            const towardsA = 1 - towardsB - towardsC;
            const height = towardsA * heightA + towardsB * heightB + towardsC * heightC;
            if (height <= heights[at]) return;
            heights[at] = height;
            for (let index = 0; index < stride; index++) {
                blended[index] =
                    towardsA * values[a * stride + index] +
                    towardsB * values[b * stride + index] +
                    towardsC * values[c * stride + index];
            }
            pixels[at] = job.kind === "tile" ? tilePixelOf(blended) : colorPixelOf(blended, job, column, row);
        });
    }
    return { pixels, heights };
}

function shadeWedges({ kind, plan, paint, part }: MeshJob, { vertices, normals, spacing }: Wedges, stride: number): Float32Array {
    const { positions } = part;
    // The mesh keeps its own tint when the tile map is read back, so the map leaves that out.
    const isTintLeftOut = kind === "tile" && paint.kind !== "weights";
    const colors = isTintLeftOut ? part.colors?.map((value, at) => (at % 4 === 3 ? value : 255)) : part.colors;
    const soils = new VertexSoils(plan, paint);
    const { mixer } = soils;
    const look = new Appearance(mixer, false);
    const values = new Float32Array(vertices.length * stride);
    vertices.forEach((vertex, wedge) => {
        const at = wedge * stride;
        soils.mix(
            positions[3 * vertex],
            positions[3 * vertex + 1],
            positions[3 * vertex + 2],
            normals[3 * wedge + 1],
            1,
            colors,
            vertex,
        );
        if (kind === "tile") {
            for (let channel = 0; channel < 3; channel++) values[at + channel] = 255 * mixer.tint[channel][0];
            addWeights(mixer, 0, values, at + AFTER_COLOR);
            return;
        }
        mixer.block.spacing = spacing / 2;
        look.read();
        for (let channel = 0; channel < 4; channel++) values[at + channel] = (look.colors[0] >>> (8 * channel)) & 255;
    });
    return values;
}

function tilePixelOf(values: Float64Array): number {
    let best = AFTER_COLOR;
    for (let index = best + 1; index < values.length; index++) if (values[index] > values[best]) best = index;
    return packPixel(values[0], values[1], values[2], best - AFTER_COLOR);
}

function colorPixelOf(values: Float64Array, { colorMap, piece }: MeshJob, column: number, row: number): number {
    if (colorMap) {
        const x = piece.x + ((column + 0.5) / piece.columns) * piece.width;
        const z = piece.z + ((row + 0.5) / piece.rows) * piece.depth;
        const color = sampleImage(colorMap, x, z);
        const shown = values[AFTER_COLOR] / 255;
        for (let channel = 0; channel < 3; channel++)
            values[channel] = values[channel] * (1 - (shown * color[3]) / 255) + shown * color[channel];
    }
    return packPixel(values[0], values[1], values[2], 255);
}
