import { Accessor, Logger, NodeIO, GLB_BUFFER, type Document, type GLTF, type JSONDocument } from "@gltf-transform/core";
import { EXTMeshGPUInstancing, EXTMeshoptCompression, KHRDracoMeshCompression } from "@gltf-transform/extensions";
import createDracoDecoder from "draco3dgltf/draco_decoder_gltf_nodejs.js";
import dracoBinary from "draco3dgltf/draco_decoder_gltf.wasm";
import { MeshoptDecoder } from "meshoptimizer/decoder";
import { readFile, stat } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import { unescape } from "node:querystring";
import { damaged, unreadable } from "../core/formats/raster.js";
import type { RawMesh } from "../core/mesh/meshData.js";
import { reasonOf } from "./exit.js";
import { meshesOf } from "./gltfMeshes.js";

const GLB_HEADER = 12;
const CHUNK_HEADER = 8;
const EXTENSIONS = [EXTMeshGPUInstancing, EXTMeshoptCompression, KHRDracoMeshCompression];
/** Extensions that leave the geometry alone, or need no code to read. */
const HARMLESS = /^[A-Z]+_(materials|texture|lights)_|^KHR_(mesh_quantization|techniques_webgl|animation_pointer)$/;

/** Reads the default scene of a glTF or GLB file. Its images are not opened, and nothing is fetched. */
export async function readGltfAsync(bytes: Buffer<ArrayBuffer>, path: string): Promise<RawMesh[]> {
    const fileName = basename(path);
    try {
        const file = unpack(bytes, fileName);
        keepGeometry(file.json, fileName);
        checkRanges(file.json, fileName);
        await loadBuffersAsync(file, path);
        return meshesOf(await decodeAsync(file), fileName);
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

function keepGeometry(json: GLTF.IGLTF, fileName: string): void {
    if (!String(json.asset?.version).startsWith("2.")) throw unreadable(fileName, "it is not glTF 2.0");
    json.asset.version = "2.0";
    json.extensionsRequired = json.extensionsRequired?.filter((name) => !HARMLESS.test(name));
    const unknown = json.extensionsRequired?.find((name) => !EXTENSIONS.some((each) => each.EXTENSION_NAME === name));
    if (unknown) throw unreadable(fileName, `it needs the extension ${unknown}. Export it without that`);
    json.materials = json.materials?.map(({ doubleSided }) => ({ doubleSided }));
    json.images = json.textures = json.animations = undefined;
}

/** The library would read on into the next data without a word. */
function checkRanges({ accessors = [], bufferViews = [], buffers = [] }: GLTF.IGLTF, fileName: string): void {
    accessors.forEach(({ bufferView, byteOffset = 0, count, type, componentType }, index) => {
        if (bufferView === undefined) return;
        const view = bufferViews[bufferView];
        const size = Accessor.getElementSize(type) * Accessor.getComponentSize(componentType);
        const fitsView = view && byteOffset + (count - 1) * (view.byteStride ?? size) + size <= view.byteLength;
        if (fitsView && (view.byteOffset ?? 0) + view.byteLength <= buffers[view.buffer]?.byteLength) return;
        throw unreadable(fileName, `accessor ${index} reaches past the end of its data`);
    });
}

async function loadBuffersAsync({ json, resources }: JSONDocument, path: string): Promise<void> {
    const fileName = basename(path);
    for (const { uri, byteLength, extensions } of json.buffers ?? []) {
        // Such a buffer only stands for what the compressed one decodes to.
        if (Object(extensions?.EXT_meshopt_compression).fallback) continue;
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

async function decodeAsync(file: JSONDocument): Promise<Document> {
    const hasDraco = file.json.extensionsUsed?.includes(KHRDracoMeshCompression.EXTENSION_NAME);
    await MeshoptDecoder.ready;
    return new NodeIO()
        .setLogger(new Logger(Logger.Verbosity.SILENT))
        .registerExtensions(EXTENSIONS)
        .registerDependencies({
            "meshopt.decoder": MeshoptDecoder,
            "draco3d.decoder": hasDraco && (await createDracoDecoder({ wasmBinary: dracoBinary })),
        })
        .readJSON(file);
}
