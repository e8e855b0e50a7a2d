// Reads what tileset.ts wrote, and trusts nothing in it.
import type { MeshNode, MeshOrigin, MeshTree } from "../../mesh/meshData.js";
import { addOrigin } from "../../mesh/meshOrigin.js";
import { describe } from "../../settings.js";
import { TerrainError } from "../../terrainError.js";
import type { Extent } from "../../box.js";
import { isCount, isVector, ourExtrasIn, TILE_LIMITS, IDENTITY_AXES, type MirrorAxis } from "./tileFormat.js";

const MAX_DEPTH = 64;
/** Matches paths that cannot leave the folder. Parsing thousands of them as URLs would take longer than all the rest. */
const PLAIN_PATH = /^\w[\w.-]*(\/\w[\w.-]*)*$/;

export interface TileNode extends MeshNode {
    /** The tile's file, which is always within the tileset's folder. */
    readonly uri: string;
    /** The length of its file. */
    readonly bytes: number;
    readonly children: readonly TileNode[];
}

/** A parsed tileset, in the scene's coordinates. */
export interface Tileset {
    root: TileNode;
    doubleSided: MeshTree["doubleSided"];
    hasTileMap: boolean;
    mirror: MirrorAxis;
    /** To be added to the tiles' positions. The nodes' bounds have it already. */
    origin: MeshOrigin | undefined;
}

interface TileJson {
    boundingVolume?: { box?: unknown };
    geometricError?: unknown;
    content?: { uri?: unknown };
    extras?: { bytes?: unknown };
    transform?: unknown;
    refine?: unknown;
    children?: unknown;
}

/** An error's message gives only the cause, for the caller to put after the tileset's name. */
export function readTileset(bytes: Uint8Array, url: URL, isRightHanded: boolean): Tileset {
    const json = Object(parseJson(bytes)) as { asset?: unknown; extras?: unknown; root?: unknown; extensionsRequired?: unknown };
    if (!json.asset || !json.root) throw new TerrainError("it is not a 3D Tiles tileset");
    const { doubleSided, colors, isHeightmap } = ourExtrasIn(json.extras);
    const [extension] = [json.extensionsRequired ?? []].flat();
    if (extension) throw new TerrainError(`it needs the extension ${describe(extension)}`);
    if (doubleSided !== "none" && doubleSided !== "some" && doubleSided !== "all") throw damaged("doubleSided");
    const mirror = isRightHanded ? undefined : isHeightmap ? 2 : 0;
    const origin = originOf((json.root as TileJson).transform, mirror);
    const folder = new URL(".", url).href;

    const nodeOf = (tile: unknown, depth: number): TileNode => {
        const {
            boundingVolume,
            geometricError,
            content,
            extras,
            transform,
            refine = "REPLACE",
            children = [],
        } = Object(tile) as TileJson;
        const uri = content?.uri;
        const bytes = extras?.bytes;
        if (typeof uri !== "string") throw damaged("a tile's content");
        if (!PLAIN_PATH.test(uri) && !isWithinFolder(folder, uri)) {
            throw new TerrainError(`it names a tile outside its own folder, ${describe(uri)}`);
        }
        if (transform && depth > 0)
            throw new TerrainError("a tile below the root has a transform; move the terrain's node instead");
        if (refine !== "REPLACE") throw new TerrainError(`a tile's refine is ${describe(refine)}, and only "REPLACE" is drawn`);
        if (!isCount(bytes, TILE_LIMITS.bytes)) throw damaged("a tile's length");
        if (!Number.isFinite(geometricError) || (geometricError as number) < 0) throw damaged("a tile's geometricError");
        if (!Array.isArray(children) || depth > MAX_DEPTH) throw damaged("a tile's children");
        const nodes = children.map((child) => nodeOf(child, depth + 1));
        const error = nodes.reduce((most, child) => Math.max(most, child.error, geometricError as number), 0);
        const bounds = boundsOf(boundingVolume?.box, mirror);
        return { bounds: origin ? addOrigin(bounds, origin) : bounds, error, children: nodes, uri, bytes };
    };
    return { root: nodeOf(json.root, 0), doubleSided, hasTileMap: colors === "tiles", mirror, origin };
}

function parseJson(bytes: Uint8Array): unknown {
    const isUtf16 = bytes[0] === 0xff && bytes[1] === 0xfe;
    const text = new TextDecoder(isUtf16 ? "utf-16le" : "utf-8").decode(bytes);
    try {
        return JSON.parse(text);
    } catch (cause) {
        let fault = "it is not JSON; give the URL of the tileset.json that the bake wrote";
        if (/^\s*</.test(text)) fault = "it is a web page, which some servers send in place of a missing file";
        if (/^\s*(\{|$)/.test(text)) fault = "its JSON is damaged or cut short";
        throw new TerrainError(fault, { cause });
    }
}

function damaged(what: string): TerrainError {
    return new TerrainError(`it is damaged, in ${what}`);
}

function isWithinFolder(folder: string, uri: string): boolean {
    try {
        const { href, pathname } = new URL(uri, folder);
        // A server may decode a slash before it looks for "..".
        return href.startsWith(folder) && !/%2f|%5c/i.test(pathname.slice(new URL(folder).pathname.length));
    } catch {
        return false;
    }
}

/** Converts a point from the tileset's coordinates, which have z up, to the scene's. */
function toScene([east, north, up]: number[], mirror: MirrorAxis): MeshOrigin {
    return [mirror === 0 ? 0 - east : east, up, mirror === 2 ? north : 0 - north];
}

function originOf(transform: unknown, mirror: MirrorAxis): MeshOrigin | undefined {
    if (!transform) return undefined;
    if (!isVector(transform, 16) || transform[15] !== 1) throw damaged("the root's transform");
    if (IDENTITY_AXES.some((value, at) => transform[at] !== value))
        throw new TerrainError("its transform turns or scales it; turn or scale the terrain's node instead");
    return toScene(transform.slice(12), mirror);
}

function boundsOf(box: unknown, mirror: MirrorAxis): Extent {
    if (!isVector(box, 12)) throw damaged("a tile's boundingVolume");
    const half = (axis: number): number => Math.abs(box[3 + axis]) + Math.abs(box[6 + axis]) + Math.abs(box[9 + axis]);
    const [x, y, z] = toScene(box, mirror);
    return { minX: x - half(0), minY: y - half(2), minZ: z - half(1), maxX: x + half(0), maxY: y + half(2), maxZ: z + half(1) };
}
