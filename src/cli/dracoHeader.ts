// The start of a Draco mesh, from version 2.2 of its bitstream specification, which is the only one that glTF's decoder reads.
const MESH_2_2 = "DRACO\x02\x02\x01";
const SEQUENTIAL = 0;
const HAS_METADATA = 0x80;

/** Reads the counts for which the decoder will allocate memory. Attribute seams can add vertices, up to three a triangle. */
export function readDracoSizes(bytes: Uint8Array): { triangles: number; vertices: number } {
    let at = MESH_2_2.length;
    if (String.fromCharCode(...bytes.subarray(0, at)) !== MESH_2_2) throw new Error("a Draco stream is no mesh of version 2.2");
    const readByte = (): number => {
        if (at >= bytes.length) throw new Error("a Draco stream ends in its header");
        return bytes[at++];
    };
    const readVarint = (): number => {
        for (let value = 0, scale = 1; scale < 2 ** 35; scale *= 128) {
            const next = readByte();
            value += (next & 127) * scale;
            if (next < 128) return value;
        }
        throw new Error("a Draco stream has a count of over 32 bits");
    };
    const skip = (length: number): void => {
        at += length;
    };
    /** Metadata is a tree of named values. Each node except the root starts with its own name. */
    const skipMetadata = (): void => {
        for (let nodes = 1; nodes > 0;) {
            for (let entries = readVarint(); entries > 0; entries--) {
                skip(readByte());
                skip(readVarint());
            }
            nodes += readVarint() - 1;
            if (nodes > 0) skip(readByte());
        }
    };

    const method = readByte();
    skip(1);
    const highFlags = readByte();
    if (highFlags & HAS_METADATA) {
        for (let attributes = readVarint(); attributes > 0; attributes--) {
            readVarint();
            skipMetadata();
        }
        skipMetadata();
    }
    if (method === SEQUENTIAL) return { triangles: readVarint(), vertices: readVarint() };
    // Edgebreaker first names its traversal.
    skip(1);
    return { vertices: readVarint(), triangles: readVarint() };
}
