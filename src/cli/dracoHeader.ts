// The start of a Draco mesh, from version 2.2 of its bitstream specification, which is the only one that glTF's decoder reads.
const MESH_2_2 = "DRACO\x02\x02\x01";
const SEQUENTIAL = 0;
const HAS_METADATA = 0x80;

/** The sizes for which the decoder will make room. Seams can add vertices, up to three a triangle. */
export function readDracoSizes(bytes: Uint8Array): { triangles: number; vertices: number } {
    let at = MESH_2_2.length;
    if (String.fromCharCode(...bytes.subarray(0, at)) !== MESH_2_2) throw new Error("a Draco stream is no mesh of version 2.2");
    const byte = (): number => {
        if (at >= bytes.length) throw new Error("a Draco stream ends in its header");
        return bytes[at++];
    };
    const count = (): number => {
        for (let value = 0, scale = 1; scale < 2 ** 35; scale *= 128) {
            const next = byte();
            value += (next & 127) * scale;
            if (next < 128) return value;
        }
        throw new Error("a Draco stream has a count of over 32 bits");
    };
    const skip = (length: number): number => (at += length);
    /** A tree of named values. Each node but the root starts with a name of its own. */
    const skipMetadata = (): void => {
        for (let nodes = 1; nodes > 0;) {
            for (let entries = count(); entries > 0; entries--) {
                skip(byte());
                skip(count());
            }
            nodes += count() - 1;
            if (nodes > 0) skip(byte());
        }
    };

    const [method, , highFlags] = [byte(), byte(), byte()];
    if (highFlags & HAS_METADATA) {
        for (let attributes = count(); attributes > 0; attributes--) {
            count();
            skipMetadata();
        }
        skipMetadata();
    }
    if (method === SEQUENTIAL) return { triangles: count(), vertices: count() };
    // Edgebreaker first names its traversal.
    skip(1);
    return { vertices: count(), triangles: count() };
}
