import { fromArrayBuffer, type GeoTIFF, type GeoTIFFImage } from "geotiff";

/** Bytes in a value, by TIFF field type. */
const FIELD_BYTES = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8];

/** Sample formats. */
export const UNSIGNED = 1;
export const SIGNED = 2;
export const FLOAT = 3;

/** The code of a system or a unit that is not in the EPSG dataset. */
export const USER_DEFINED = 32767;

/** Flags of an image that belongs to the one before it. */
const OVERVIEW = 1;
const MASK = 4;
/** More than the overviews of the largest image and their masks. It ends a list of images that runs in a circle. */
const MAX_IMAGES = 64;

export type GeoKeys = Partial<Record<string, number>>;

/** Reads the directories of a TIFF's first image and of its mask, which may come before or after its overviews. */
export async function openImage(
    bytes: Uint8Array,
    ignoresMask = false,
): Promise<{ image: GeoTIFFImage; maskImage?: GeoTIFFImage }> {
    const isWholeBuffer = bytes.buffer instanceof ArrayBuffer && bytes.length === bytes.buffer.byteLength;
    const tiff = await fromArrayBuffer(isWholeBuffer ? (bytes.buffer as ArrayBuffer) : new Uint8Array(bytes).buffer);
    checkFieldSizes(bytes, tiff, tiff.firstIFDOffset);
    // Arrays that the library loads lazily are read as little-endian, whatever the file is.
    tiff.parser.eager = true;
    const image = await tiff.getImage();
    if (ignoresMask) return { image };

    let offset = image.fileDirectory.nextIFDByteOffset;
    for (let index = 1; offset !== 0 && index < MAX_IMAGES; index++) {
        checkFieldSizes(bytes, tiff, offset);
        const other = await tiff.getImage(index);
        const flags = other.fileDirectory.getValue("NewSubfileType") ?? 0;
        if (!(flags & (OVERVIEW | MASK))) break;
        const isSameSize = other.getWidth() === image.getWidth() && other.getHeight() === image.getHeight();
        if (flags & MASK && isSameSize) return { image, maskImage: other };
        offset = other.fileDirectory.nextIFDByteOffset;
    }
    return { image };
}

export function readGeoKeys(image: GeoTIFFImage): GeoKeys {
    const directory = image.fileDirectory.getValue("GeoKeyDirectory");
    if (directory && directory[3] * 4 > directory.length) throw new Error("its list of geographic keys is incomplete");
    return image.getGeoKeys() ?? {};
}

/** The texts that describe the coordinate system. ArcGIS puts a system's whole definition in one of them. */
export function citationsOf(keys: GeoKeys): string {
    return [keys.GTCitationGeoKey, keys.GeogCitationGeoKey, keys.PCSCitationGeoKey, keys.VerticalCitationGeoKey].join("\n");
}

/** The library allocates whatever a field claims to hold. */
function checkFieldSizes(bytes: Uint8Array, { bigTiff, littleEndian }: GeoTIFF, directoryStart: number): void {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const short = (at: number): number => view.getUint16(at, littleEndian);
    const long = (at: number): number =>
        bigTiff ? Number(view.getBigUint64(at, littleEndian)) : view.getUint32(at, littleEndian);
    const [headBytes, entryBytes] = bigTiff ? [8, 20] : [2, 12];
    const first = directoryStart + headBytes;
    const end = first > bytes.length ? Infinity : first + entryBytes * (bigTiff ? long : short)(directoryStart);
    if (end > bytes.length) throw new Error("it ends before its directory does");
    let total = 0;
    for (let at = first; at < end; at += entryBytes) total += (FIELD_BYTES[short(at + 2)] ?? 0) * long(at + 4);
    // Fields may share their values.
    if (total > 2 * bytes.length) throw new Error("its directory lists more than the file holds");
}
