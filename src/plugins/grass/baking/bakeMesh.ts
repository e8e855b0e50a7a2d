// Draws the parts of a mesh from above, so that the highest floor wins. As on the GPU, shading is interpolated between vertices.
import { splitAtCreases, type Wedges } from "../../../core/mesh/cornerNormals.js";
import type { MeshPart, VertexPaint } from "../../../core/mesh/meshData.js";
import { rasterise } from "../../../core/mesh/rasterise.js";
import { NEAR_WORDS, writeColors, writeNormals } from "../../../core/mesh/vertexAttributes.js";
import { sampleImage } from "../../../core/soil/colorCover.js";
import type { Area, MapImage, SoilPlan } from "../../../core/soil/soilPlan.js";
import { FIT_DIVISIONS, TILE_CELLS, TILE_TEXELS, withBorder, type BakedTile, type TileRequest } from "./tileLayout.js";
import { SHADING, TileWriter, toSignedByte } from "./tileWriter.js";

export interface MeshJob extends TileRequest {
    plan: SoilPlan;
    paint: VertexPaint;
    colorMap: MapImage | undefined;
    parts: MeshPart[];
}

/** A square grid of points, each with the height of the highest floor that has been drawn there. */
class Raster {
    public readonly heights: Float64Array;

    /** The points are at the centres of the texels that divide `area`. */
    public constructor(
        public readonly area: Area,
        private readonly _size: number,
    ) {
        this.heights = new Float64Array(_size * _size).fill(NaN);
    }

    /** Calls `onTop` for each point that a triangle raises, with the triangle's wedges and their weights there. */
    public draw(part: MeshPart, wedges: Wedges, onTop?: (at: number, corners: number[], weights: number[]) => void): void {
        const { area, heights, _size: size } = this;
        const { positions } = part;
        for (let first = 0; first < wedges.corners.length; first += 3) {
            const corners = [...wedges.corners.subarray(first, first + 3)];
            const starts = corners.map((wedge) => 3 * wedges.vertices[wedge]);
            const across = starts.map((start) => ((positions[start] - area.x) / area.width) * size - 0.5);
            const down = starts.map((start) => ((positions[start + 2] - area.z) / area.depth) * size - 0.5);
            rasterise(across, down, { columns: size, rows: size }, (column, row, towardsB, towardsC) => {
                const at = row * size + column;
                const weights = [1 - towardsB - towardsC, towardsB, towardsC];
                const height = weights.reduce((sum, weight, corner) => sum + weight * positions[starts[corner] + 1], 0);
                if (height <= heights[at]) return;
                heights[at] = height;
                onTop?.(at, corners, weights);
            });
        }
    }
}

export function bakeMesh(job: MeshJob): BakedTile | undefined {
    const steps = TILE_CELLS * FIT_DIVISIONS;
    const fine = new Raster(grown(job.area, 0.5 / steps), steps + 1);
    const texels = new Raster(withBorder(job.area), TILE_TEXELS);
    const shading = new Float64Array(SHADING.size * TILE_TEXELS ** 2);
    for (const whole of job.parts) {
        const part = { ...whole, indices: trianglesOver(whole, texels.area), firstSkirtIndex: undefined };
        if (part.indices.length === 0) continue;
        const wedges = splitAtCreases(part, false);
        const values = shadeWedges(job, part, wedges);
        fine.draw(part, wedges);
        texels.draw(part, wedges, (at, corners, weights) => {
            for (let index = 0; index < SHADING.size; index++) {
                let sum = 0;
                for (let corner = 0; corner < 3; corner++)
                    sum += weights[corner] * values[SHADING.size * corners[corner] + index];
                shading[SHADING.size * at + index] = sum;
            }
        });
    }
    const writer = new TileWriter(job);
    writeShading(shading, texels.area, job.colorMap, writer);
    writer.fitCells(fine.heights, FIT_DIVISIONS);
    return writer.finish();
}

/** Adds a share of an area's size to each of its sides. */
function grown({ x, z, width, depth }: Area, share: number): Area {
    return { x: x - share * width, z: z - share * depth, width: (1 + 2 * share) * width, depth: (1 + 2 * share) * depth };
}

/** The indices of the triangles whose bounds reach into an area. */
function trianglesOver({ positions, indices, firstSkirtIndex = indices.length }: MeshPart, area: Area): Uint16Array {
    const kept: number[] = [];
    const reaches = (first: number, axis: number, start: number, length: number): boolean => {
        const a = positions[3 * indices[first] + axis];
        const b = positions[3 * indices[first + 1] + axis];
        const c = positions[3 * indices[first + 2] + axis];
        return Math.max(a, b, c) >= start && Math.min(a, b, c) <= start + length;
    };
    for (let first = 0; first < firstSkirtIndex; first += 3) {
        if (reaches(first, 0, area.x, area.width) && reaches(first, 2, area.z, area.depth))
            kept.push(...indices.subarray(first, first + 3));
    }
    return Uint16Array.from(kept);
}

/** Shades each wedge with the code that shades the ground's own vertices. */
function shadeWedges({ plan, paint, isGrassy }: MeshJob, part: MeshPart, wedges: Wedges): Float32Array {
    const stride = 4 * NEAR_WORDS;
    const attributes = new Uint8Array(stride * wedges.vertices.length);
    writeNormals(attributes, wedges, part.sky);
    const weights = writeColors(attributes, wedges, part, { plan, paint, error: 0, withSoils: true })!;
    const values = new Float32Array(SHADING.size * wedges.vertices.length);
    wedges.vertices.forEach((vertex, wedge) => {
        const [normalX, , normalZ, occlusion, red, green, blue, grain] = attributes.subarray(stride * wedge);
        const soils = weights.subarray(wedge * isGrassy.length, (wedge + 1) * isGrassy.length);
        const total = soils.reduce((sum, weight) => sum + weight * weight, 0);
        const grassy = soils.reduce((sum, weight, soil) => sum + (isGrassy[soil] ? weight * weight : 0), 0);
        const skyX = part.sky ? toSignedByte(part.sky[4 * vertex] / 127) : normalX;
        const skyZ = part.sky ? toSignedByte(part.sky[4 * vertex + 2] / 127) : normalZ;
        const at = SHADING.size * wedge;
        values.set([red, green, blue, (255 * grassy) / total], at + SHADING.color);
        values.set([normalX, normalZ, grain], at + SHADING.normal);
        values.set([skyX, skyZ, occlusion], at + SHADING.sky);
    });
    return values;
}

function writeShading(shading: Float64Array, area: Area, colorMap: MapImage | undefined, writer: TileWriter): void {
    for (let row = 0; row < TILE_TEXELS; row++) {
        for (let column = 0; column < TILE_TEXELS; column++) {
            const values = shading.subarray(SHADING.size * (row * TILE_TEXELS + column));
            const x = area.x + ((column + 0.5) / TILE_TEXELS) * area.width;
            const z = area.z + ((row + 0.5) / TILE_TEXELS) * area.depth;
            if (colorMap) layColorMap(values, sampleImage(colorMap, x, z));
            writer.setShading(column, row, values);
        }
    }
}

/** Under a colour map, a mesh's vertices hold in place of the grain how much of the map paint leaves to be seen. */
function layColorMap(values: Float64Array, color: Float64Array): void {
    const shown = values[SHADING.grain] / 255;
    const kept = 1 - (shown * color[3]) / 255;
    for (let channel = 0; channel < 3; channel++) values[channel] = values[channel] * kept + shown * color[channel];
    values[SHADING.grain] = toSignedByte(-kept);
}
