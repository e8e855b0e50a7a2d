const CRC_TABLE = /* @__PURE__ */ Int32Array.from({ length: 256 }, (_, crc) => {
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
    return crc;
});

/** CRC-32, as PNG's chunks have it. */
export function crcOf(bytes: Uint8Array): number {
    let crc = -1;
    for (let at = 0; at < bytes.length; at++) crc = CRC_TABLE[(crc ^ bytes[at]) & 255] ^ (crc >>> 8);
    return ~crc >>> 0;
}

/** Adler-32, as in RFC 1950. A damaged stream, of meshopt or deflate, often decodes, to nonsense. */
export function checksumOf(bytes: Uint8Array): number {
    let low = 1;
    let high = 0;
    for (let at = 0; at < bytes.length; low %= 65521, high %= 65521) {
        // The longest run whose sums stay within 31 bits.
        for (const end = Math.min(at + 3800, bytes.length); at < end; at++) {
            low += bytes[at];
            high += low;
        }
    }
    return high * 65536 + low;
}
