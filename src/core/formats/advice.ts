// Advice that holds a command. The command is the only text between backticks, so /`(gdal_translate .*)`/ finds it.

/** Characters that a shell acts on even between double quotes. */
const SPECIAL_IN_DOUBLE_QUOTES = /["$`\\!]/;

/**
 * Advice to convert a file to a GeoTIFF that we read, as a sentence without its full stop:
 * Convert it with `gdal_translate "my map.img" "my map-converted.tif"`
 * @param fileName The file to convert, or "" if it has no name.
 * @param flags What goes before the file names, such as "-ot Float32".
 */
export function convertWithGdal(fileName: string, flags = ""): string {
    return `Convert it with \`${gdalCommand("gdal_translate", fileName, flags)}\``;
}

/** The line that runs a GDAL program on a file, and writes a GeoTIFF beside it. */
export function gdalCommand(program: string, fileName: string, flags = ""): string {
    return [program, flags, quoted(inputOf(fileName)), quoted(outputOf(fileName, "tif"))].filter(Boolean).join(" ");
}

/** The same advice for a picture that GDAL does not read. `extension` is that of the result. */
export function convertWithImageMagick(fileName: string, extension: string, flags = ""): string {
    const command = ["convert", quoted(inputOf(fileName)), flags, quoted(outputOf(fileName, extension))]
        .filter(Boolean)
        .join(" ");
    return `Convert it with ImageMagick: \`${command}\` (on Windows, the command is magick)`;
}

/** Advice to make a grid of `side` × `side` samples from a text file of points, whose fields have the given names. */
export function interpolateWithGdal(fileName: string, [x, y, z]: string[], side: number): string {
    const points = quoted(outputOf(fileName, "fgb"));
    const settings = [`X_POSSIBLE_NAMES=${x}`, `Y_POSSIBLE_NAMES=${y}`, `Z_POSSIBLE_NAMES=${z}`, "MERGE_SEPARATOR=YES"];
    const flags = settings.map((setting) => `-oo ${quoted(setting)}`).join(" ");
    const reading = `ogr2ogr ${flags} ${points} ${quoted(`CSV:${inputOf(fileName)}`)}`;
    const gridding = `gdal_grid -a linear -outsize ${side} ${side} ${points} ${quoted(outputOf(fileName, "tif"))}`;
    return `Interpolate it with \`${reading} && ${gridding}\``;
}

/** A name that starts with a dash would be taken for a flag. */
function inputOf(fileName: string): string {
    return (fileName || "heightmap").replace(/^-/, "./-");
}

function outputOf(fileName: string, extension: string): string {
    return `${inputOf(fileName).replace(/\.\w+$/, "")}-converted.${extension}`;
}

/** Double quotes work in every shell, those of Windows included, so single quotes are kept for the names that need them. */
export function quoted(name: string): string {
    return SPECIAL_IN_DOUBLE_QUOTES.test(name) ? `'${name.replaceAll("'", `'\\''`)}'` : `"${name}"`;
}
