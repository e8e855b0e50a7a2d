import { Accessor, MathUtils, Primitive, type Document, type mat4, type Node } from "@gltf-transform/core";
import type { vec3, vec4 } from "@gltf-transform/core";
import type { InstancedMesh } from "@gltf-transform/extensions";
import { unreadable } from "../core/formats/raster.js";
import type { FileMesh, Positions, RawMesh } from "../core/mesh/meshData.js";
import { MAX_MESH_TRIANGLES } from "../core/mesh/meshSize.js";

const { TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } = Primitive.Mode;
const FLOAT_FRACTION_BITS = 23;

/** The attributes of a primitive that are read. */
export const ATTRIBUTES = ["POSITION", "NORMAL", "TEXCOORD_0", "COLOR_0"] as const;

/** One mesh for each primitive of each node in the default scene, with all its instances. Points and lines are left out. */
export function meshesOf(document: Document, fileName: string): FileMesh[] {
    const root = document.getRoot();
    const scene = root.getDefaultScene() ?? root.listScenes()[0];
    const nodes: Node[] = scene ? [] : root.listNodes();
    scene?.traverse((node) => nodes.push(node));
    // A matrix with a scale of 0 decomposes into a NaN rotation. Use no rotation, as Babylon does.
    for (const node of nodes) if (node.getRotation().some(Number.isNaN)) node.setRotation([0, 0, 0, 1]);

    const locals = new Map<Primitive, RawMesh | undefined>();
    const uses: { local: RawMesh; primitive: Primitive; node: Node }[] = [];
    let triangles = 0;
    for (const node of nodes) {
        for (const primitive of node.getMesh()?.listPrimitives() ?? []) {
            if (!locals.has(primitive)) locals.set(primitive, readPrimitive(primitive));
            const local = locals.get(primitive);
            if (!local || countInstances(node) === 0) continue;
            uses.push({ local, primitive, node });
            triangles += (local.indices.length / 3) * countInstances(node);
        }
    }
    if (triangles === 0) throw unreadable(fileName, "it has no triangles");
    // Checked before any copy is made: with instances, a small file can ask for any number.
    if (triangles > MAX_MESH_TRIANGLES)
        throw unreadable(fileName, `it has ${triangles} triangles, and the limit is ${MAX_MESH_TRIANGLES}`);
    return uses.map(({ local, primitive, node }) => {
        const weights = node.getWeights().length > 0 ? node.getWeights() : node.getMesh()!.getWeights();
        const morphed = weights.some(Boolean) ? readPrimitive(primitive, weights)! : local;
        const isOfFloats = primitive.getAttribute("POSITION")!.getComponentType() === Accessor.ComponentType.FLOAT;
        const floatSpacing = isOfFloats ? floatSpacingOf(morphed, node.getWorldMatrix()) : undefined;
        return { ...mergeInstances(morphed, node), floatSpacing, name: node.getName() || node.getMesh()!.getName() || fileName };
    });
}

/** Metres between neighbouring 32-bit floats at a primitive's farthest vertex, once its node has scaled them. */
function floatSpacingOf({ positions }: RawMesh, world: mat4): number {
    const farthest = [0, 0, 0];
    for (let at = 0; at < positions.length; at++) farthest[at % 3] = Math.max(farthest[at % 3], Math.abs(positions[at]));
    const spacings = farthest.map((value, axis) => {
        const scale = Math.hypot(world[4 * axis], world[4 * axis + 1], world[4 * axis + 2]);
        return scale * 2 ** (Math.floor(Math.log2(value)) - FLOAT_FRACTION_BITS);
    });
    return Math.max(...spacings);
}

/** Reads a primitive in its own space, with its morph targets applied at `weights`. Returns undefined if it has no triangles. */
function readPrimitive(primitive: Primitive, weights: number[] = []): RawMesh | undefined {
    const mode = primitive.getMode();
    const position = primitive.getAttribute("POSITION");
    if (!position || ![TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN].includes(mode)) return undefined;
    const count = position.getCount();
    const order = primitive.getIndices()?.getArray() ?? new Uint32Array(count).map((_, vertex) => vertex);
    const indices = new Uint32Array(3 * Math.max(mode === TRIANGLES ? Math.floor(order.length / 3) : order.length - 2, 0));
    if (indices.length === 0) return undefined;
    // Swap the second and third corners, because a `RawMesh` has the opposite winding to glTF.
    for (let at = 0; at < indices.length; at += 3) {
        const triangle = at / 3;
        const first = mode === TRIANGLES ? at : triangle;
        const odd = mode === TRIANGLE_STRIP ? triangle & 1 : 0;
        indices[at] = order[mode === TRIANGLE_FAN ? 0 : first];
        indices[at + 1] = order[first + 2 - odd];
        indices[at + 2] = order[first + 1 + odd];
    }
    // Unchecked, an index past the end would name a vertex of the next instance.
    const highest = indices.reduce((most, vertex) => Math.max(most, vertex));
    if (highest >= count) throw new Error(`it has the index ${highest}, and only ${count} vertices`);
    // Primitives often share one large accessor. Copy only the vertices that this one uses.
    const used = count > indices.length ? renumber(indices) : undefined;
    const read = (semantic: (typeof ATTRIBUTES)[number], size: number): Float32Array | undefined => {
        const accessor = primitive.getAttribute(semantic);
        if (accessor && accessor.getCount() !== count) throw new Error(`${semantic} and POSITION differ in length`);
        return accessor ? floatsOf(accessor, size, used) : undefined;
    };
    const morph = (semantic: "POSITION" | "NORMAL", stored: Float32Array): Float32Array =>
        primitive.listTargets().reduce((values, target, index) => {
            const accessor = weights[index] ? target.getAttribute(semantic) : null;
            if (!accessor) return values;
            if (accessor.getCount() !== count) throw new Error("a morph target and POSITION differ in length");
            const offsets = floatsOf(accessor, 3, used);
            return values.map((value, at) => value + weights[index] * offsets[at]);
        }, stored);
    const normals = read("NORMAL", 3);
    const colors = read("COLOR_0", 4);
    return {
        name: "",
        positions: morph("POSITION", floatsOf(position, 3, used)),
        indices,
        normals: normals && morph("NORMAL", normals),
        uvs: read("TEXCOORD_0", 2),
        colors: colors && new Uint8Array(new Uint8ClampedArray(colors.map((value) => value * 255)).buffer),
        isDoubleSided: primitive.getMaterial()?.getDoubleSided() ?? false,
    };
}

/** Renumbers the vertices that are used, from 0 and in place. Returns their old numbers. */
function renumber(indices: Uint32Array): Uint32Array {
    const used = indices.toSorted().filter((vertex, at, sorted) => vertex !== sorted[at - 1]);
    const numbers = new Uint32Array(used.at(-1)! - used[0] + 1);
    used.forEach((vertex, at) => {
        numbers[vertex - used[0]] = at;
    });
    indices.forEach((vertex, at) => {
        indices[at] = numbers[vertex - used[0]];
    });
    return used;
}

/** Reads an accessor as floats, with `size` numbers an element and padded with ones. `used` lists the elements to read. */
function floatsOf(accessor: Accessor, size: number, used: Uint32Array | undefined): Float32Array {
    const values = accessor.getArray()!;
    const stored = accessor.getElementSize();
    if (!used && values instanceof Float32Array && stored === size) return values;
    const scale = accessor.getNormalized() ? MathUtils.decodeNormalizedInt(1, accessor.getComponentType()) : 1;
    const least = accessor.getNormalized() ? -1 : -Infinity;
    const result = new Float32Array((used?.length ?? accessor.getCount()) * size).fill(1);
    for (let element = 0, to = 0; to < result.length; element++) {
        const from = stored * (used ? used[element] : element);
        for (let axis = 0; axis < Math.min(size, stored); axis++)
            result[to + axis] = Math.max(values[from + axis] * scale, least);
        to += size;
    }
    return result;
}

const instancesOf = (node: Node): InstancedMesh | null => node.getExtension<InstancedMesh>("EXT_mesh_gpu_instancing");
const countInstances = (node: Node): number => instancesOf(node)?.listAttributes()[0]?.getCount() ?? 1;

function* matricesOf(node: Node): Generator<mat4> {
    const world = node.getWorldMatrix();
    const instances = instancesOf(node);
    if (!instances) return yield world;
    const [translations, rotations, scales] = ["TRANSLATION", "ROTATION", "SCALE"].map((name) => instances.getAttribute(name));
    const translation: vec3 = [0, 0, 0];
    const rotation: vec4 = [0, 0, 0, 1];
    const scale: vec3 = [1, 1, 1];
    const own: mat4 = [...world];
    for (let index = 0, count = countInstances(node); index < count; index++) {
        translations?.getElement(index, translation);
        rotations?.getElement(index, rotation);
        scales?.getElement(index, scale);
        MathUtils.compose(translation, rotation, scale, own);
        yield own.map((_, at) => [0, 1, 2, 3].reduce((sum, k) => sum + world[4 * k + (at & 3)] * own[(at & 12) + k], 0)) as mat4;
    }
}

/**
 * Merges all of a node's instances of `local` into one mesh in world space, since there can be millions of them. The result
 * shares no array with `local`.
 */
function mergeInstances(local: RawMesh, node: Node): FileMesh {
    const count = countInstances(node);
    const repeated = <Values extends Positions | Uint32Array | Uint8Array>(values: Values): Values => {
        const copies = new (values.constructor as new (length: number) => Values)(count * values.length);
        for (let copy = 0; copy < count; copy++) copies.set(values, copy * values.length);
        return copies;
    };
    const mesh: FileMesh = {
        ...local,
        positions: repeated(new Float64Array(local.positions)),
        indices: repeated(local.indices),
        normals: local.normals && repeated(local.normals),
        uvs: local.uvs && repeated(local.uvs),
        colors: local.colors && repeated(local.colors),
    };
    const numbers = local.positions.length;
    const corners = local.indices.length;
    let copy = 0;
    for (const matrix of matricesOf(node)) {
        const start = copy * numbers;
        const end = (copy + 1) * numbers;
        const indices = mesh.indices.subarray(copy * corners, (copy + 1) * corners);
        copy++;
        for (let at = 0; at < corners; at++) indices[at] += start / 3;
        transform(
            { positions: mesh.positions.subarray(start, end), normals: mesh.normals?.subarray(start, end), indices },
            matrix,
        );
    }
    return mesh;
}

/** Applies a matrix to positions and normals in place, and reverses the winding if the matrix mirrors. */
function transform({ positions, normals, indices }: Pick<FileMesh, "positions" | "normals" | "indices">, m: mat4): void {
    // Normals use the cofactor matrix, which is the inverse transpose times the determinant.
    const cofactors = [0, 1, 2].flatMap((column) => {
        const a = 4 * ((column + 1) % 3);
        const b = 4 * ((column + 2) % 3);
        return [
            m[a + 1] * m[b + 2] - m[a + 2] * m[b + 1],
            m[a + 2] * m[b] - m[a] * m[b + 2],
            m[a] * m[b + 1] - m[a + 1] * m[b],
            0,
        ];
    });
    const isMirrored = m[0] * cofactors[0] + m[1] * cofactors[1] + m[2] * cofactors[2] < 0;
    if (isMirrored) indices.reverse();
    multiply(positions, m);
    if (normals) multiply(normals, [...cofactors, 0, 0, 0]);
    for (let at = 0; normals && at < normals.length; at += 3) {
        const length = Math.sqrt(normals[at] ** 2 + normals[at + 1] ** 2 + normals[at + 2] ** 2) || 1;
        for (let axis = 0; axis < 3; axis++) normals[at + axis] /= isMirrored ? -length : length;
    }
}

function multiply(points: Positions, m: number[]): void {
    for (let at = 0; at < points.length; at += 3) {
        const x = points[at];
        const y = points[at + 1];
        const z = points[at + 2];
        for (let axis = 0; axis < 3; axis++) points[at + axis] = m[axis] * x + m[4 + axis] * y + m[8 + axis] * z + m[12 + axis];
    }
}
