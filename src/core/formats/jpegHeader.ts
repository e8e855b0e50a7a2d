// What a JPEG says of itself before its first scan (ITU-T T.81, annex B).

export interface JpegHeader {
    columns: number;
    rows: number;
    /** 1 for grey, 3 for colour and 4 for CMYK. */
    components: number;
    /** The TIFF structure that holds its EXIF tags. */
    exif?: Uint8Array;
}

const LAST_PROGRESSIVE_FRAME = 0xc2;
const START_OF_SCAN = 0xda;
const APPLICATION_1 = 0xe1;
const EXIF_PREFIX = "Exif\0\0";

/** Passes over stray bytes between segments as libjpeg does, so that both find the same frame. */
export function readJpegHeader(bytes: Uint8Array): JpegHeader {
    let frame: Uint8Array | undefined;
    let exif: Uint8Array | undefined;
    for (let at = 2; at + 4 <= bytes.length;) {
        const marker = bytes[at + 1];
        if (bytes[at] !== 0xff || !hasLength(marker)) {
            at++;
            continue;
        }
        if (marker === START_OF_SCAN) break;
        const end = at + 2 + 256 * bytes[at + 2] + bytes[at + 3];
        const body = bytes.subarray(at + 4, end);
        if (marker >= 0xc0 && marker <= LAST_PROGRESSIVE_FRAME) frame ??= body;
        const isExif = marker === APPLICATION_1 && String.fromCharCode(...body.subarray(0, EXIF_PREFIX.length)) === EXIF_PREFIX;
        if (isExif) exif ??= body.subarray(EXIF_PREFIX.length);
        at = Math.max(end, at + 4);
    }
    if (!frame || frame.length < 6) throw new Error("there is no baseline or progressive frame");
    if (frame[0] !== 8) throw new Error(`its samples have ${frame[0]} bits, not 8`);
    return { rows: 256 * frame[1] + frame[2], columns: 256 * frame[3] + frame[4], components: frame[5], exif };
}

/** Padding, restarts and the ends of the image stand alone. */
function hasLength(marker: number): boolean {
    const isRestartOrEnd = marker >= 0xd0 && marker <= 0xd9;
    return marker > 1 && marker < 0xff && !isRestartOrEnd;
}
