import type { Ground } from "../core/ground/ground.js";
import { checkOptionNames } from "../core/optionNames.js";
import { describe } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import type { VertexLayout } from "../core/tree/chunkData.js";
import { copyMeshOptions } from "./copiedMeshSource.js";
import { isOnDisk, labelOf } from "../network/loadBytes.js";
import type { MeshPaintOptions } from "./meshGrounds.js";
import { TILES_OPTION_NAMES } from "./sourceOptionNames.js";
import { TerrainSource, type SourceContext } from "./terrainSource.js";

/** Ground that the `bake` command wrote, streamed from any static host. It is exact round each focus and camera. */
export class TilesSource extends TerrainSource {
    /**
     * @param url The URL of tileset.json or, in Node, its path. Its query string is sent with every tile too.
     * @param options How the tiles are given soils.
     */
    public constructor(
        public readonly url: string | URL,
        public readonly options: MeshPaintOptions = {},
    ) {
        super();
    }

    /** @internal */
    public override get _layout(): VertexLayout {
        return "mesh";
    }

    /** @internal */
    public override async _openAsync(context: SourceContext): Promise<Ground> {
        const url = absoluteUrlOf(this.url);
        const givenUrl = String(this.url);
        checkOptionNames("TilesSource", this.options, TILES_OPTION_NAMES);
        const { vertexColors, colorSoils } = copyMeshOptions(this.options);
        // Every game has this class, since any game can open a save. Few use it, so its imports are loaded on demand.
        const [{ TileTree }, { openMeshGroundAsync }] = await Promise.all([import("./tileTree.js"), import("./meshGrounds.js")]);
        const tree = await TileTree.OpenAsync(url, context.isRightHanded, context);
        context.onProgress(0.4, "Downloading");
        context.describe(() => ({ kind: "tiles", url: givenUrl, options: { vertexColors, colorSoils } }));
        const setup = { vertexColors, colorSoils, hasTileMap: tree.hasTileMap, buildAsync: tree.buildAsync.bind(tree) };
        return openMeshGroundAsync(tree, tree.pool, setup, context);
    }
}

function absoluteUrlOf(input: string | URL): URL {
    // Duck typing, because a URL from another frame fails `instanceof`.
    const text: unknown = typeof input === "string" ? input : (input as URL | undefined)?.href;
    if (typeof text !== "string" || text === "") {
        throw new TerrainError(`TilesSource needs the URL of a tileset.json; got ${describe(input)}.`);
    }
    if (/^(data|blob):/i.test(text))
        throw new TerrainError("A tileset cannot be a data or blob URL, since its tiles lie beside it.");
    if (isOnDisk(text) && !/^file:/i.test(text)) return process.getBuiltinModule("node:url").pathToFileURL(text);
    try {
        return new URL(text, globalThis.document?.baseURI ?? globalThis.location?.href);
    } catch {
        // The error of `URL` would show a key in the query.
        throw new TerrainError(`The tileset's URL is not valid: ${labelOf(text)}.`);
    }
}
