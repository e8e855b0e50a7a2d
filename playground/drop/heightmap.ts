import { HeightmapSource, type HeightmapOptions } from "../../src/index.js";
import { readScaleSuffix } from "../../src/plugins/saving/inspector/heightmapName.js";
import type { World } from "../worlds.js";
import type { Drop } from "./drops.js";

const IMAGE = /\.(png|jpe?g|webp)$/i;

/** Takes from the panel only what the file lacks: a width if it has no cell size, and a height if it holds levels, not metres. */
export async function worldFromHeightmapAsync({ files, answers, settings }: Drop): Promise<World> {
    const exported = files.length === 1 ? readScaleSuffix(files[0].name) : undefined;
    const options: HeightmapOptions = { ...exported, ...answers };
    // Another width keeps the map's shape.
    if (exported?.depth && answers.width) options.depth = (exported.depth * answers.width) / exported.width!;
    if (!exported) {
        if (files.some(({ name }) => IMAGE.test(name))) options.encoding ??= settings.encoding;
        const { hasCellSize, holdsLevels } = await examineAsync(files, options);
        if (!hasCellSize && options.depth === undefined) options.width ??= settings.width;
        if (holdsLevels) options.maxHeight ??= settings.maxHeight;
    }
    return { source: new HeightmapSource(files.length === 1 ? files[0] : files, options) };
}

/** Except for a lone image, the file has to be decoded, since floats are often named `.raw` and an archive can hold anything. */
async function examineAsync(
    files: readonly File[],
    options: HeightmapOptions,
): Promise<{ hasCellSize: boolean; holdsLevels: boolean }> {
    if (files.length === 1 && IMAGE.test(files[0].name)) return { hasCellSize: false, holdsLevels: true };
    const { decodeFilesAsync } = await import("../../src/sources/decodeFiles.js");
    const contents = await Promise.all(
        files.map(async (file) => ({ bytes: new Uint8Array(await file.arrayBuffer()), fileName: file.name })),
    );
    const { cell, meaning } = await decodeFilesAsync(contents, options, { signal: new AbortController().signal });
    return { hasCellSize: cell !== undefined, holdsLevels: meaning.kind === "levels" };
}
