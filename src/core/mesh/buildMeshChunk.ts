import { Appearance } from "../soil/appearance.js";
import type { SoilPlan } from "../soil/soilPlan.js";
import type { Extent } from "../box.js";
import { FULL_SCALE, MESH_ATTRIBUTES, SEAMLESS, VERTEX_SIZE, type ChunkData } from "../tree/chunkData.js";
import { splitAtCreases, type Wedges } from "./cornerNormals.js";
import { gather } from "./gather.js";
import { gridOver, type MeshPart, type Positions, type VertexPaint } from "./meshData.js";
import { assignSoilTriples, type SoilTriples } from "./soilTriples.js";
import { VertexSoils } from "./vertexSoils.js";

/** The sizes of a vertex's attributes, in words of four bytes. */
const FAR_WORDS = MESH_ATTRIBUTES.far.length;
const NEAR_WORDS = FAR_WORDS + MESH_ATTRIBUTES.near.length;
/**
 * The share of ambient light that reaches the deepest cave. Whatever hides the sky also bounces light, so darkness grows with the
 * square of the hidden share.
 */
const DARKEST = 0.16;

/** Everything that is needed to build a chunk, except the mesh part itself. */
export interface ChunkRecipe {
    /** The bounds of the whole mesh, which set the quantisation grid. `bounds` are this node's own. */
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

/** Makes a chunk that has only positions, for casting shadows. */
export function packPositions({ positions, indices }: MeshPart, whole: Extent, bounds: Extent, error: number): ChunkData {
    const all = new Uint32Array(positions.length / 3).map((_, vertex) => vertex);
    return { ...SEAMLESS, ...quantise(positions, all, whole), indices, bounds, error };
}

export function buildMeshChunk(part: MeshPart, recipe: ChunkRecipe): MeshChunk {
    const { withSoils, whole, bounds, error } = recipe;
    const wedges = splitAtCreases(part, recipe.copiesBacks);
    const soils = recipe.plan.looks.length;
    const { bytes, weights } = shade(part, recipe, wedges);
    const copies = withSoils ? assignSoilTriples(wedges.corners, weights, soils) : undefined;
    const { corners } = copies ?? wedges;
    const used = copies ? gather(wedges.vertices, 1, copies.vertices) : wedges.vertices;
    const attributes = copies ? gather(bytes, NEAR_WORDS, copies.vertices) : bytes;
    if (copies) writeSoils(attributes, copies, weights, soils);
    return {
        ...SEAMLESS,
        ...quantise(part.positions, used, whole),
        attributes,
        hasSoils: withSoils,
        // Only the reversed copies of double-sided triangles can take a part past 16-bit indices.
        indices: used.length > FULL_SCALE ? corners : new Uint16Array(corners),
        bounds,
        error,
        spacing: wedges.spacing,
    };
}

/** Computes each wedge's attributes except its soil indices, and its weight for every soil. */
function shade(
    { positions, colors, sky }: MeshPart,
    { plan, paint, error, withSoils }: ChunkRecipe,
    { vertices, normals, spacing }: Wedges,
): { bytes: Uint8Array; weights: Float32Array } {
    const soils = new VertexSoils(plan, paint);
    const { mixer } = soils;
    const look = new Appearance(mixer);
    const stride = 4 * (withSoils ? NEAR_WORDS : FAR_WORDS);
    const bytes = new Uint8ClampedArray(vertices.length * stride);
    const weights = new Float32Array(withSoils ? vertices.length * plan.looks.length : 0);
    // A leaf uses the same spacing as queries do, so that the two agree.
    const mixSpacing = error > 0 ? spacing / 2 : 1;
    for (let wedge = 0, at = 0; wedge < vertices.length; wedge++) {
        const vertex = vertices[wedge];
        const x = positions[3 * vertex];
        const y = positions[3 * vertex + 1];
        const z = positions[3 * vertex + 2];
        soils.mix(x, y, z, normals[3 * wedge + 1], mixSpacing, colors, vertex);
        // Colour is known only at the vertices, even on a leaf.
        mixer.place.spacing = spacing / 2;
        look.read();
        for (let axis = 0; axis < 3; axis++) {
            const normal = 127 * normals[3 * wedge + axis];
            bytes[at + axis] = 128 + normal;
            bytes[at + 4 + axis] = look.color[axis];
            bytes[at + 8 + axis] = 128 + (sky ? sky[4 * vertex + axis] : normal);
            if (withSoils) bytes[at + 16 + axis] = 128 * look.tint[axis];
        }
        const hidden = sky ? 1 - sky[4 * vertex + 3] / 127 : 0;
        bytes[at + 3] = 128 + 127 * look.grain;
        bytes[at + 7] = 255 * (1 - (1 - DARKEST) * hidden * hidden);
        for (let index = 0; withSoils && index < mixer.count; index++)
            weights[wedge * plan.looks.length + mixer.ids[index]] = mixer.weights[index];
        at += stride;
    }
    return { bytes: new Uint8Array(bytes.buffer), weights };
}

function writeSoils(attributes: Uint8Array, { vertices, soilSets }: SoilTriples, weights: Float32Array, soils: number): void {
    for (let copy = 0, at = 4 * FAR_WORDS; copy < vertices.length; copy++) {
        // The total starts above 0, so that a corner with none of the three soils gets the first.
        let total = 1e-6;
        let first = 0;
        let firstTwo = 0;
        for (let slot = 0, left = soilSets[copy]; slot < 3; slot++) {
            const soil = left === 0 ? attributes[at] : 31 - Math.clz32(left & -left);
            attributes[at + slot] = soil;
            if (left !== 0) total += weights[vertices[copy] * soils + soil];
            if (slot === 0) first = total;
            if (slot === 1) firstTwo = total;
            left &= left - 1;
        }
        attributes[at + 3] = Math.round((255 * first) / total);
        attributes[at + 7] = Math.round((255 * firstTwo) / total) - attributes[at + 3];
        at += 4 * NEAR_WORDS;
    }
}

function quantise(positions: Positions, used: Uint32Array, whole: Extent): Pick<ChunkData, "vertices" | "origin" | "span"> {
    const grid = gridOver(whole);
    const middle: ChunkData["origin"] = [
        Math.fround((whole.minX + whole.maxX) / 2),
        0,
        Math.fround((whole.minZ + whole.maxZ) / 2),
    ];
    const { origin, step } = grid ?? { origin: middle, step: 1 };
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
