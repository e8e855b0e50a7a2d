import type { TerrainError } from "../../terrainError.js";
import { isArchive } from "../detect.js";
import { extensionOf, HEAD_BYTES, type HeightmapFile } from "../heightmapFile.js";
import { damaged, unreadable } from "../raster.js";
import { chooseFiles, type ChosenFiles } from "../sidecars/chooseFiles.js";
import { gunzipAtMost, nameInGzip } from "./gzip.js";
import { DEFLATED, listZip, STORED, unzipStart, unzipWhole, type ZipEntry } from "./zip.js";

const MEBIBYTE = 2 ** 20;
/** Any archive may unpack to this. A tile of open sea, which shrinks a thousandfold, is well under it. */
const ALWAYS_ALLOWED_BYTES = 256 * MEBIBYTE;
/** Past that, an archive that grows by more than this is taken for a bomb. Real heights shrink by less than twenty. */
const MOST_GROWTH = 200;
const MOST_BYTES = 2048 * MEBIBYTE - 1;
const MOST_FILES = 2000;
const MOST_LAYERS = 3;
/** Folders, hidden files, and the copies of each file's attributes that macOS adds. */
const NO_CONTENT = /\/$|(^|\/)(__MACOSX\/|\.[^/]*$)/;

/** The heightmap in a zip or a gzip archive, with its sidecars. Nothing else is unpacked. */
export function unpack(archive: HeightmapFile): ChosenFiles {
    const most = Math.min(Math.max(ALWAYS_ALLOWED_BYTES, MOST_GROWTH * archive.bytes.length), MOST_BYTES);
    let heightmap = archive;
    const sidecars: ChosenFiles["sidecars"] = {};
    for (let layer = 0; isArchive(heightmap.bytes); layer++) {
        if (layer === MOST_LAYERS) throw unreadable(archive.fileName, "it holds archives within archives. Unpack it first");
        const isZip = heightmap.bytes[0] === "P".charCodeAt(0);
        try {
            const inner = isZip ? unpackZip(heightmap, most) : { heightmap: unpackGzip(heightmap, most), sidecars: {} };
            heightmap = inner.heightmap;
            Object.assign(sidecars, inner.sidecars);
        } catch (error) {
            throw damaged(heightmap.fileName, isZip ? "zip" : "gzip", error);
        }
    }
    return { heightmap, sidecars };
}

function unpackGzip({ bytes, fileName }: HeightmapFile, most: number): HeightmapFile {
    const unpacked = gunzipAtMost(bytes, most);
    if (!unpacked) throw tooLarge(fileName, most);
    const shortName = fileName.replace(/\.gz$/i, "");
    return { bytes: unpacked, fileName: extensionOf(shortName) ? shortName : nameInGzip(bytes) || shortName };
}

function unpackZip({ bytes, fileName }: HeightmapFile, most: number): ChosenFiles {
    const entries: ZipEntry[] = [];
    for (const entry of listZip(bytes)) {
        if (NO_CONTENT.test(entry.fileName)) continue;
        if (entry.isEncrypted) throw unreadable(fileName, "it is an encrypted zip archive. Unpack it with its password first");
        if (entry.method !== STORED && entry.method !== DEFLATED) {
            throw unreadable(fileName, "it is a zip archive that is packed by another method than Deflate. Unpack it first");
        }
        entries.push(entry);
        if (entries.length > MOST_FILES) throw unreadable(fileName, `it holds over ${MOST_FILES} files. Unpack the one you need`);
    }
    const entryOf = new Map(
        entries.map((entry) => [{ fileName: entry.fileName, bytes: unzipStart(entry, 2 * HEAD_BYTES) }, entry]),
    );
    const { heightmap, sidecars } = chooseFiles([...entryOf.keys()], fileName ? `"${fileName}"` : "the zip archive");
    const chosen = [heightmap, ...Object.values(sidecars)];
    if (chosen.reduce((sum, file) => sum + entryOf.get(file)!.size, 0) > most) throw tooLarge(fileName, most);
    for (const file of chosen) file.bytes = unzipWhole(entryOf.get(file)!);
    return { heightmap, sidecars };
}

function tooLarge(fileName: string, most: number): TerrainError {
    const limit = Math.round(most / MEBIBYTE);
    return unreadable(
        fileName,
        `it is too large once unpacked: the limit for an archive of its size is ${limit} MiB. If you trust it, unpack it first`,
    );
}
