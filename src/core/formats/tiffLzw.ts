const CLEAR = 256;
const END = 257;
const FIRST_ENTRY = 258;
const MAX_CODE_BITS = 12;

/**
 * Expands TIFF's LZW (TIFF 6.0, section 13) to at most `size` bytes.
 * It stands in for the geotiff package's decoder, which a corrupt code can send round a loop until memory runs out.
 */
export function expandLzw(input: Uint8Array, size: number): Uint8Array {
    const output = new Uint8Array(size);
    // An entry is one code's output and the byte after it, so it is kept as where that output started.
    const starts = new Uint32Array((1 << MAX_CODE_BITS) + 1);
    let next = FIRST_ENTRY;
    let codeBits = 9;
    let written = 0;
    for (let read = 0, bits = 0, bitCount = 0; written < size;) {
        for (; bitCount < codeBits && read < input.length; bitCount += 8) bits = (bits << 8) | input[read++];
        if (bitCount < codeBits) break;
        bitCount -= codeBits;
        const code = (bits >>> bitCount) & ((1 << codeBits) - 1);
        if (code === END) break;
        if (code === CLEAR) {
            next = FIRST_ENTRY;
            codeBits = 9;
            continue;
        }
        if (code >= next) throw new Error(`LZW code ${code} is not defined`);
        if (next < starts.length) starts[next++] = written;
        if (code < CLEAR) {
            output[written++] = code;
        } else {
            for (let from = starts[code], last = starts[code + 1]; from <= last && written < size;)
                output[written++] = output[from++];
        }
        if (next === 1 << codeBits && codeBits < MAX_CODE_BITS) codeBits++;
    }
    return output.subarray(0, written);
}
