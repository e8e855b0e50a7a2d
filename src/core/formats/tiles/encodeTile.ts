// Writes one node's triangles as a GLB. docs/tiles.md sets the format out.
import { MeshoptEncoder } from "meshoptimizer/encoder";
import { flipWinding, gather } from "../../mesh/gather.js";
import { stepsOn, VERTEX_FLAG, type MeshGrid, type MeshPart, type Positions } from "../../mesh/meshData.js";
import { TerrainError } from "../../terrainError.js";
import { checksumOf } from "../checksum.js";
import { COMPONENT, MESHOPT, packGlb, paddedTo4 } from "./glb.js";
import { EXTRAS_KEY, TILE_LIMITS, TILES_VERSION } from "./tileFormat.js";

/**
 * Bits for each octahedral coordinate. The sky cone is wide and soft, so its axis needs few. Decoding does not depend on these.
 */
const NORMAL_BITS = 8;
const SKY_BITS = 5;
/** The colour of the ground in other viewers, which have no soils. */
const PLAIN_GROUND = [0.45, 0.4, 0.33, 1];
const VERTEX_BUFFER = 34962;
const INDEX_BUFFER = 34963;

export interface TileOptions {
    /** Defaults to true. Validators cannot see into a compressed tile. */
    compress?: boolean;
    /** For other viewers. Defaults to whether any vertex has the flag. */
    doubleSided?: boolean;
}

/** An accessor with a buffer view of its own. */
interface Stream {
    /** The attribute's name; undefined for the indices. */
    name?: string;
    values: ArrayBufferView;
    stride: number;
    filter?: "OCTAHEDRAL";
    accessor: { componentType: number; type: string; normalized?: true; min?: number[]; max?: number[] };
}

/** `part` is in glTF's coordinates, and is not changed. With no grid, positions stay floats. */
export async function encodeTileAsync(
    part: MeshPart,
    grid: MeshGrid | undefined,
    options: TileOptions = {},
): Promise<Uint8Array> {
    const { compress = true } = options;
    const assetOf = (data: Uint8Array): object => ({
        version: "2.0",
        extras: { [EXTRAS_KEY]: { version: TILES_VERSION, checksum: checksumOf(data), firstSkirtIndex: part.firstSkirtIndex } },
    });
    // glTF has no empty accessors.
    if (part.indices.length === 0) {
        return packGlb({ asset: assetOf(new Uint8Array()), scene: 0, scenes: [{ nodes: [0] }], nodes: [{}] }, new Uint8Array());
    }

    if (part.indices.length > TILE_LIMITS.indices) {
        throw new TerrainError(`A tile holds at most ${TILE_LIMITS.indices / 3} triangles; got ${part.indices.length / 3}.`);
    }

    await MeshoptEncoder.ready;
    const { indices, order } = reorder(part);
    if (order.length > TILE_LIMITS.vertices) {
        throw new TerrainError(`A tile holds at most ${TILE_LIMITS.vertices} vertices; got ${order.length}.`);
    }
    const streams: Stream[] = [
        { values: indices, stride: 2, accessor: { componentType: COMPONENT.uint16, type: "SCALAR" } },
        positionStream(part.positions, order, grid),
        directionStream("NORMAL", "VEC3", part.normals, order, compress ? NORMAL_BITS : undefined),
    ];
    if (part.sky) streams.push(directionStream("_SKY", "VEC4", part.sky, order, compress ? SKY_BITS : undefined));
    if (part.colors) streams.push(colorStream(part.colors, order));

    const { data, ...layout } = layOut(streams, compress);
    const extensions = ["KHR_mesh_quantization", ...(compress ? [MESHOPT] : [])];
    const attributes = Object.fromEntries(streams.flatMap(({ name }, index) => (name ? [[name, index]] : [])));
    const doubleSided = options.doubleSided ?? order.some((vertex) => part.normals[4 * vertex + 3] & VERTEX_FLAG.doubleSided);
    const baseColorFactor = part.colors ? undefined : PLAIN_GROUND;
    const json = {
        asset: assetOf(data),
        extensionsUsed: extensions,
        extensionsRequired: extensions,
        scene: 0,
        scenes: [{ nodes: [0] }],
        nodes: [{ mesh: 0, ...(grid && { translation: grid.origin, scale: [grid.step, grid.step, grid.step] }) }],
        meshes: [{ primitives: [{ attributes, indices: 0, material: 0 }] }],
        materials: [{ pbrMetallicRoughness: { baseColorFactor, metallicFactor: 0 }, doubleSided }],
        ...layout,
    };
    return packGlb(json, data);
}

/** Winds the triangles anticlockwise and sorts them to compress well, skirts last. `order` gives each new vertex's old index. */
function reorder({ indices: original, firstSkirtIndex = original.length, positions }: MeshPart): {
    indices: Uint16Array;
    order: Uint32Array;
} {
    const indices = Uint32Array.from(original);
    flipWinding(indices);
    for (const run of [indices.subarray(0, firstSkirtIndex), indices.subarray(firstSkirtIndex)]) {
        if (run.length === 0) continue;
        // This also renumbers the vertices. Undo that, because the surface and the skirts share them.
        const before = inverseOf(...MeshoptEncoder.reorderMesh(run, true, true));
        for (let at = 0; at < run.length; at++) run[at] = before[run[at]];
    }
    const order = inverseOf(...MeshoptEncoder.reorderMesh(indices, false, false));
    if (order.some((vertex) => 3 * vertex >= positions.length)) throw new TerrainError("A tile's index is past its last vertex.");
    return { indices: Uint16Array.from(indices), order };
}

function inverseOf(remap: Uint32Array, used: number): Uint32Array {
    const inverse = new Uint32Array(used);
    for (let old = 0; old < remap.length; old++) if (remap[old] < used) inverse[remap[old]] = old;
    return inverse;
}

function positionStream(positions: Positions, order: Uint32Array, grid: MeshGrid | undefined): Stream {
    const width = grid ? 4 : 3;
    const values = grid ? new Uint16Array(width * order.length) : new Float32Array(width * order.length);
    const min = [Infinity, Infinity, Infinity];
    const max = [-Infinity, -Infinity, -Infinity];
    for (let vertex = 0; vertex < order.length; vertex++) {
        for (let axis = 0; axis < 3; axis++) {
            const position = positions[3 * order[vertex] + axis];
            const value = grid ? stepsOn(grid, axis, position) : position;
            if (grid ? !(value >= 0 && value <= 0xffff) : !Number.isFinite(value)) {
                throw new TerrainError(`A tile's vertex has ${"xyz"[axis]} = ${position}, which its grid cannot hold.`);
            }
            values[width * vertex + axis] = value;
            min[axis] = Math.min(min[axis], value);
            max[axis] = Math.max(max[axis], value);
        }
    }
    const componentType = grid ? COMPONENT.uint16 : COMPONENT.float32;
    return {
        name: "POSITION",
        values,
        stride: width * values.BYTES_PER_ELEMENT,
        accessor: { componentType, type: "VEC3", min, max },
    };
}

/** Normalises the directions, as glTF requires. The fourth byte of each is kept exactly. */
function directionStream(name: string, type: string, source: Int8Array, order: Uint32Array, bits?: number): Stream {
    const units = new Float32Array(4 * order.length);
    for (let vertex = 0; vertex < order.length; vertex++) {
        const at = 4 * order[vertex];
        const length = Math.sqrt(source[at] ** 2 + source[at + 1] ** 2 + source[at + 2] ** 2);
        if (length === 0) units[4 * vertex + 1] = 1;
        else for (let axis = 0; axis < 3; axis++) units[4 * vertex + axis] = source[at + axis] / length;
        units[4 * vertex + 3] = source[at + 3] / 127;
    }
    const accessor = { componentType: COMPONENT.int8, type, normalized: true } as const;
    return bits
        ? {
              name,
              values: MeshoptEncoder.encodeFilterOct(units, order.length, 4, bits),
              stride: 4,
              filter: "OCTAHEDRAL",
              accessor,
          }
        : { name, values: Int8Array.from(units, (unit) => Math.round(127 * unit)), stride: 4, accessor };
}

function colorStream(colors: Uint8Array, order: Uint32Array): Stream {
    const values = gather(colors, 1, order);
    return { name: "COLOR_0", values, stride: 4, accessor: { componentType: COMPONENT.uint8, type: "VEC4", normalized: true } };
}

/**
 * Packs the streams into buffers. With compression, each view points into an empty fallback buffer, and its meshopt extension
 * points to the real data.
 */
function layOut(streams: Stream[], compress: boolean): { data: Uint8Array } & Record<string, object> {
    const accessors: object[] = [];
    const bufferViews: object[] = [];
    const pieces: [Uint8Array, number][] = [];
    let plainEnd = 0;
    let storedEnd = 0;
    for (const { name, values, stride, filter, accessor } of streams) {
        const plain = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
        const count = plain.length / stride;
        const mode = name ? "ATTRIBUTES" : "TRIANGLES";
        const stored = compress ? MeshoptEncoder.encodeGltfBuffer(plain, count, stride, mode) : plain;
        const packed = { buffer: 0, byteOffset: storedEnd, byteLength: stored.length, byteStride: stride, count, mode, filter };
        accessors.push({ bufferView: bufferViews.length, count, ...accessor });
        bufferViews.push({
            buffer: compress ? 1 : 0,
            byteOffset: plainEnd,
            byteLength: plain.length,
            ...(name ? { byteStride: stride, target: VERTEX_BUFFER } : { target: INDEX_BUFFER }),
            ...(compress && { extensions: { [MESHOPT]: packed } }),
        });
        pieces.push([stored, storedEnd]);
        plainEnd += paddedTo4(plain.length);
        storedEnd += paddedTo4(stored.length);
    }
    const data = new Uint8Array(storedEnd);
    for (const [piece, at] of pieces) data.set(piece, at);
    const fallback = { byteLength: plainEnd, extensions: { [MESHOPT]: { fallback: true } } };
    return { data, accessors, bufferViews, buffers: [{ byteLength: storedEnd }, ...(compress ? [fallback] : [])] };
}
