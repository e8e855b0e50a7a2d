import type { HeightmapOptions } from "./options.js";
import { unreadable } from "./raster.js";

export type HeightmapFormat = "png" | "jpeg" | "geotiff" | "exr" | "asc" | "hgt" | "raw";

const HEADERLESS_EXTENSIONS: Record<string, HeightmapOptions["format"]> = {
    ".r8": "r8",
    ".raw": "r16",
    ".r16": "r16",
    ".r32": "r32",
    ".f32": "r32",
    ".hgt": "hgt",
};

// The patterns match the file's first bytes, read as one character each.
/* eslint-disable no-control-regex */
const SIGNATURES: [RegExp, HeightmapFormat][] = [
    [/^\x89PNG/, "png"],
    [/^\xff\xd8\xff[\xc0-\xfe]/, "jpeg"],
    [/^(II[*+]\0|MM\0[*+])/, "geotiff"],
    [/^v\/1\x01/, "exr"],
    [/^(\xef\xbb\xbf)?\s*(n(cols|rows)|[xy]ll(corner|cent(er|re))|cellsize|nodata_value)\s/i, "asc"],
];

/** What a server or a checkout supplies when the file itself is missing. */
const STAND_INS: [RegExp, string][] = [
    [/^(\xef\xbb\xbf)?\s*<(!doctype|!--|html|head|body)/i, "an HTML page, probably a server's error page. Check the URL"],
    [/^(\xef\xbb\xbf)?\s*<(\?xml|svg|error)/i, "an XML document, perhaps a server's error message. Check the URL"],
    [/^\s*\{\s*"\w+"\s*:/, "JSON, perhaps a server's error message. Check the URL"],
    [/^version \S+git-lfs/, "a Git LFS pointer. Fetch the file itself with `git lfs pull`"],
];

const CONVERT = "Convert it to PNG or GeoTIFF";
const OTHER_FORMATS: [RegExp, string][] = [
    [/^PK\x03\x04/, "a zip archive. Unpack it first"],
    [/^\x1f\x8b\x08/, "a gzip archive. Unpack it first"],
    [/^(7z\xbc\xaf|Rar!)/, "a 7z or RAR archive. Unpack it first"],
    [/^RIFF.{4}WEBP/s, `a WebP image. ${CONVERT}`],
    [/^GIF8[79]a/, `a GIF image. ${CONVERT}`],
    [/^BM.{4}\0{4}.{2}\0\0[\x0c-\x7c]\0{3}/s, `a BMP image. ${CONVERT}`],
    [/^.{4}ftyp/s, `an AVIF or HEIF image. ${CONVERT}`],
    [/^8BPS/, `a Photoshop document. ${CONVERT}`],
    [/^(DDS |\xabKTX)/, `a DDS or KTX texture. ${CONVERT}`],
    [/^(CDF[\x01\x02]|\x89HDF)/, `a NetCDF or HDF file. ${CONVERT}`],
    [/^glTF/, "a glTF model. Import it and use MeshSource"],
    [/^(\xff\xfe|\xfe\xff\0)n\0[cr]\0/i, "an ASCII grid saved as UTF-16. Save it as UTF-8"],
];
/* eslint-enable no-control-regex */

/** What a headerless file holds, by the `format` option or else by its extension. */
export function headerlessFormat(fileName: string, options: HeightmapOptions): HeightmapOptions["format"] {
    return options.format ?? HEADERLESS_EXTENSIONS[extensionOf(fileName)];
}

/** Picks the decoder. Content outranks the extension; `format` outranks content, since raw samples can spell any signature. */
export function detectFormat(bytes: Uint8Array, fileName: string, options: HeightmapOptions): HeightmapFormat {
    if (bytes.length === 0) throw unreadable(fileName, "it is empty");
    const head = String.fromCharCode(...bytes.subarray(0, 256));
    const find = <T>(table: [RegExp, T][]): T | undefined => table.find(([pattern]) => pattern.test(head))?.[1];

    const foreign = find(STAND_INS) ?? (options.format ? undefined : find(OTHER_FORMATS));
    if (foreign) throw unreadable(fileName, `it is ${foreign}`);
    const signed = options.format ? undefined : find(SIGNATURES);
    if (signed) return signed;

    const headerless = headerlessFormat(fileName, options);
    if (headerless) return headerless === "hgt" ? "hgt" : "raw";
    const extension = extensionOf(fileName);
    if (extension === ".asc") return "asc";
    if (/^\.(png|jpe?g|tiff?|exr)$/.test(extension)) {
        throw unreadable(fileName, `it does not start as a ${extension} file does, so it is corrupt or of another format`);
    }
    throw unreadable(
        fileName,
        `it is not PNG, JPEG, GeoTIFF, EXR or an ASCII grid. If it is headerless, set format to "r8", "r16", "r32" or "hgt"`,
        ["format"],
    );
}

function extensionOf(fileName: string): string {
    return /\.\w+$/.exec(fileName)?.[0].toLowerCase() ?? "";
}
