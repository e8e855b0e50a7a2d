import { Appearance } from "../soil/appearance.js";
import type { SoilPlan } from "../soil/soilPlan.js";
import type { Extent } from "../tree/box.js";
import { FULL_SCALE, MESH_ATTRIBUTES, SEAMLESS, VERTEX_SIZE, type ChunkData } from "../tree/chunkData.js";
import { splitAtCreases, type Wedges } from "./cornerNormals.js";
import { gridOver, VERTEX_FLAG, type MeshPart, type VertexPaint } from "./meshData.js";
import { assignSoilTriples } from "./soilTriples.js";
import { VertexSoils } from "./vertexSoils.js";

const FAR_BYTES = 4 * MESH_ATTRIBUTES.far.length;
const NEAR_BYTES = FAR_BYTES + 4 * MESH_ATTRIBUTES.near.length;
/** What hides the sky also bounces light, so shade grows with the square of it, and this share reaches the deepest cave. */
const DARKEST = 0.16;

/** All but the part that a chunk is made from. */
export interface ChunkRecipe {
    /** Of the whole mesh, which sets the grid; and of this node. */
    whole: Extent;
    bounds: Extent;
    error: number;
    plan: SoilPlan;
    paint: VertexPaint;
    withSoils: boolean;
    /** Back faces are culled, so triangles that are seen from both sides need a reversed copy. */
    copiesBacks: boolean;
}

export interface MeshChunk extends ChunkData {
    /** Metres along a typical edge. */
    spacing: number;
}

/** A part's positions alone, for casting shadows. */
export function packPositions({ positions, indices }: MeshPart, whole: Extent, bounds: Extent, error: number): ChunkData {
    const all = Array.from({ length: positions.length / 3 }, (_, vertex) => vertex);
    return { ...SEAMLESS, ...quantise(positions, all, whole), indices, bounds, error };
}

export function buildMeshChunk(part: MeshPart, job: ChunkRecipe): MeshChunk {
    const { withSoils } = job;
    const wedges = splitAtCreases(part);
    if (job.copiesBacks) addBacks(wedges, part);
    const soils = job.plan.looks.length;
    const { bytes, weights } = shade(part, job, wedges);
    const copies = withSoils ? assignSoilTriples(wedges.corners, weights, soils) : undefined;
    const sources = copies?.vertices ?? wedges.vertices.map((_, wedge) => wedge);
    const stride = withSoils ? NEAR_BYTES : FAR_BYTES;
    const attributes = new Uint8Array(sources.length * stride);
    for (let vertex = 0; vertex < sources.length; vertex++) {
        for (let byte = 0; byte < stride; byte++) attributes[vertex * stride + byte] = bytes[sources[vertex] * NEAR_BYTES + byte];
        if (copies)
            writeSoils(attributes, vertex * stride + FAR_BYTES, copies.soilSets[vertex], weights, sources[vertex] * soils);
    }
    const corners = copies?.corners ?? wedges.corners;
    return {
        ...SEAMLESS,
        ...quantise(
            part.positions,
            sources.map((wedge) => wedges.vertices[wedge]),
            job.whole,
        ),
        attributes,
        hasSoils: withSoils,
        // Only copied backs can take a part past 16 bits.
        indices: sources.length > FULL_SCALE ? corners : Uint16Array.from(corners),
        bounds: job.bounds,
        error: job.error,
        spacing: wedges.spacing,
    };
}

function addBacks(wedges: Wedges, { normals }: MeshPart): void {
    const { corners, vertices } = wedges;
    const backs = new Map<number, number>();
    const added: number[] = [];
    for (let first = 0; first < corners.length; first += 3) {
        if (!(normals[4 * vertices[corners[first]] + 3] & VERTEX_FLAG.doubleSided)) continue;
        for (const wedge of corners.slice(first, first + 3).reverse()) {
            if (!backs.has(wedge)) {
                backs.set(wedge, vertices.push(vertices[wedge]) - 1);
                wedges.normals.push(...wedges.normals.slice(3 * wedge, 3 * wedge + 3).map((part) => -part));
            }
            added.push(backs.get(wedge)!);
        }
    }
    wedges.corners = Uint32Array.from([...corners, ...added]);
}

/** Each wedge's attributes, but for its soils; and its weight for every soil. */
function shade(
    part: MeshPart,
    { plan, paint, error, withSoils }: ChunkRecipe,
    { vertices, normals, spacing }: Wedges,
): { bytes: Uint8ClampedArray; weights: Float32Array } {
    const { positions, colors, sky } = part;
    const soils = new VertexSoils(plan, paint);
    const { mixer } = soils;
    const look = new Appearance();
    const bytes = new Uint8ClampedArray(vertices.length * NEAR_BYTES);
    const weights = new Float32Array(withSoils ? vertices.length * plan.looks.length : 0);
    for (let wedge = 0, at = 0; wedge < vertices.length; wedge++, at += NEAR_BYTES) {
        const vertex = vertices[wedge];
        const [x, y, z] = [positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2]];
        // A leaf is mixed as queries are.
        soils.mix(x, y, z, normals[3 * wedge + 1], error > 0 ? spacing / 2 : 1, colors, vertex);
        mixer.place[2] = spacing / 2;
        look.read(mixer);
        for (let axis = 0; axis < 3; axis++) {
            const normal = normals[3 * wedge + axis];
            bytes[at + axis] = 128 + 127 * normal;
            bytes[at + 4 + axis] = look.color[axis];
            bytes[at + 8 + axis] = 128 + (sky ? sky[4 * vertex + axis] : 127 * normal);
            bytes[at + 16 + axis] = 128 * look.tint[axis];
        }
        bytes[at + 3] = 128 + 127 * look.grain;
        bytes[at + 7] = 255 * (sky ? DARKEST + (1 - DARKEST) * (1 - (1 - sky[4 * vertex + 3] / 127) ** 2) : 1);
        for (let index = 0; withSoils && index < mixer.count; index++)
            weights[wedge * plan.looks.length + mixer.ids[index]] = mixer.weights[index];
    }
    return { bytes, weights };
}

function writeSoils(attributes: Uint8Array, at: number, set: number, weights: Float32Array, start: number): void {
    // A corner with none of the three falls to the first.
    let [first, second, total] = [1e-6, 0, 1e-6];
    for (let slot = 0, left = set; slot < 3; slot++, left &= left - 1) {
        const soil = left === 0 ? attributes[at] : 31 - Math.clz32(left & -left);
        const weight = left === 0 ? 0 : weights[start + soil];
        attributes[at + slot] = soil;
        total += weight;
        if (slot === 0) first += weight;
        if (slot === 1) second = weight;
    }
    attributes[at + 3] = Math.round((255 * first) / total);
    attributes[at + 7] = Math.round((255 * (first + second)) / total) - attributes[at + 3];
}

function quantise(positions: Float32Array, used: number[], whole: Extent): Pick<ChunkData, "vertices" | "origin" | "span"> {
    const grid = gridOver(whole);
    const { origin, step } = grid ?? { origin: [(whole.minX + whole.maxX) / 2, 0, (whole.minZ + whole.maxZ) / 2], step: 1 };
    const vertices = new (grid ? Uint16Array : Float32Array)(used.length * VERTEX_SIZE);
    for (let vertex = 0; vertex < used.length; vertex++) {
        for (let axis = 0; axis < 3; axis++) {
            const steps = (positions[3 * used[vertex] + axis] - origin[axis]) / step;
            vertices[vertex * VERTEX_SIZE + axis] = grid ? Math.min(Math.max(Math.round(steps), 0), FULL_SCALE) : steps;
        }
    }
    const span = grid ? step * FULL_SCALE : 1;
    return { vertices, origin, span: [span, span, span] };
}
