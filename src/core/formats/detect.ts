import { convertWithGdal } from "./advice.js";
import { describeForeignFormat, describeStandIn } from "./foreignFormats.js";
import { extensionOf, headOf, textHeadOf } from "./heightmapFile.js";
import type { HeightmapOptions } from "./options.js";
import { unreadable } from "./raster.js";
import { headerlessFormat } from "./raw.js";
import { sidecarKindOf } from "./sidecars/sidecarKinds.js";
import { findXyzLayout } from "./xyzLayout.js";

/** Each is also the name of the worker that reads it. */
export type HeightmapFormat =
    "png" | "jpeg" | "webp" | "geotiff" | "exr" | "asc" | "xyz" | "bil" | "dted" | "terragen" | "hgt" | "raw";

// The patterns match the file's first bytes, read as one character each.
/* eslint-disable no-control-regex */
const SIGNATURES: [RegExp, HeightmapFormat][] = [
    [/^\x89PNG/, "png"],
    [/^\xff\xd8\xff[\xc0-\xfe]/, "jpeg"],
    [/^RIFF.{4}WEBP/s, "webp"],
    [/^(II[*+]\0|MM\0[*+])/, "geotiff"],
    [/^v\/1\x01/, "exr"],
    [/^((VOL|HDR).{77}){0,2}UHL[1 ]\d{7}[EW]/s, "dted"],
    [/^TERRAGENTERRAIN /, "terragen"],
];
const CONTROL_CHARACTER = /[\0-\x08\x0e-\x19]/;
const ARCHIVE_SIGNATURE = /^(PK(\x03\x04|\x05\x06|\x07\x08)|\x1f\x8b\x08[\0-\x1f])/;
/* eslint-enable no-control-regex */

/** The first word of an ASCII grid, as ESRI or GRASS writes it. */
const ASC_START = /^\s*((n(cols|rows)|[xy]ll(corner|cent(er|re))|cellsize|nodata_value)\s|(north|south|east|west|rows|cols):)/i;
const EXTENSIONS_WITH_HEADER = /^\.(bil|bip|bsq|flt)$/;
const EXTENSIONS_WITH_SIGNATURE = /^\.(png|jpe?g|webp|tiff?|exr|dt[0-2]|ter|zip)$/;

/** Whether the bytes are a zip or a gzip archive. */
export function isArchive(bytes: Uint8Array): boolean {
    return ARCHIVE_SIGNATURE.test(headOf(bytes.subarray(0, 4)));
}

/**
 * Picks the decoder, or refuses the file with advice.
 * @param hasHeader Whether a .hdr file came with it.
 */
export function detectFormat(bytes: Uint8Array, fileName: string, options: HeightmapOptions, hasHeader = false): HeightmapFormat {
    if (bytes.length === 0) throw unreadable(fileName, "it is empty");
    const standIn = describeStandIn(bytes, fileName);
    if (standIn) throw unreadable(fileName, `it is ${standIn}`);
    // Raw samples can spell any signature, so the option outranks the content.
    if (options.format) return options.format === "hgt" ? "hgt" : "raw";
    const format = recogniseFormat(bytes, fileName, hasHeader);
    if (format) return format;

    const foreign = describeForeignFormat(bytes, fileName);
    if (foreign) throw unreadable(fileName, `it is ${foreign}`);
    const extension = extensionOf(fileName);
    if (extension === ".asc") return "asc";
    if (extension === ".xyz") return "xyz";
    throw unknownFormat(bytes, fileName);
}

/** The format of a file that we read, by its content or else by its extension. Only the start of `bytes` is needed. */
export function recogniseFormat(bytes: Uint8Array, fileName: string, hasHeader: boolean): HeightmapFormat | undefined {
    const head = headOf(bytes);
    const signed = SIGNATURES.find(([pattern]) => pattern.test(head));
    if (signed) return signed[1];
    if (sidecarKindOf({ bytes, fileName })) return undefined;
    const text = textHeadOf(bytes);
    if (ASC_START.test(text)) return "asc";

    const extension = extensionOf(fileName);
    const headerless = headerlessFormat(fileName, {});
    const isXyz = !CONTROL_CHARACTER.test(text) && findXyzLayout(text) !== undefined;
    // A header says more than an extension that might hold anything, such as .img, .dem or .raw.
    const isExtensionVague = extension === ".raw" || (!headerless && !EXTENSIONS_WITH_SIGNATURE.test(extension));
    const isDescribedByHeader = hasHeader && isExtensionVague && !isXyz;
    // Samples are known by their name alone, so only a signature can make them something else.
    const isSamples = isDescribedByHeader || headerless !== undefined;
    if (describeForeignFormat(bytes, fileName, isSamples)) return undefined;
    if (isDescribedByHeader) return "bil";
    if (headerless) return headerless === "hgt" ? "hgt" : "raw";
    return isXyz ? "xyz" : undefined;
}

function unknownFormat(bytes: Uint8Array, fileName: string): Error {
    const extension = extensionOf(fileName);
    const text = textHeadOf(bytes);
    const sidecar = sidecarKindOf({ bytes, fileName });
    if (sidecar) {
        return unreadable(fileName, `it is a ${sidecar} file, which holds no heights. Give it in a list with the file that does`);
    }
    if (EXTENSIONS_WITH_HEADER.test(extension)) {
        const header = fileName.replace(/\.\w+(\.gz)?$/i, ".hdr");
        const format = extension.slice(1).toUpperCase();
        return unreadable(fileName, `a ${format} file needs its header. Give both, as ["${fileName}", "${header}"]`);
    }
    if (EXTENSIONS_WITH_SIGNATURE.test(extension)) {
        return unreadable(fileName, `it does not start as a ${extension} file does, so it is corrupt or of another format`);
    }
    if (!CONTROL_CHARACTER.test(text) && /[ ,;].*[\r\n]/.test(text)) {
        const advice = convertWithGdal(fileName);
        return unreadable(
            fileName,
            `it is text, but neither an ASCII grid nor lines of x, y and z, as numbers with no thousands separators. GDAL may read it. ${advice}`,
        );
    }
    return unreadable(
        fileName,
        `its format is not known. If it is bare samples, give its .hdr file with it, or set format to "r8", "r16", "r32" or ` +
            `"hgt". If not, GDAL may read it. ${convertWithGdal(fileName)}`,
        ["format"],
    );
}
