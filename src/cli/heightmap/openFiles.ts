import { openAsBlob } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { extensionOf } from "../../core/formats/heightmapFile.js";
import type { HeightmapOptions } from "../../core/formats/options.js";
import { isNamedAfter } from "../../core/formats/sidecars/sidecarKinds.js";

/** Pictures and RAW files are sized by flags, which a file that happens to lie beside them must not overrule. */
const SIZED_BY_FLAGS = /^\.(png|jpe?g|webp|exr|raw|r8|r16|r32|f32)$/;

/** Opens a heightmap on disk, followed by the sidecar files that lie beside it. */
export async function openFilesAsync(path: string, options: HeightmapOptions): Promise<File[]> {
    const folder = dirname(path);
    const name = basename(path);
    // The sidecars of "dem.bil.zip" are named as those of "dem.bil" are.
    const unpackedName = name.replace(/\.zip$/i, "");
    const neighbours = await readdir(folder);
    let sidecars = neighbours.filter((other) => other !== name && isNamedAfter(other, unpackedName));
    if (sidecars.length > 0 && isSizedByFlags(name, sidecars, options)) {
        if (options.width === undefined && options.depth === undefined) {
            const advice = "Give --width, or bake a zip that holds them all";
            process.stderr.write(`warning: "${name}" is read without ${sidecars.join(" and ")}. ${advice}.\n`);
        }
        sidecars = [];
    }
    return Promise.all([name, ...sidecars].map(async (each) => new File([await openAsBlob(join(folder, each))], each)));
}

/** A .raw file with a header holds what the header says, unless the user has given its levels a range. */
function isSizedByFlags(name: string, sidecars: string[], { maxHeight }: HeightmapOptions): boolean {
    const extension = extensionOf(name);
    const hasHeader = sidecars.some((sidecar) => extensionOf(sidecar) === ".hdr");
    if (extension === ".raw" && hasHeader) return maxHeight !== undefined;
    return SIZED_BY_FLAGS.test(extension);
}
