// Writes what a mesh's vertex is shaded with. `MESH_ATTRIBUTES` gives the layout.
import { Appearance } from "../soil/appearance.js";
import { addWeights } from "../soil/soilMixer.js";
import type { SoilLook, SoilPlan } from "../soil/soilPlan.js";
import { MESH_ATTRIBUTES, VERTEX_SIZE, type ChunkPiece } from "../tree/chunkData.js";
import type { Wedges } from "./cornerNormals.js";
import type { MeshPart, VertexPaint } from "./meshData.js";
import type { SoilTriples } from "./soilTriples.js";
import { VertexSoils } from "./vertexSoils.js";

/** The sizes of a vertex's attributes, in words of four bytes. */
export const FAR_WORDS = MESH_ATTRIBUTES.far.length;
export const NEAR_WORDS = FAR_WORDS + MESH_ATTRIBUTES.near.length;
/** Where each attribute starts, in bytes. */
const COLOR = 4;
const SOILS = 8;
const TINT = 12;
/**
 * The share of ambient light that reaches the deepest cave. Whatever hides the sky also bounces light, so darkness grows with the
 * square of the hidden share.
 */
const DARKEST = 0.16;

/** The colour of a part that is all of the first soil, with no tint or variation. Otherwise undefined. */
export function plainColorOf(plan: SoilPlan, paint: VertexPaint, { colors }: MeshPart): SoilLook["color"] | undefined {
    const { color, variation } = plan.looks[0];
    const isPainted = Boolean(plan.paint?.dabs.length) || (colors !== undefined && paint.kind !== "ignore");
    return isPainted || variation > 0 || plan.rules.length + plan.maps.length > 0 || plan.colorMap ? undefined : color;
}

/** Writes each wedge's normal and occlusion. */
export function writeNormals(attributes: Uint8Array, { vertices, normals }: Wedges, sky: Int8Array | undefined): void {
    const stride = attributes.length / vertices.length;
    for (let wedge = 0; wedge < vertices.length; wedge++) {
        const at = stride * wedge;
        for (let axis = 0; axis < 3; axis++) attributes[at + axis] = signedByte(normals[3 * wedge + axis]);
        const hidden = sky ? Math.min(1 - sky[4 * vertices[wedge] + 3] / 127, 1) : 0;
        attributes[at + 3] = 255.5 - 255 * (1 - DARKEST) * hidden * hidden;
    }
}

/**
 * Writes the direction of each wedge's open sky, or else its normal, into the last two bytes of its position, in octahedral form:
 * the direction is projected on an octahedron, whose lower half is folded out round the upper.
 */
export function writeSky(positions: ChunkPiece["vertices"], { vertices, normals }: Wedges, sky: Int8Array | undefined): void {
    const bytes = new Uint8Array(positions.buffer);
    const stride = VERTEX_SIZE * positions.BYTES_PER_ELEMENT;
    const directions = sky ?? normals;
    for (let wedge = 0; wedge < vertices.length; wedge++) {
        const from = sky ? 4 * vertices[wedge] : 3 * wedge;
        const x = directions[from];
        const y = directions[from + 1];
        const z = directions[from + 2];
        const size = Math.abs(x) + Math.abs(y) + Math.abs(z) + 1e-9;
        const fold = Math.max(-y, 0);
        bytes[stride * (wedge + 1) - 2] = signedByte((x + (x < 0 ? -1 : 1) * fold) / size);
        bytes[stride * (wedge + 1) - 1] = signedByte((z + (z < 0 ? -1 : 1) * fold) / size);
    }
}

/** A number from -1 to 1 as a byte, in which 128 means 0. */
function signedByte(value: number): number {
    return Math.max(128.5 + 127 * value, 0) | 0;
}

/** Writes each wedge's far colour and grain. `withSoils`, it also writes the tint, and returns each wedge's weight for every soil. */
export function writeColors(
    attributes: Uint8Array,
    { vertices, normals, spacing }: Wedges,
    { positions, colors }: MeshPart,
    { plan, paint, error, withSoils }: { plan: SoilPlan; paint: VertexPaint; error: number; withSoils: boolean },
): Float32Array | undefined {
    const soils = new VertexSoils(plan, paint);
    const { mixer } = soils;
    const look = new Appearance(mixer, withSoils);
    const stride = attributes.length / vertices.length;
    const words = new Int32Array(attributes.buffer);
    const weights = withSoils ? new Float32Array(vertices.length * plan.looks.length) : undefined;
    // A leaf uses the same spacing as queries do, so that the two agree.
    const mixSpacing = error > 0 ? spacing / 2 : 1;
    for (let wedge = 0; wedge < vertices.length; wedge++) {
        const at = stride * wedge;
        const vertex = vertices[wedge];
        const x = positions[3 * vertex];
        const y = positions[3 * vertex + 1];
        const z = positions[3 * vertex + 2];
        soils.mix(x, y, z, normals[3 * wedge + 1], mixSpacing, colors, vertex);
        // Colour is known only at the vertices, even on a leaf.
        mixer.block.spacing = spacing / 2;
        look.read();
        words[(at + COLOR) / 4] = look.colors[0];
        if (!weights) continue;
        words[(at + TINT) / 4] = look.tints[0];
        addWeights(mixer, 0, weights, wedge * plan.looks.length);
    }
    return weights;
}

/** Writes the three soil ids of each copy of a wedge, and the weights of the first two. */
export function writeSoils(
    attributes: Uint8Array,
    { vertices, soilSets }: SoilTriples,
    weights: Float32Array,
    soils: number,
): void {
    for (let copy = 0; copy < vertices.length; copy++) {
        const at = 4 * NEAR_WORDS * copy;
        // The total starts above 0, so that a corner with none of the three soils gets the first.
        let total = 1e-6;
        let first = 0;
        let firstTwo = 0;
        for (let slot = 0, left = soilSets[copy]; slot < 3; slot++) {
            const soil = left === 0 ? attributes[at + SOILS] : 31 - Math.clz32(left & -left);
            attributes[at + SOILS + slot] = soil;
            if (left !== 0) total += weights[vertices[copy] * soils + soil];
            if (slot === 0) first = total;
            if (slot === 1) firstTwo = total;
            left &= left - 1;
        }
        attributes[at + SOILS + 3] = Math.round((255 * first) / total);
        attributes[at + TINT + 3] = Math.round((255 * firstTwo) / total) - attributes[at + SOILS + 3];
    }
}
