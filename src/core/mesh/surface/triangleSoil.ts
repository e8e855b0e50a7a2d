import type { Triple } from "../../exactSurface.js";
import { addWeights } from "../../soil/soilMixer.js";
import { MAX_SOILS } from "../../soil/soilPlan.js";
import { takesFaceNormal } from "../cornerNormals.js";
import type { VertexSoils } from "../vertexSoils.js";
import type { Leaf } from "./leaf.js";

const normal: Triple = new Float64Array(3);
const barycentric: Triple = new Float64Array(3);
const totals = new Float64Array(MAX_SOILS);

/** The approximate distance, in metres, from a point to a triangle. It is Infinity if the triangle has no area. */
export function distanceToTriangle(leaf: Leaf, triangle: number, point: Triple): number {
    if (!locate(leaf, triangle, point)) return Infinity;
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) {
        let gap = -point[axis];
        for (let corner = 0; corner < 3; corner++)
            gap += barycentric[corner] * leaf.positions[3 * leaf.indices[3 * triangle + corner] + axis];
        squared += gap * gap;
    }
    return Math.sqrt(squared);
}

/** The soil with the most weight at a point on a triangle. As in rendering, soils are mixed at the corners and interpolated. */
export function soilOnTriangle(leaf: Leaf, triangle: number, point: Triple, soils: VertexSoils): number {
    const { positions, normals, colors } = leaf.part;
    const { mixer } = soils;
    locate(leaf, triangle, point);
    totals.fill(0);
    for (let corner = 0; corner < 3; corner++) {
        const vertex = leaf.indices[3 * triangle + corner];
        const upward = takesFaceNormal(normals, vertex, normal) ? normal[1] : normals[4 * vertex + 1] / 127;
        soils.mix(positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2], upward, 1, colors, vertex);
        addWeights(mixer, 0, totals, 0, barycentric[corner]);
    }
    let heaviest = 0;
    for (let soil = 1; soil < MAX_SOILS; soil++) if (totals[soil] > totals[heaviest]) heaviest = soil;
    return heaviest;
}

/** Writes the unit normal to `normal`, and the point's barycentric coordinates, clamped at 0, to `barycentric`. */
function locate(leaf: Leaf, triangle: number, point: Triple): boolean {
    const { positions, indices } = leaf;
    leaf.readNormal(triangle, normal);
    const size = Math.sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    for (let axis = 0; axis < 3; axis++) normal[axis] /= size;
    let total = 0;
    for (let corner = 0; corner < 3; corner++) {
        const b = 3 * indices[3 * triangle + ((corner + 1) % 3)];
        const c = 3 * indices[3 * triangle + ((corner + 2) % 3)];
        let area = 0;
        for (let axis = 0; axis < 3; axis++) {
            const u = (axis + 1) % 3;
            const v = (axis + 2) % 3;
            area +=
                normal[axis] *
                ((positions[c + u] - point[u]) * (positions[b + v] - point[v]) -
                    (positions[c + v] - point[v]) * (positions[b + u] - point[u]));
        }
        barycentric[corner] = Math.max(area, 0);
        total += barycentric[corner];
    }
    for (let corner = 0; corner < 3; corner++) barycentric[corner] /= total;
    return total > 0;
}
