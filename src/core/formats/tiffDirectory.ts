import { fromArrayBuffer, type GeoTIFF, type GeoTIFFImage } from "geotiff";

/** Bytes in a value, by TIFF field type. */
const FIELD_BYTES = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8];

/** Reads the directory of a TIFF's first image. */
export async function openImage(bytes: Uint8Array): Promise<GeoTIFFImage> {
    const isWholeBuffer = bytes.buffer instanceof ArrayBuffer && bytes.length === bytes.buffer.byteLength;
    const tiff = await fromArrayBuffer(isWholeBuffer ? (bytes.buffer as ArrayBuffer) : new Uint8Array(bytes).buffer);
    checkFieldSizes(bytes, tiff);
    // Arrays that the library loads lazily are read as little-endian, whatever the file is.
    tiff.parser.eager = true;
    return tiff.getImage();
}

/** The library allocates whatever a field claims to hold. */
function checkFieldSizes(bytes: Uint8Array, { bigTiff, littleEndian, firstIFDOffset }: GeoTIFF): void {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const short = (at: number): number => view.getUint16(at, littleEndian);
    const long = (at: number): number =>
        bigTiff ? Number(view.getBigUint64(at, littleEndian)) : view.getUint32(at, littleEndian);
    const [headBytes, entryBytes] = bigTiff ? [8, 20] : [2, 12];
    const first = firstIFDOffset + headBytes;
    const end = first > bytes.length ? Infinity : first + entryBytes * (bigTiff ? long : short)(firstIFDOffset);
    if (end > bytes.length) throw new Error("it ends before its directory does");
    let total = 0;
    for (let at = first; at < end; at += entryBytes) total += (FIELD_BYTES[short(at + 2)] ?? 0) * long(at + 4);
    // Fields may share their values.
    if (total > 2 * bytes.length) throw new Error("its directory lists more than the file holds");
}
