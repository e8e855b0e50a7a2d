// Makes one GLB of a dropped model and its buffers, with nothing in it but its shape. Babylon's loader then has no image to
// decode and nothing to fetch.
import { packGlb, paddedTo4, unpackGlb } from "../../src/core/formats/tiles/glb.js";

/** Extensions that change only how a model looks, or where on Earth it lies. The soils take the place of its materials. */
const IGNORED_EXTENSIONS = /^[A-Z]+_(materials|texture|lights)_|^CESIUM_RTC$/;
const COMPRESSIONS = /_(draco_mesh|meshopt)_compression$/;

interface GltfBuffer {
    uri?: string;
    byteLength: number;
}

interface GltfJson {
    asset?: { version?: string; generator?: string };
    extensionsRequired?: string[];
    materials?: { doubleSided?: boolean }[];
    buffers?: GltfBuffer[];
    bufferViews?: { buffer: number; byteOffset?: number }[];
}

/** An error's message gives only the cause, for the caller to put after the file's name. */
export async function packShapeAsync(file: File, beside: readonly File[]): Promise<{ glb: Uint8Array; generator?: string }> {
    const { json, data } = await unpackAsync(file);
    if (!String(json?.asset?.version).startsWith("2.")) throw new Error("it is not glTF 2.0");
    const extensionsRequired = json.extensionsRequired?.filter((name) => !IGNORED_EXTENSIONS.test(name));
    const compression = extensionsRequired?.find((name) => COMPRESSIONS.test(name));
    if (compression) {
        throw new Error(
            `it is compressed with ${compression}, whose decoder this page would have to download. ` +
                "Export it without compression, or turn it into tiles with `npx babylon-terrain-system bake`",
        );
    }

    const buffers = await Promise.all((json.buffers ?? []).map((buffer) => readBufferAsync(buffer, data, beside)));
    const starts = [0];
    for (const buffer of buffers) starts.push(starts.at(-1)! + paddedTo4(buffer.length));
    const joined = new Uint8Array(starts.at(-1)!);
    buffers.forEach((buffer, index) => joined.set(buffer, starts[index]));
    const shape = {
        ...json,
        extensionsRequired,
        images: undefined,
        textures: undefined,
        animations: undefined,
        materials: json.materials?.map(({ doubleSided }) => ({ doubleSided })),
        buffers: [{ byteLength: joined.length }],
        bufferViews: json.bufferViews?.map((view) => ({
            ...view,
            buffer: 0,
            byteOffset: starts[view.buffer] + (view.byteOffset ?? 0),
        })),
    };
    return { glb: packGlb(shape, joined), generator: json.asset!.generator };
}

async function unpackAsync(file: File): Promise<{ json: GltfJson; data?: Uint8Array }> {
    const isBinary = /\.glb$/i.test(file.name) || (await file.slice(0, 4).text()) === "glTF";
    if (isBinary) return unpackGlb(new Uint8Array(await file.arrayBuffer())) as { json: GltfJson; data: Uint8Array };
    try {
        return { json: JSON.parse(await file.text()) as GltfJson };
    } catch {
        throw new Error("its JSON is damaged or cut short");
    }
}

async function readBufferAsync(
    { uri, byteLength }: GltfBuffer,
    own: Uint8Array | undefined,
    beside: readonly File[],
): Promise<Uint8Array> {
    const isEmbedded = uri === undefined || uri.startsWith("data:");
    let bytes = own ?? new Uint8Array();
    if (uri !== undefined) {
        const holder = isEmbedded ? await fetch(uri) : findFile(uri, beside);
        bytes = new Uint8Array(await holder.arrayBuffer());
    }
    if (bytes.length >= byteLength) return bytes.subarray(0, byteLength);
    throw new Error(`${isEmbedded ? "its data" : `"${uri}"`} is cut short, at ${bytes.length} of ${byteLength} bytes`);
}

/** A drop has no folders, and exporters may or may not escape a name. */
function findFile(uri: string, files: readonly File[]): File {
    const wanted = uri.replace(/.*[/\\]/, "");
    const file = files.find(({ name }) => [name, encodeURI(name), encodeURIComponent(name)].includes(wanted));
    if (!file) throw new Error(`its shape is in "${wanted}". Drop the two files together`);
    return file;
}
