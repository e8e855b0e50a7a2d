import { Accessor, Logger, NodeIO, GLB_BUFFER, type Document, type GLTF, type JSONDocument } from "@gltf-transform/core";
import { EXTMeshGPUInstancing, EXTMeshoptCompression, KHRDracoMeshCompression } from "@gltf-transform/extensions";
import { MeshoptDecoder } from "meshoptimizer/decoder";
import { readFile, stat } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import { unescape } from "node:querystring";
import { damaged, unreadable } from "../core/formats/raster.js";
import { isVector } from "../core/formats/tiles/tileFormat.js";
import type { FileMesh } from "../core/mesh/meshData.js";
import { MAX_MESH_TRIANGLES } from "../core/mesh/meshSize.js";
import { turnZUpToYUp } from "../core/mesh/reorient.js";
import { openDracoDecoderAsync, type DracoTotals } from "./dracoDecoder.js";
import { readDracoSizes } from "./dracoHeader.js";
import { reasonOf } from "./exit.js";
import { ATTRIBUTES, meshesOf } from "./gltfMeshes.js";

const GLB_HEADER = 12;
const CHUNK_HEADER = 8;
/** The highest compression ratio that a meshopt stream can reach. */
const BEST_MESHOPT_RATIO = 1024;
/** The size of the largest allowed mesh, if each triangle has three vertices of 16 floats. */
const MAX_UNPACKED_BYTES = 3 * 64 * MAX_MESH_TRIANGLES;
const TOO_LARGE = `it unpacks to more than a mesh of ${MAX_MESH_TRIANGLES} triangles, which is the limit`;
const EXTENSIONS = [EXTMeshGPUInstancing, EXTMeshoptCompression, KHRDracoMeshCompression];
/** Extensions that leave the geometry alone, or need no code to read. */
const HARMLESS = /^[A-Z]+_(materials|texture|lights)_|^KHR_(mesh_quantization|techniques_webgl|animation_pointer)$/;

interface DracoStream {
    bufferView: number;
    attributes: Record<string, number>;
}

const dracoStreamsOf = ({ meshes = [] }: GLTF.IGLTF): DracoStream[] =>
    meshes
        .flatMap((mesh) => mesh.primitives ?? [])
        .flatMap(({ extensions }) => (extensions?.KHR_draco_mesh_compression as DracoStream | undefined) ?? []);
const usesDraco = (json: GLTF.IGLTF): boolean => json.extensionsUsed?.includes(KHRDracoMeshCompression.EXTENSION_NAME) ?? false;

/** Reads the default scene of a glTF or GLB file. Its images are not opened, and nothing is fetched. */
export async function readGltfAsync(bytes: Buffer<ArrayBuffer>, path: string, up?: "y" | "z"): Promise<FileMesh[]> {
    const fileName = basename(path);
    try {
        const file = unpack(bytes, fileName);
        const centre = takeCentre(file.json, fileName, up);
        keepGeometry(file.json, fileName);
        checkRanges(file.json, fileName);
        checkUnpackedSizes(file.json, fileName);
        checkHierarchy(file.json, fileName);
        await loadBuffersAsync(file, path);
        const draco = usesDraco(file.json) ? await openDracoDecoderAsync(checkDracoSizes(file, fileName)) : undefined;
        const meshes = meshesOf(await decodeAsync(file, draco), fileName);
        if (!centre) return meshes;
        for (const { positions } of meshes) for (let at = 0; at < positions.length; at++) positions[at] += centre[at % 3];
        return meshes;
    } catch (error) {
        throw damaged(fileName, "glTF", error);
    }
}

function unpack(bytes: Buffer<ArrayBuffer>, fileName: string): JSONDocument {
    const parse = (text: Uint8Array): GLTF.IGLTF => JSON.parse(new TextDecoder().decode(text)) as GLTF.IGLTF;
    if (bytes.toString("latin1", 0, 4) !== "glTF") return { json: parse(bytes), resources: {} };
    if (bytes.readUInt32LE(4) !== 2) throw unreadable(fileName, "it is not glTF 2.0");
    const end = GLB_HEADER + CHUNK_HEADER + bytes.readUInt32LE(GLB_HEADER);
    if (bytes.length < end) throw unreadable(fileName, "it is truncated");
    const json = parse(bytes.subarray(GLB_HEADER + CHUNK_HEADER, end));
    return { json, resources: { [GLB_BUFFER]: bytes.subarray(end + CHUNK_HEADER) } };
}

/**
 * Removes the `CESIUM_RTC` extension and returns its offset in the file's axes. The extension always gives the offset with Z up,
 * whatever the model's axes are.
 */
function takeCentre(json: GLTF.IGLTF, fileName: string, up?: "y" | "z"): number[] | undefined {
    json.extensionsRequired = json.extensionsRequired?.filter((name) => name !== "CESIUM_RTC");
    const { center } = Object(json.extensions?.CESIUM_RTC) as { center?: unknown };
    if (center === undefined) return undefined;
    if (!isVector(center, 3)) throw unreadable(fileName, "its CESIUM_RTC centre is not three numbers");
    if (up !== "z") turnZUpToYUp(center);
    return center;
}

function keepGeometry(json: GLTF.IGLTF, fileName: string): void {
    if (!String(json.asset?.version).startsWith("2.")) throw unreadable(fileName, "it is not glTF 2.0");
    json.asset.version = "2.0";
    json.extensionsRequired = json.extensionsRequired?.filter((name) => !HARMLESS.test(name));
    const unknown = json.extensionsRequired?.find((name) => !EXTENSIONS.some((each) => each.EXTENSION_NAME === name));
    if (unknown) throw unreadable(fileName, `it needs the extension ${unknown}. Export it without that`);
    json.materials = json.materials?.map(({ doubleSided }) => ({ doubleSided }));
    for (const unused of ["images", "textures", "animations"] as const) json[unused] = undefined;
    // Drop the attributes that are not read. Each name makes a copy of an attribute, and any number of names can refer to one.
    for (const stream of dracoStreamsOf(json)) {
        const named = Object.entries(stream.attributes ?? {});
        stream.attributes = Object.fromEntries(named.filter(([name]) => ATTRIBUTES.some((each) => each === name)));
    }
    // Without an explicit offset, the library would give the sparse data its accessor's offset.
    for (const { sparse } of json.accessors ?? [])
        for (const part of sparse ? [sparse.indices, sparse.values] : []) part.byteOffset ??= 0;
}

/** Checks that each accessor lies within its buffer. The library would silently read on into the next data. */
function checkRanges({ accessors = [], bufferViews = [], buffers = [] }: GLTF.IGLTF, fileName: string): void {
    type Place = Pick<GLTF.IAccessor, "bufferView" | "byteOffset">;
    const fits = ({ bufferView = -1, byteOffset = 0 }: Place, count: number, size: number): boolean => {
        const view = bufferViews[bufferView];
        const fitsView = view && byteOffset + (count - 1) * (view.byteStride ?? size) + size <= view.byteLength;
        return fitsView && (view.byteOffset ?? 0) + view.byteLength <= buffers[view.buffer]?.byteLength;
    };
    accessors.forEach((accessor, index) => {
        const { bufferView, count, type, componentType, sparse } = accessor;
        const size = Accessor.getElementSize(type) * Accessor.getComponentSize(componentType);
        const sparseFits =
            !sparse ||
            (sparse.count <= count &&
                fits(sparse.indices, sparse.count, Accessor.getComponentSize(sparse.indices.componentType)) &&
                fits(sparse.values, sparse.count, size));
        if (sparseFits && (bufferView === undefined || fits(accessor, count, size))) return;
        throw unreadable(fileName, `accessor ${index} reaches past the end of its data`);
    });
}

/** Checks the sizes that compressed views and accessors without a view declare, since the library allocates them unchecked. */
function checkUnpackedSizes({ accessors = [], bufferViews = [], buffers = [] }: GLTF.IGLTF, fileName: string): void {
    let inViews = 0;
    bufferViews.forEach((view, index) => {
        const packed = view.extensions?.EXT_meshopt_compression as Record<string, number> | undefined;
        if (!packed) return;
        inViews += Math.abs(view.byteLength);
        const { buffer, byteOffset = 0, byteLength, byteStride, count } = packed;
        const isStored = byteOffset >= 0 && byteOffset + byteLength <= buffers[buffer]?.byteLength;
        if (isStored && count * byteStride === view.byteLength && view.byteLength <= BEST_MESHOPT_RATIO * byteLength) return;
        throw unreadable(fileName, `the sizes of compressed buffer view ${index} do not fit its data`);
    });
    let total = 0;
    for (const { count, type, componentType, bufferView } of accessors) {
        if (bufferView === undefined && !(count <= 3 * MAX_MESH_TRIANGLES)) total = Infinity;
        total += Math.abs(count) * Accessor.getElementSize(type) * Accessor.getComponentSize(componentType);
    }
    if (!(Math.max(total, inViews) <= MAX_UNPACKED_BYTES)) throw unreadable(fileName, TOO_LARGE);
}

/**
 * Adds up and checks the sizes in the Draco streams. The decoder trusts those and not the accessors, and decodes a stream again
 * for each primitive that uses it.
 */
function checkDracoSizes({ json, resources }: JSONDocument, fileName: string): DracoTotals {
    let triangles = 0;
    let vertices = 0;
    let bytes = 0;
    for (const { bufferView } of dracoStreamsOf(json)) {
        const { buffer, byteOffset = 0, byteLength } = json.bufferViews![bufferView];
        const data = resources[json.buffers![buffer].uri ?? GLB_BUFFER];
        const stream = data.subarray(byteOffset, byteOffset + byteLength);
        const sizes = readDracoSizes(stream);
        bytes += stream.length;
        triangles += sizes.triangles;
        vertices += sizes.vertices;
        if (triangles > MAX_MESH_TRIANGLES || vertices > 3 * MAX_MESH_TRIANGLES) throw unreadable(fileName, TOO_LARGE);
    }
    return { triangles, bytes };
}

/**
 * Checks that the nodes form a tree. The library would follow a cycle for ever, and would show a node that has two parents under
 * only one of them.
 */
function checkHierarchy({ nodes = [] }: GLTF.IGLTF, fileName: string): void {
    const links = nodes.flatMap(({ children = [] }, parent) => children.map((child) => [child, parent] as const));
    const parents = new Map(links);
    const shared = links.find(([child, parent]) => parents.get(child) !== parent);
    if (shared) throw unreadable(fileName, `node ${shared[0]} has two parents, which glTF forbids`);
    const reached = new Set([...nodes.keys()].filter((node) => !parents.has(node)));
    for (const node of reached) for (const child of nodes[node]?.children ?? []) reached.add(child);
    if (nodes.some((_, node) => !reached.has(node))) throw unreadable(fileName, "a node is its own ancestor");
}

async function loadBuffersAsync({ json, resources }: JSONDocument, path: string): Promise<void> {
    const fileName = basename(path);
    const hasMeshopt = json.extensionsRequired?.includes(EXTMeshoptCompression.EXTENSION_NAME);
    for (const [index, { uri, byteLength, extensions }] of (json.buffers ?? []).entries()) {
        // Skip meshopt's fallback buffers, which are placeholders for the decoded data. A file need not mark them as such.
        if (Object(extensions?.EXT_meshopt_compression).fallback || (hasMeshopt && !uri && index > 0)) continue;
        if (uri?.startsWith("data:")) resources[uri] = Buffer.from(uri.slice(uri.indexOf(",") + 1), "base64");
        else if (uri && /^([a-z][a-z\d+.-]+:|[/\\]{2})/i.test(uri)) {
            throw unreadable(
                fileName,
                `its buffer "${uri}" is not a local file. Download it, and refer to it by a relative path`,
            );
        } else if (uri) {
            try {
                const buffer = resolve(dirname(path), unescape(uri).replaceAll("\\", "/"));
                if (!(await stat(buffer)).isFile()) throw new Error("it is not a file");
                resources[uri] = await readFile(buffer);
            } catch (error) {
                throw unreadable(fileName, `its buffer "${uri}" cannot be opened: ${reasonOf(error)}`);
            }
        }
        if ((resources[uri ?? GLB_BUFFER]?.length ?? 0) < byteLength) throw unreadable(fileName, "its binary data is truncated");
    }
    for (const buffer of json.buffers ?? []) if (buffer.uri && !(buffer.uri in resources)) buffer.uri = undefined;
}

async function decodeAsync(file: JSONDocument, draco: unknown): Promise<Document> {
    await MeshoptDecoder.ready;
    return new NodeIO()
        .setLogger(new Logger(Logger.Verbosity.SILENT))
        .registerExtensions(EXTENSIONS)
        .registerDependencies({ "meshopt.decoder": MeshoptDecoder, "draco3d.decoder": draco })
        .readJSON(file);
}
