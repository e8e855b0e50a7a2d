// Sidecars are the small text files that lie beside a heightmap and say what it does not.
import { extensionOf, stemOf, textHeadOf, type HeightmapFile } from "../heightmapFile.js";

export type SidecarKind = "header" | "projection" | "world" | "metadata";

const HEADER_KEY = /^ENVI\s|^\s*(ncols|nrows)\s/im;
/** Words that an ASCII grid, which starts as a header does, never has. */
const HEADER_ONLY_KEY = /^ENVI\s|^\s*(byteorder|nbits|layout)\s/im;
const PROJECTION_START = /^\s*([A-Z_]+(CS|CRS)\[|Projection\s)/i;
const SIX_NUMBERS = /^\s*([-+.,\deE]+[ \t]*([\r\n]\s*|$)){6}$/;
/** .tfw and .tifw for a .tif, and so on for every format. */
const WORLD_EXTENSION = /^\.(wld|(?!raw$)\w{2,4}w)$/;

/** By the file's extension, or by its content if it has no name. Only the start of `bytes` is needed. */
export function sidecarKindOf({ bytes, fileName }: HeightmapFile): SidecarKind | undefined {
    const extension = extensionOf(fileName);
    const text = textHeadOf(bytes);
    if (/^\s*(<\?xml[^>]*>\s*)?<PAMDataset/.test(text)) return "metadata";
    // Radiance images have this extension too.
    if (extension === ".hdr") return HEADER_KEY.test(text) ? "header" : undefined;
    if (extension === ".prj") return "projection";
    if (WORLD_EXTENSION.test(extension)) return /^[\s\x20-\x7e]*$/.test(text) ? "world" : undefined;
    if (extension) return undefined;
    if (HEADER_ONLY_KEY.test(text)) return "header";
    if (PROJECTION_START.test(text)) return "projection";
    return SIX_NUMBERS.test(text) ? "world" : undefined;
}

/** Whether the first name is one that a sidecar of the second has: "dem.prj", "dem.tfw" or "dem.tif.aux.xml" for "dem.tif". */
export function isNamedAfter(sidecarName: string, fileName: string): boolean {
    const stem = stemOf(fileName);
    const extension = extensionOf(fileName);
    if (sidecarName.toLowerCase() === `${stem}${extension}.aux.xml`) return true;
    if (stemOf(sidecarName) !== stem && stemOf(sidecarName) !== stem + extension) return false;
    const shortWorld = `${extension.slice(0, 2)}${extension.slice(-1)}w`;
    return [".hdr", ".prj", ".wld", shortWorld, `${extension}w`].includes(extensionOf(sidecarName));
}
