// Tells the format of a soil's image or a map by its first bytes.

export type ImageFormat = "png" | "jpeg" | "webp";

/* eslint-disable no-control-regex */
const READ: [RegExp, ImageFormat][] = [
    [/^\x89PNG/, "png"],
    [/^\xff\xd8\xff/, "jpeg"],
    [/^RIFF.{4}WEBP/s, "webp"],
];

const REFUSED: [RegExp, string][] = [
    [/^GIF8[79]a/, "a GIF image"],
    [/^BM.{4}\0{4}/s, "a BMP image"],
    [/^.{4}ftyp/s, "an AVIF or HEIF image"],
    [/^(\xff\x0a|\0{3}\x0cJXL )/, "a JPEG XL image"],
    [/^(II[*+]\0|MM\0[*+])/, "a TIFF image"],
    [/^\0\0\x01\0/, "an ICO image"],
    [/^(DDS |\xabKTX)/, "a DDS or KTX texture"],
    [/^(\xef\xbb\xbf)?\s*</, "SVG, or a server's error page"],
];
/* eslint-enable no-control-regex */

export function detectImageFormat(bytes: Uint8Array): ImageFormat {
    const head = String.fromCharCode(...bytes.subarray(0, 64));
    const format = READ.find(([pattern]) => pattern.test(head))?.[1];
    if (format) return format;
    const name = REFUSED.find(([pattern]) => pattern.test(head))?.[1] ?? "of an unknown format";
    throw new Error(`it is ${name}, and must be a PNG, JPEG or WebP`);
}
