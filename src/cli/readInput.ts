import { constants, createReadStream } from "node:fs";
import { access, open, readFile, stat } from "node:fs/promises";
import { basename, extname } from "node:path";
import { ObjReader } from "../core/formats/obj.js";
import { unreadable } from "../core/formats/raster.js";
import type { FileMesh } from "../core/mesh/meshData.js";
import { MAX_MESH_TRIANGLES } from "../core/mesh/meshSize.js";
import { reasonOf } from "./exit.js";
import { readGltfAsync } from "./readGltf.js";

const PIECE_BYTES = 1 << 20;
const OTHER_MODELS = /^\.(fbx|blend|dae|stl|ply|usd[acz]?|3ds|babylon)$/;

export type InputKind = "gltf" | "obj" | "heightmap";

export async function checkFileAsync(path: string): Promise<void> {
    if (/^https?:\/\//i.test(path)) throw unreadable(path, "the input must be a local file. Download it first");
    try {
        await access(path, constants.R_OK);
        const found = await stat(path);
        if (!found.isFile()) throw new Error("it is not a file");
        if (found.size === 0) throw new Error("it is empty");
    } catch (error) {
        throw unreadable(path, reasonOf(error));
    }
}

export async function kindOfAsync(path: string): Promise<InputKind> {
    await checkFileAsync(path);
    const head = (await readHeadAsync(path)).toString("latin1");
    const extension = extname(path).toLowerCase();
    if (/^version \S+git-lfs/.test(head))
        throw unreadable(path, "it is a Git LFS pointer. Fetch the file itself with `git lfs pull`");
    if (head.startsWith("glTF") || extension === ".gltf") return "gltf";
    if (extension === ".glb")
        throw unreadable(path, "it does not start as a .glb file does, so it is corrupt or of another format");
    if (OTHER_MODELS.test(extension)) throw unreadable(path, `${extension} files are not read. Export it as GLB or OBJ`);
    return extension === ".obj" ? "obj" : "heightmap";
}

export async function readMeshesAsync(path: string, kind: "gltf" | "obj", up?: "y" | "z"): Promise<FileMesh[]> {
    if (kind === "gltf") return readGltfAsync(await readFile(path), path, up);
    const reader = new ObjReader(basename(path), MAX_MESH_TRIANGLES);
    const mark = (await readHeadAsync(path)).toString("hex", 0, 2);
    // Windows shells redirect text as UTF-16.
    const wide = mark === "fffe" || mark === "feff" ? new TextDecoder(mark === "fffe" ? "utf-16le" : "utf-16be") : undefined;
    for await (const piece of createReadStream(path, { highWaterMark: PIECE_BYTES }) as AsyncIterable<Buffer>) {
        reader.push(wide ? Buffer.from(wide.decode(piece, { stream: true })) : piece);
    }
    return [reader.finish()];
}

async function readHeadAsync(path: string): Promise<Buffer> {
    const file = await open(path);
    return (await file.read(Buffer.alloc(64), 0, 64, 0).finally(() => file.close())).buffer;
}
