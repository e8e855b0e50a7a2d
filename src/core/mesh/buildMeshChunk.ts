import type { SoilPlan } from "../soil/soilPlan.js";
import type { Extent } from "../box.js";
import { FULL_SCALE, SEAMLESS, VERTEX_SIZE, type ChunkData } from "../tree/chunkData.js";
import { splitAtCreases } from "./cornerNormals.js";
import { gather } from "./gather.js";
import { gridOver, type MeshGrid, type MeshPart, type Positions, type VertexPaint } from "./meshData.js";
import { assignSoilTriples } from "./soilTriples.js";
import { FAR_WORDS, NEAR_WORDS, plainColorOf, writeColors, writeNormals, writeSky, writeSoils } from "./vertexAttributes.js";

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
    const { plan, paint, withSoils, whole, bounds, error } = recipe;
    const wedges = splitAtCreases(part, recipe.copiesBacks);
    const plainColor = plainColorOf(plan, paint, part);
    const placed = quantise(part.positions, wedges.vertices, whole);
    writeSky(placed.vertices, wedges, part.sky);

    const words = plainColor ? 1 : withSoils ? NEAR_WORDS : FAR_WORDS;
    let attributes = new Uint8Array(4 * words * wedges.vertices.length);
    let { corners } = wedges;
    writeNormals(attributes, wedges, part.sky);
    const weights = plainColor ? undefined : writeColors(attributes, wedges, part, recipe);
    if (weights) {
        const copies = assignSoilTriples(corners, weights, plan.looks.length);
        corners = copies.corners;
        // A position of four numbers takes as many words as one number takes bytes.
        placed.vertices = gather(placed.vertices, placed.vertices.BYTES_PER_ELEMENT, copies.vertices);
        attributes = gather(attributes, NEAR_WORDS, copies.vertices);
        writeSoils(attributes, copies, weights, plan.looks.length);
    }
    // Only the reversed copies of double-sided triangles can take a part past 16-bit indices.
    const indices = placed.vertices.length > FULL_SCALE * VERTEX_SIZE ? corners : new Uint16Array(corners);
    return {
        ...SEAMLESS,
        ...placed,
        attributes,
        plainColor,
        hasSoils: withSoils,
        indices,
        bounds,
        error,
        spacing: wedges.spacing,
    };
}

function quantise(positions: Positions, used: Uint32Array, whole: Extent): Pick<ChunkData, "vertices" | "origin" | "span"> {
    const grid = gridOver(whole);
    if (grid) {
        const span = grid.step * FULL_SCALE;
        return { vertices: snapTo(grid, positions, used), origin: grid.origin, span: [span, span, span] };
    }
    const x = Math.fround((whole.minX + whole.maxX) / 2);
    const z = Math.fround((whole.minZ + whole.maxZ) / 2);
    return { vertices: measureFrom(x, z, positions, used), origin: [x, 0, z], span: [1, 1, 1] };
}

function snapTo({ origin, step }: MeshGrid, positions: Positions, used: Uint32Array): Uint16Array {
    const vertices = new Uint16Array(used.length * VERTEX_SIZE);
    for (let vertex = 0; vertex < used.length; vertex++) {
        for (let axis = 0; axis < 3; axis++) {
            const steps = (positions[3 * used[vertex] + axis] - origin[axis]) / step;
            // The array rounds down.
            vertices[vertex * VERTEX_SIZE + axis] = Math.min(Math.max(steps + 0.5, 0), FULL_SCALE);
        }
    }
    return vertices;
}

function measureFrom(x: number, z: number, positions: Positions, used: Uint32Array): Float32Array {
    const vertices = new Float32Array(used.length * VERTEX_SIZE);
    for (let vertex = 0; vertex < used.length; vertex++) {
        const from = 3 * used[vertex];
        vertices[vertex * VERTEX_SIZE] = positions[from] - x;
        vertices[vertex * VERTEX_SIZE + 1] = positions[from + 1];
        vertices[vertex * VERTEX_SIZE + 2] = positions[from + 2] - z;
    }
    return vertices;
}
