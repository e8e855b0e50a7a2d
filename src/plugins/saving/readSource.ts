import { LANDSCAPE_VERSION, BLOCK_WORLD_VERSION } from "../../core/generation/versions.js";
import { describe } from "../../core/settings.js";
import { TerrainError } from "../../core/terrainError.js";
import { AsyncHeightSource, type AsyncHeightOptions } from "../../sources/asyncHeightSource.js";
import { CopiedMeshSource } from "../../sources/copiedMeshSource.js";
import { HeightmapSource } from "../../sources/heightmapSource.js";
import { ProceduralSource, type ProceduralOptions } from "../../sources/proceduralSource.js";
import type { SavedSource, TerrainSource } from "../../sources/terrainSource.js";
import { TilesSource } from "../../sources/tilesSource.js";
import { VoxelSource, type VoxelOptions } from "../../sources/voxelSource.js";
import { FirstReaderSource } from "./firstReaderSource.js";

/** A save never holds code, so a generator of your own is given again, in any of the ways that its source takes. */
export type SuppliedCode = Pick<ProceduralOptions<never>, "height" | "heightModule" | "createWorker"> &
    Pick<VoxelOptions<never>, "generate" | "generateModule"> &
    Partial<Pick<AsyncHeightOptions, "readAsync">>;

function missingCode(name: string): TerrainError {
    return new TerrainError(
        `The saved world was made by a generator of your own, and a save holds no code: supply it again, as ParseAsync(json, scene, rootUrl, { ${name} }).`,
    );
}

/** Whatever the save says of code is overwritten by what the caller gave. */
function withCode(
    saved: Extract<SavedSource, { hasCode: boolean }>,
    name: "height" | "generate",
    supplied: SuppliedCode,
    newest: number,
): object {
    const keys = [name, `${name}Module`, "createWorker"] as const;
    if (saved.hasCode && keys.every((key) => supplied[key] === undefined)) throw missingCode(name);
    const isKnown = Number.isInteger(saved.generator) && saved.generator >= 1 && saved.generator <= newest;
    if (!saved.hasCode && !isKnown) {
        throw new TerrainError(
            `The save is for version ${describe(saved.generator)} of the built-in world, and this library has version ${newest}.`,
        );
    }
    return { ...saved.options, ...Object.fromEntries(keys.map((key) => [key, saved.hasCode ? supplied[key] : undefined])) };
}

/** An object in a save can claim any length, and room would be made for it. */
function checkHeights({ input, options }: Extract<SavedSource, { kind: "heightmap" }>): void {
    const { heights } = Object(input) as { heights?: unknown };
    const { values = [] } = Object(options.offsets) as { values?: ArrayLike<number> };
    const hasHeights = Array.isArray(input)
        ? input.every((file) => typeof file === "string" || ArrayBuffer.isView(file?.bytes))
        : typeof input === "string" || ArrayBuffer.isView(input) || ArrayBuffer.isView(heights);
    const hasOffsets =
        ArrayBuffer.isView(values) || Array.isArray(values) || values?.length <= Object.keys(Object(values)).length;
    if (!hasHeights || !hasOffsets)
        throw new TerrainError(`The save is damaged: its ${hasHeights ? "offsets" : "heights"} are no array.`);
}

export function readSource(saved: SavedSource, supplied: SuppliedCode, resolve: (url: string) => string): TerrainSource {
    if (typeof saved?.options !== "object" || saved.options === null)
        throw new TerrainError("The save is damaged: it has no source.");
    switch (saved.kind) {
        case "heightmap": {
            checkHeights(saved);
            const { input, fileName, options, reader } = saved;
            const offsets =
                typeof options.offsets === "object" && options.offsets && "url" in options.offsets
                    ? { ...options.offsets, url: resolve(options.offsets.url) }
                    : options.offsets;
            if (Array.isArray(input)) {
                const files = input.map((file) =>
                    typeof file === "string" ? resolve(file) : new File([file.bytes as BlobPart], file.fileName),
                );
                return new HeightmapSource(files, { ...options, offsets });
            }
            const file = typeof input === "string" ? resolve(input) : fileName ? new File([input as BlobPart], fileName) : input;
            const Source = reader === 1 ? FirstReaderSource : HeightmapSource;
            return new Source(file, { ...options, offsets });
        }
        case "procedural": {
            const options = withCode(saved, "height", supplied, LANDSCAPE_VERSION);
            return new ProceduralSource({ ...options, landscapeVersion: saved.generator });
        }
        case "voxel":
            return new VoxelSource(withCode(saved, "generate", supplied, BLOCK_WORLD_VERSION));
        case "async":
            if (supplied.readAsync === undefined) throw missingCode("readAsync");
            return new AsyncHeightSource({ ...(saved.options as AsyncHeightOptions), readAsync: supplied.readAsync });
        case "tiles":
            return new TilesSource(resolve(saved.url), saved.options);
        case "mesh": {
            const { tileMap } = saved.options;
            return new CopiedMeshSource(saved.meshes, { ...saved.options, tileMap: tileMap && resolve(tileMap) }, saved.origin);
        }
        default:
            throw new TerrainError(
                `The save is damaged: its source is of the unknown kind ${describe((saved as SavedSource).kind)}.`,
            );
    }
}
