import { openAsBlob } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { isNamedAfter } from "../../core/formats/sidecars/sidecarKinds.js";

/** A heightmap on disk, and then the sidecars that lie beside it. */
export async function openFilesAsync(path: string): Promise<File[]> {
    const folder = dirname(path);
    const name = basename(path);
    // The sidecars of "dem.bil.zip" are named as those of "dem.bil" are.
    const unpackedName = name.replace(/\.zip$/i, "");
    const neighbours = await readdir(folder);
    const sidecars = neighbours.filter((other) => other !== name && isNamedAfter(other, unpackedName));
    return Promise.all([name, ...sidecars].map(async (each) => new File([await openAsBlob(join(folder, each))], each)));
}
