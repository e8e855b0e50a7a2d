// Finds the heightmap and its sidecars among the files of a list or an archive.
import { TerrainError } from "../../terrainError.js";
import { isArchive, recogniseFormat } from "../detect.js";
import { describeForeignFormat } from "../foreignFormats.js";
import { extensionOf, stemOf, type HeightmapFile } from "../heightmapFile.js";
import { isNamedAfter, sidecarKindOf, type SidecarKind } from "./sidecarKinds.js";

export interface ChosenFiles {
    heightmap: HeightmapFile;
    sidecars: Partial<Record<SidecarKind, HeightmapFile>>;
}

/** Documents, statistics, overviews, and the outlines and masks that surveys ship with their heights. */
const EXTRAS =
    /\.(xml|ovr|rrd|aux|msk|stx|sta|clr|cpg|dbf|shx|sb[nx]|num|swb|src|sch|pdf|html?|md|rtf|docx?|kml|kmz|qml|log|md5|ini|db)$|(^|\/)(read_?me|licen[cs]e|metadata)[^/]*$/i;
/** The last word in the name of a layer that is not the heights: quality layers of ASTER, ALOS and Copernicus, and pictures. */
const OTHER_LAYER =
    /(^|[\W_])(num|msk|stk|qai|wbm|edm|flm|hem|acm|ql|mask|hs|hillshade|shade|preview|thumb(nail)?|browse|quicklook|overview|normals?|texture|albedo|diffuse|colou?r|splat|slope)(_?map)?$/;
/** Formats that are not read, and that come beside a heightmap more often than they are one. */
const PICTURES_AND_MODELS = /\.(gif|bmp|tga|psd|dds|hdr|shp|json|obj|mtl|fbx|gltf|glb|blend)$/i;
const MOST_NAMES_SHOWN = 8;

/** How likely a file is to be the heightmap. The lowest is taken. */
enum Rank {
    Heights,
    Archive,
    ConvertibleHeights,
    Picture,
    Unknown,
    OtherLayer,
    Extra,
}

/**
 * Only the start of each file's `bytes` is needed.
 * @param source Names the list or the archive in errors.
 */
export function chooseFiles(files: HeightmapFile[], source: string): ChosenFiles {
    const sidecars = files.filter((file) => sidecarKindOf(file));
    const others = files.filter((file) => !sidecarKindOf(file));
    const headers = sidecars.filter((file) => sidecarKindOf(file) === "header");
    const ranks = others.map((file) => rankOf(file, findSidecar(file, headers, others) !== undefined));
    const best = Math.min(...ranks);
    const candidates = others.filter((_, index) => ranks[index] === best);
    if (best >= Rank.Extra) {
        const contents = files.length > 0 ? `, only ${namesOf(files)}` : "";
        throw new TerrainError(`Cannot read ${source}: it holds no heightmap${contents}.`);
    }
    if (candidates.length > 1) {
        throw new TerrainError(
            `Cannot read ${source}: it holds ${candidates.length} files that could be the heightmap: ${namesOf(candidates)}. ` +
                "Give only one of them, with its sidecars, or merge tiles into one file with gdalwarp.",
        );
    }
    const [heightmap] = candidates;
    const chosen: ChosenFiles = { heightmap, sidecars: {} };
    for (const kind of ["header", "projection", "world", "metadata"] as const) {
        const ofKind = sidecars.filter((file) => sidecarKindOf(file) === kind);
        const sidecar = findSidecar(heightmap, ofKind, others);
        if (sidecar) chosen.sidecars[kind] = sidecar;
    }
    return chosen;
}

function rankOf({ bytes, fileName }: HeightmapFile, hasHeader: boolean): Rank {
    if (EXTRAS.test(fileName)) return Rank.Extra;
    if (OTHER_LAYER.test(stemOf(fileName))) return Rank.OtherLayer;
    if (isArchive(bytes)) return Rank.Archive;
    const format = recogniseFormat(bytes, fileName, hasHeader);
    if (/^(png|jpeg|webp)$/.test(format ?? "")) return Rank.Picture;
    if (format) return Rank.Heights;
    // An ArcInfo grid is a folder of .adf files, of which this one holds the heights.
    if (extensionOf(fileName) === ".adf") return /w001001\.adf$/i.test(fileName) ? Rank.ConvertibleHeights : Rank.Extra;
    if (PICTURES_AND_MODELS.test(fileName)) return Rank.OtherLayer;
    const lacksHeader = /^\.(bil|bip|bsq|flt)$/.test(extensionOf(fileName));
    return lacksHeader || describeForeignFormat(bytes, fileName) ? Rank.ConvertibleHeights : Rank.Unknown;
}

/** The sidecar that is named after the file, or else the only one, unless that is named after another file. */
function findSidecar(file: HeightmapFile, sidecars: HeightmapFile[], others: HeightmapFile[]): HeightmapFile | undefined {
    const named = sidecars.find((sidecar) => isNamedAfter(sidecar.fileName, file.fileName));
    if (named || sidecars.length !== 1) return named;
    // A .aux.xml file bears the whole name of its own, and is often left behind by another.
    if (file.fileName && extensionOf(sidecars[0].fileName) === ".xml") return undefined;
    const isTaken = others.some((other) => isNamedAfter(sidecars[0].fileName, other.fileName));
    return isTaken ? undefined : sidecars[0];
}

function namesOf(files: HeightmapFile[]): string {
    const names = files.slice(0, MOST_NAMES_SHOWN).map(({ fileName }) => (fileName ? `"${fileName}"` : "a file with no name"));
    return names.join(", ") + (files.length > MOST_NAMES_SHOWN ? " and more" : "");
}
