/** Characters that a shell acts on even between double quotes. */
const SPECIAL_IN_DOUBLE_QUOTES = /["$`\\!]/;

/**
 * Advice to convert a file to a GeoTIFF that we read, as a sentence without its full stop:
 * Convert it with `gdal_translate "my map.img" "my map-converted.tif"`
 * The command is the only text between backticks, so /`(gdal_translate .*)`/ finds it.
 * @param fileName The file to convert, or "" if it has no name.
 * @param flags What goes before the file names, such as "-ot Float32".
 */
export function convertWithGdal(fileName: string, flags = ""): string {
    return `Convert it with \`${gdalCommand("gdal_translate", fileName, flags)}\``;
}

/** The line that runs a GDAL program on a file, and writes a GeoTIFF beside it. */
export function gdalCommand(program: string, fileName: string, flags = ""): string {
    const name = fileName || "heightmap";
    // A name that starts with a dash would be taken for a flag.
    const input = name.replace(/^-/, "./-");
    const output = `${input.replace(/\.\w+$/, "")}-converted.tif`;
    return [program, flags, quoted(input), quoted(output)].filter(Boolean).join(" ");
}

/** Double quotes work in every shell, those of Windows included, so single quotes are kept for the names that need them. */
function quoted(name: string): string {
    return SPECIAL_IN_DOUBLE_QUOTES.test(name) ? `'${name.replaceAll("'", `'\\''`)}'` : `"${name}"`;
}
