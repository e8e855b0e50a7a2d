// Reads a tile that encodeTile.ts wrote. It is no general glTF reader, and trusts nothing in the file.
import { MeshoptDecoder } from "meshoptimizer/decoder";
import type { MeshOrigin, MeshPart, Positions } from "../../mesh/meshData.js";
import { startWasmAsync } from "../../startWasm.js";
import { flipWinding } from "../../mesh/gather.js";
import { TerrainError } from "../../terrainError.js";
import { checksumOf } from "../checksum.js";
import { COMPONENT, MESHOPT, unpackGlb } from "./glb.js";
import { isCount, isVector, ourExtrasIn, TILE_LIMITS, type MirrorAxis } from "./tileFormat.js";

interface Range {
    byteOffset?: number;
    byteLength: number;
}

interface TileJson {
    asset: { extras: unknown };
    nodes: { translation?: number[]; scale?: number[] }[];
    meshes?: { primitives: { attributes: Record<string, number | undefined>; indices: number }[] }[];
    accessors: { bufferView: number; componentType: number; count: number }[];
    bufferViews: (Range & { extensions?: { [MESHOPT]?: Range & { mode: string; filter?: string } } })[];
}

/**
 * Decodes a tile. `origin` is the tileset's origin, and is added after mirroring. An error's message gives only the cause, such
 * as "it is cut short", for the caller to put after the tile's name.
 */
export async function decodeTileAsync(bytes: Uint8Array, mirror?: MirrorAxis, origin?: MeshOrigin): Promise<MeshPart> {
    await startWasmAsync(MeshoptDecoder.ready, "its decoder");
    try {
        const { json, data } = unpackGlb(bytes);
        return readPart(json as TileJson, data, mirror, origin);
    } catch (error) {
        throw TerrainError.From(error, "it is damaged");
    }
}

function check(isValid: boolean, what: string): asserts isValid {
    if (!isValid) throw new TerrainError(`it is damaged, in its ${what}`);
}

function readPart(json: TileJson, data: Uint8Array, mirror: MirrorAxis, origin: MeshOrigin | undefined): MeshPart {
    const { checksum, firstSkirtIndex } = ourExtrasIn(json.asset.extras);
    check(checksum === checksumOf(data), "data");
    if (data.length === 0) {
        check(!json.meshes, "data");
        return { positions: new Float32Array(), normals: new Int8Array(), indices: new Uint16Array() };
    }

    const { attributes, indices: indexAccessor } = json.meshes![0].primitives[0];
    const { count: vertices, componentType } = json.accessors[attributes.POSITION!];
    const { count } = json.accessors[indexAccessor];
    check(isCount(vertices, TILE_LIMITS.vertices), "number of vertices");
    check(isCount(count, TILE_LIMITS.indices) && count % 3 === 0, "number of indices");
    const attribute = (name: string, type: number, stride = 4): ArrayBuffer =>
        readAccessor(json, data, attributes[name]!, type, vertices, stride);

    const stored =
        componentType === COMPONENT.float32
            ? new Float32Array(attribute("POSITION", COMPONENT.float32, 12))
            : new Uint16Array(attribute("POSITION", COMPONENT.uint16, 8));
    const part: MeshPart = {
        positions: placePositions(stored, vertices, json.nodes[0], mirror, origin),
        normals: new Int8Array(attribute("NORMAL", COMPONENT.int8)),
        indices: new Uint16Array(readAccessor(json, data, indexAccessor, COMPONENT.uint16, count, 2)),
    };
    if ("_SKY" in attributes) part.sky = new Int8Array(attribute("_SKY", COMPONENT.int8));
    if ("COLOR_0" in attributes) part.colors = new Uint8Array(attribute("COLOR_0", COMPONENT.uint8));
    if (firstSkirtIndex !== undefined) {
        check(isCount(firstSkirtIndex, count) && firstSkirtIndex % 3 === 0, "skirts");
        part.firstSkirtIndex = firstSkirtIndex;
    }
    for (let at = 0; at < count; at++) check(part.indices[at] < vertices, "indices");
    orient(part, mirror);
    return part;
}

function readAccessor(json: TileJson, data: Uint8Array, index: number, type: number, count: number, stride: number): ArrayBuffer {
    const accessor = json.accessors[index];
    const view = json.bufferViews[accessor.bufferView];
    const packed = view.extensions?.[MESHOPT];
    const { byteOffset = 0, byteLength } = packed ?? view;
    check(accessor.componentType === type && accessor.count === count && view.byteLength === count * stride, "accessors");
    check(isCount(byteOffset, data.length) && isCount(byteLength, data.length - byteOffset), "buffer views");
    const source = data.subarray(byteOffset, byteOffset + byteLength);
    const target = new Uint8Array(count * stride);
    if (packed) {
        const { mode, filter } = packed;
        const isFilterKnown = filter === undefined || (filter === "OCTAHEDRAL" && type === COMPONENT.int8);
        check(mode === (stride === 2 ? "TRIANGLES" : "ATTRIBUTES") && isFilterKnown, "compression");
        MeshoptDecoder.decodeGltfBuffer(target, count, stride, source, mode, filter);
    } else {
        target.set(source);
    }
    return target.buffer;
}

function placePositions(
    stored: Float32Array | Uint16Array,
    vertices: number,
    { translation = [0, 0, 0], scale = [1, 1, 1] }: TileJson["nodes"][0],
    mirror: MirrorAxis,
    origin: MeshOrigin | undefined,
): Positions {
    check(isVector(translation, 3) && isVector(scale, 3), "transform");
    const width = stored.length / vertices;
    const positions = origin ? new Float64Array(3 * vertices) : new Float32Array(3 * vertices);
    for (let axis = 0; axis < 3; axis++) {
        const offset = origin?.[axis] ?? 0;
        const start = translation[axis];
        const step = scale[axis];
        for (let vertex = 0; vertex < vertices; vertex++) {
            const position = start + step * stored[width * vertex + axis];
            positions[3 * vertex + axis] = axis === mirror ? offset - position : offset + position;
        }
    }
    for (let at = 0; at < positions.length; at++) check(Number.isFinite(Math.fround(positions[at])), "positions");
    return positions;
}

/** Converts from glTF's winding to ours. Mirroring reverses the winding by itself, so then the normals are mirrored instead. */
function orient({ indices, normals, sky }: MeshPart, mirror: MirrorAxis): void {
    if (mirror === undefined) return flipWinding(indices);
    for (const directions of sky ? [normals, sky] : [normals]) {
        for (let at = mirror; at < directions.length; at += 4) directions[at] = -directions[at];
    }
}
