/** The size in a JPEG's first frame header, which decoders allocate for. */
export function readFrameSize(bytes: Uint8Array): { columns: number; rows: number } {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let at = 2; at + 9 <= bytes.length && bytes[at] === 0xff;) {
        const marker = bytes[at + 1];
        if (marker >= 0xc0 && marker <= 0xc2) {
            if (bytes[at + 4] !== 8) throw new Error(`its samples have ${bytes[at + 4]} bits, not 8`);
            return { columns: view.getUint16(at + 7), rows: view.getUint16(at + 5) };
        }
        at += marker === 0xff ? 1 : 2 + view.getUint16(at + 2);
    }
    throw new Error("there is no baseline or progressive frame");
}
