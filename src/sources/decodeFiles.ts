// Loaded for every heightmap file but a PNG on its own.
import { detectFormat, isArchive } from "../core/formats/detect.js";
import type { HeightmapFile } from "../core/formats/heightmapFile.js";
import type { HeightmapOptions } from "../core/formats/options.js";
import type { Raster } from "../core/formats/raster.js";
import { applySidecars, textOf } from "../core/formats/sidecars/applySidecars.js";
import { chooseFiles, type ChosenFiles } from "../core/formats/sidecars/chooseFiles.js";
import { TerrainError } from "../core/terrainError.js";
import type { ArchiveWorker } from "../workers/archive.worker.js";
import { moved } from "../workers/messages.js";
import type { DecoderWorker } from "../workers/serveDecoder.js";
import { runOnceAsync, type PoolOwner } from "../workers/workerPool.js";

/** Finds the heightmap among some files, unpacks it if need be, and decodes it in a worker, which takes its bytes away. */
export async function decodeFilesAsync(files: HeightmapFile[], options: HeightmapOptions, owner: PoolOwner): Promise<Raster> {
    const given = files.length === 1 ? { heightmap: files[0], sidecars: {} } : chooseFiles(files, "the list of files");
    if (!isArchive(given.heightmap.bytes)) return decodeAsync(given, options, owner);

    const { heightmap, sidecars } = await runOnceAsync<ArchiveWorker, ChosenFiles>("archive", owner, (worker) =>
        worker.unpack(moved(given.heightmap)),
    );
    try {
        return await decodeAsync({ heightmap, sidecars: { ...sidecars, ...given.sidecars } }, options, owner);
    } catch (error) {
        if (owner.signal.aborted) throw error;
        // The message names the inner file, and so does any command in it.
        const { message, options } = TerrainError.From(error, "The heightmap could not be read");
        const archive = given.heightmap.fileName ? `"${given.heightmap.fileName}"` : "an archive";
        const step = message.includes("`") ? ", which you must unpack first" : "";
        throw new TerrainError(`${message} The file is in ${archive}${step}.`, { cause: error, options });
    }
}

async function decodeAsync({ heightmap, sidecars }: ChosenFiles, options: HeightmapOptions, owner: PoolOwner): Promise<Raster> {
    const { bytes, fileName } = heightmap;
    const header = sidecars.header && textOf(sidecars.header);
    const format = detectFormat(bytes, fileName, options, header !== undefined);
    const raster = await runOnceAsync<DecoderWorker, Raster>(format === "png" ? "heightmap" : format, owner, (worker) =>
        worker.decode(moved(bytes), fileName, options, header),
    );
    applySidecars(raster, format, sidecars, options);
    return raster;
}
