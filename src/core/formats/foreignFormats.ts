// Files that are not read, each with its name and the way to a file that is.
import { convertWithGdal, convertWithImageMagick } from "./advice.js";
import { extensionOf, headOf, textHeadOf } from "./heightmapFile.js";

interface ForeignFormat {
    /** Completes "it is". */
    name: string;
    advice: string | ((fileName: string) => string);
    /** Matches the first bytes, read as one character each. */
    signature?: RegExp;
    /** For a format with no signature, or one that varies. */
    extension?: RegExp;
}

const gdal = (fileName: string): string => convertWithGdal(fileName);
const gdalPalette = (fileName: string): string => convertWithGdal(fileName, "-expand rgb");
const gdalLayers = (fileName: string): string =>
    `${convertWithGdal(fileName)}, adding -sds if it holds several variables, to get a file for each`;
const magick = (fileName: string): string => convertWithImageMagick(fileName, "png");
const magickFloats = (fileName: string): string =>
    `${convertWithImageMagick(fileName, "tif", "-define quantum:format=floating-point -depth 32 -compress zip")}. ` +
    "ImageMagick 6 clips values to 0..1, so heights in metres need version 7";
const UNPACK = "Unpack it first: only zip and gzip are opened";
const EXPORT = "Export it as a 16-bit PNG, a GeoTIFF or an EXR from the program that made it";
const USE_MESH = "Import it and use MeshSource, or bake it as GLB or OBJ";

/* eslint-disable no-control-regex */
/** The first that matches is taken. */
const FOREIGN_FORMATS: ForeignFormat[] = [
    { name: "a tar archive", advice: UNPACK, signature: /^.{257}ustar/s, extension: /^\.(tar|tgz)$/ },
    { name: "a 7z archive", advice: UNPACK, signature: /^7z\xbc\xaf/ },
    { name: "a RAR archive", advice: UNPACK, signature: /^Rar!/ },
    { name: "a bzip2 archive", advice: UNPACK, signature: /^BZh\d1AY/ },
    { name: "an xz archive", advice: UNPACK, signature: /^\xfd7zXZ/ },
    { name: "a Zstandard archive", advice: UNPACK, signature: /^\x28\xb5\x2f\xfd/ },

    { name: "a USGS DEM", advice: gdal, signature: /^.{144}( {5}[0-4]){3}[ \d]{6}|^.{150}( {5}[0-4]){2}.{378} {5}\d/s },
    { name: "a NetCDF file", advice: gdalLayers, signature: /^CDF[\x01\x02\x05]/ },
    { name: "a NetCDF-4 or HDF5 file", advice: gdalLayers, signature: /^\x89HDF/ },
    { name: "an HDF4 file", advice: gdalLayers, signature: /^\x0e\x03\x13\x01/ },
    { name: "a GRIB file", advice: gdal, signature: /^GRIB...[\x01\x02]/s },
    { name: "a VTP Binary Terrain (BT) file", advice: gdal, signature: /^binterr/ },
    { name: "an Erdas Imagine file", advice: gdal, signature: /^EHFA_HEADER_TAG/ },
    { name: "part of an ArcInfo binary grid, which needs its whole folder", advice: gdal, extension: /^\.adf$/ },
    { name: "a JPEG 2000 image", advice: gdal, signature: /^(\0\0\0\x0cjP {2}|\xff\x4f\xff\x51)/ },
    { name: "a GeoPackage", advice: gdalLayers, signature: /^SQLite format 3\0.{52}GP/s },
    { name: "an SQLite database, such as MBTiles", advice: gdal, signature: /^SQLite format 3\0/ },
    { name: "a Surfer grid", advice: gdal, signature: /^DS(AA\s|BB|RB)/ },
    { name: "a SAGA grid", advice: (fileName) => gdal(fileName.replace(/sgrd$/, "sdat")), extension: /^\.(sdat|sgrd)$/ },
    { name: "an Idrisi raster", advice: gdal, extension: /^\.rst$/ },
    { name: "an ER Mapper raster", advice: gdal, extension: /^\.ers$/ },
    { name: "a ZMap grid", advice: gdal, signature: /^(!.*[\r\n]+)*@.*, *GRID *,/ },
    { name: "an L3DT heightfield (HF2)", advice: gdal, signature: /^HF2\0/ },
    { name: "a Leveller heightfield", advice: gdal, signature: /^trrn/ },
    { name: "a PDS or ISIS planetary image", advice: gdal, signature: /^(PDS_VERSION_ID|Object\s*=\s*IsisCube)/ },
    { name: "a FITS image", advice: gdal, signature: /^SIMPLE {2}=/ },
    { name: "a GDAL virtual raster (VRT)", advice: gdal, signature: /<VRTDataset/ },
    {
        name: "a LAS or LAZ point cloud, not a grid",
        advice: "Make a GeoTIFF of its ground points with PDAL (writers.gdal), QGIS or CloudCompare",
        signature: /^LASF/,
    },
    {
        name: "a shapefile, which holds points or contours and not a grid",
        advice: "Interpolate it to a GeoTIFF with gdal_grid or QGIS",
        extension: /^\.shp$/,
    },

    { name: "a GIF image", advice: gdalPalette, signature: /^GIF8[79]a/ },
    { name: "a BMP image", advice: gdalPalette, signature: /^BM.{4}\0{4}.{2}\0\0\x28\0{3}.{10}[\x01\x04\x08]\0/s },
    { name: "a BMP image", advice: gdal, signature: /^BM.{4}\0{4}.{2}\0\0\x28\0{3}.{10}\x18\0/s },
    // GDAL does not read those with a newer header, as GIMP writes them.
    { name: "a BMP image", advice: magick, signature: /^BM.{4}\0{4}.{2}\0\0[\x0c-\x7c]\0{3}/s },
    { name: "a TGA image", advice: gdal, extension: /^\.tga$/ },
    { name: "a PGM or PPM image", advice: gdal, signature: /^P[56]\s+(#.*\s+)?\d+\s+\d+\s+(255|65535)\s/ },
    // GDAL reads no text ones, and does not scale other depths to white.
    { name: "a PGM or PPM image", advice: magick, signature: /^P[2356]\s+(#|\d+\s+\d+\s)/ },
    { name: "a PFM image", advice: magickFloats, signature: /^P[fF]\s+\d+\s+\d+\s/ },
    { name: "a Radiance HDR image", advice: EXPORT, signature: /^#\?(RADIANCE|RGBE)/ },
    { name: "a Photoshop document (PSD)", advice: EXPORT, signature: /^8BPS/ },
    { name: "a GIMP document (XCF)", advice: EXPORT, signature: /^gimp xcf/ },
    { name: "a DDS texture", advice: EXPORT, signature: /^DDS / },
    { name: "a KTX texture", advice: EXPORT, signature: /^\xabKTX/ },
    { name: "an AVIF or HEIF image", advice: EXPORT, signature: /^.{4}ftyp/s },
    { name: "a JPEG XL image", advice: EXPORT, extension: /^\.jxl$/ },
    { name: "a NumPy array", advice: `Write it with array.astype("<f4").tofile("map.r32")`, signature: /^\x93NUMPY/ },
    { name: "a PDF document", advice: "Use the elevation data from which it was drawn", signature: /^%PDF-/ },

    {
        name: "a Babylon scene",
        advice: "Load it with Babylon's AppendSceneAsync",
        signature: /^\s*\{.*"(autoClear|producer)"\s*:/s,
    },
    { name: "a saved terrain", advice: "Open it with TerrainSystem.ParseAsync", signature: /^\s*\{.*"terrain"\s*:\s*\{/s },
    { name: "a 3D Tiles tileset", advice: "Open it with TilesSource", signature: /^\s*\{.*"geometricError"\s*:/s },
    { name: "a glTF model", advice: USE_MESH, signature: /^(glTF|\s*\{.*"(asset|accessors)"\s*:)/s, extension: /^\.(gltf|glb)$/ },
    { name: "an OBJ model", advice: USE_MESH, extension: /^\.obj$/ },
    { name: "an STL model", advice: USE_MESH, extension: /^\.stl$/ },
    { name: "a PLY model", advice: USE_MESH, signature: /^ply\s+format / },
    { name: "an FBX model", advice: USE_MESH, extension: /^\.fbx$/ },
    { name: "a 3D model or scene", advice: USE_MESH, extension: /^\.(blend|dae|3ds|usd[acz]?|babylon)$/ },
];
/* eslint-enable no-control-regex */

/** What a server or a checkout supplies when the file itself is missing. */
const STAND_INS: [RegExp, string][] = [
    [/^\s*<(!doctype|!--|html|head|body)/i, "an HTML page, probably a server's error page. Check the URL"],
    [/^\s*<(\?xml|svg|error)/i, "an XML document, perhaps a server's error message. Check the URL"],
    [/^\s*\{\s*"\w+"\s*:/, "JSON, perhaps a server's error message. Check the URL"],
    [/^version \S+git-lfs/, "a Git LFS pointer. Fetch the file itself with `git lfs pull`"],
];

/**
 * Completes "it is" with the format's name and advice, or is undefined if the format is none of these.
 * @param needsSignature Whether to take no notice of the extension.
 */
export function describeForeignFormat(bytes: Uint8Array, fileName: string, needsSignature = false): string | undefined {
    const head = headOf(bytes).replace(/^\xef\xbb\xbf/, "");
    const extension = needsSignature ? "" : extensionOf(fileName);
    const format =
        FOREIGN_FORMATS.find(({ signature }) => signature?.test(head)) ??
        FOREIGN_FORMATS.find((candidate) => candidate.extension?.test(extension));
    if (!format) return undefined;
    const advice = typeof format.advice === "string" ? format.advice : format.advice(fileName);
    return `${format.name}. ${advice}`;
}

/** The same for a page or a message that came in place of a file. Some formats are XML or JSON too, and those are named. */
export function describeStandIn(bytes: Uint8Array, fileName: string): string | undefined {
    const text = textHeadOf(bytes);
    const standIn = STAND_INS.find(([pattern]) => pattern.test(text));
    return standIn && (describeForeignFormat(bytes, fileName, /html/i.test(text)) ?? standIn[1]);
}
