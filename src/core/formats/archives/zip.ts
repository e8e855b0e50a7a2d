// The list of files in a zip archive (PKWARE's APPNOTE 6.3). fflate does the inflating. Its own unzip is not used, because that
// checks no checksum, takes encrypted data for plain, and reads on past the size that an entry claims.
import { crcOf } from "../checksum.js";
import { inflateAtMost } from "../inflate.js";

export interface ZipEntry {
    fileName: string;
    /** In bytes, once unpacked. */
    size: number;
    isEncrypted: boolean;
    method: number;
    crc: number;
    packed: Uint8Array;
}

export const STORED = 0;
export const DEFLATED = 8;

const END_RECORD = 0x06054b50;
const END_RECORD_BYTES = 22;
const LONGEST_COMMENT = 65535;
const ZIP64_LOCATOR = 0x07064b50;
const ZIP64_LOCATOR_BYTES = 20;
const ZIP64_FIELD = 1;
/** In place of a size or an offset, this says that the number is in the entry's zip64 field. */
const IN_ZIP64_FIELD = 0xffffffff;
const ENTRY_RECORD = 0x02014b50;

/** Throws if the archive is damaged. */
export function* listZip(bytes: Uint8Array): Generator<ZipEntry> {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const short = (at: number): number => view.getUint16(at, true);
    const long = (at: number): number => view.getUint32(at, true);
    const wide = (at: number): number => Number(view.getBigUint64(at, true));

    let end = bytes.length - END_RECORD_BYTES;
    const earliestEnd = Math.max(end - LONGEST_COMMENT, 0);
    while (end >= earliestEnd && long(end) !== END_RECORD) end--;
    if (end < earliestEnd) throw new Error("its list of files is missing, as when a download was cut short");
    const locator = end - ZIP64_LOCATOR_BYTES;
    const isZip64 = locator >= 0 && long(locator) === ZIP64_LOCATOR;
    const count = isZip64 ? wide(wide(locator + 8) + 32) : short(end + 10);
    let record = isZip64 ? wide(wide(locator + 8) + 48) : long(end + 16);

    for (let index = 0; index < count; index++) {
        if (long(record) !== ENTRY_RECORD) throw new Error("its list of files is damaged");
        const nameEnd = record + 46 + short(record + 28);
        const fieldsEnd = nameEnd + short(record + 30);
        let field = nameEnd;
        while (field < fieldsEnd && short(field) !== ZIP64_FIELD) field += 4 + short(field + 2);
        let wideNumbers = 0;
        const [size, packedSize, start] = [24, 20, 42].map((offset) =>
            long(record + offset) === IN_ZIP64_FIELD ? wide(field + 4 + 8 * wideNumbers++) : long(record + offset),
        );
        const dataStart = start + 30 + short(start + 26) + short(start + 28);
        yield {
            // Some Windows programs write backslashes.
            fileName: new TextDecoder().decode(bytes.subarray(record + 46, nameEnd)).replaceAll("\\", "/"),
            size,
            isEncrypted: (short(record + 8) & 1) === 1,
            method: short(record + 10),
            crc: long(record + 16),
            packed: bytes.subarray(dataStart, dataStart + packedSize),
        };
        record = fieldsEnd + short(record + 32);
    }
}

/** The first `most` bytes of a stored or deflated entry. */
export function unzipStart({ method, packed }: ZipEntry, most: number): Uint8Array {
    return method === STORED ? packed.slice(0, most) : inflateAtMost(packed, most);
}

/** The whole entry. Throws if it is damaged. */
export function unzipWhole(entry: ZipEntry): Uint8Array {
    const bytes = unzipStart(entry, entry.size);
    if (crcOf(bytes) !== entry.crc) throw new Error(`the checksum of "${entry.fileName}" is wrong`);
    return bytes;
}
