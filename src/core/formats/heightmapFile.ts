/** A file in memory. Bare bytes, and those behind a `blob:` or `data:` URL, have "" for a name. */
export interface HeightmapFile {
    bytes: Uint8Array;
    fileName: string;
}

/** How many of a file's first bytes are looked at to tell what it is. */
export const HEAD_BYTES = 2048;

/** In lower case, with its dot. A last ".gz" does not count, since a server may have unpacked the file on the way. */
export function extensionOf(fileName: string): string {
    return /\.\w+$/.exec(fileName.replace(/\.gz$/i, ""))?.[0].toLowerCase() ?? "";
}

/** The name in lower case, with its folders and without its extension. */
export function stemOf(fileName: string): string {
    return fileName
        .toLowerCase()
        .replace(/\.gz$/, "")
        .replace(/\.\w+$/, "");
}

/** The start of a file with one character for each byte, for patterns to match. */
export function headOf(bytes: Uint8Array): string {
    return String.fromCharCode(...bytes.subarray(0, HEAD_BYTES));
}

/**
 * The characters of a file of numbers and English keywords, one byte each, without a byte-order mark. Windows shells and
 * spreadsheets save such files as UTF-16, of which the low bytes are kept.
 */
export function asciiOf(bytes: Uint8Array): Uint8Array {
    if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) return bytes.subarray(3);
    const mark = 256 * bytes[0] + bytes[1];
    if (mark !== 0xfffe && mark !== 0xfeff) return bytes;
    const firstLowByte = mark === 0xfffe ? 2 : 3;
    const ascii = new Uint8Array((bytes.length >>> 1) - 1);
    for (let i = 0; i < ascii.length; i++) ascii[i] = bytes[firstLowByte + 2 * i];
    return ascii;
}

/** The start of a text file, however it was saved. */
export function textHeadOf(bytes: Uint8Array): string {
    return headOf(asciiOf(bytes.subarray(0, 2 * HEAD_BYTES + 2)));
}
