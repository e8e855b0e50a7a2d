import { encode } from "fast-png";

/** A square RGBA image as the URL of a PNG, made opaque. */
export function urlOf(data: Uint8Array): string {
    const width = Math.sqrt(data.length / 4);
    const opaque = data.map((value, at) => (at % 4 === 3 ? 255 : value));
    return URL.createObjectURL(
        new Blob([encode({ width, height: width, data: opaque }, { zlib: { level: 0 } }) as BlobPart], { type: "image/png" }),
    );
}
