import createDecoder, { type Attribute, type DecoderModule } from "draco3dgltf/draco_decoder_gltf_nodejs.js";
import wasmBinary from "draco3dgltf/draco_decoder_gltf.wasm";

const MAX_COMPONENTS = 4;
const PAGE_BYTES = 2 ** 16;
/**
 * The decoder's memory limit is a fixed amount plus an amount for each triangle. In the worst case, a triangle whose corners
 * share none of their fifteen attributes takes 3,600 bytes.
 */
const SPARE_BYTES = 2 ** 26;
const BYTES_PER_TRIANGLE = 4096;
/** Further memory for each byte of the streams, to allow for vertices that no triangle uses. */
const BYTES_PER_STORED_BYTE = 256;

/** Totals over all the Draco streams in a file. */
export interface DracoTotals {
    triangles: number;
    bytes: number;
}

/** The decoder grows its memory through this method, and aborts if that fails. */
function limitMemory(instance: WebAssembly.Instance, bytes: number): WebAssembly.Instance {
    const memory = Object.values(instance.exports).find((each) => each instanceof WebAssembly.Memory)!;
    const grow = memory.grow.bind(memory);
    memory.grow = (pages: number): number => {
        if (memory.buffer.byteLength + pages * PAGE_BYTES > bytes) throw new RangeError("No room.");
        return grow(pages);
    };
    return instance;
}

/**
 * Creates the Draco decoder for the glTF library, with its memory limited to what streams of this size can need. The library
 * copies attributes out of the decoder without checking that they exist or how many components they have, so both are checked
 * here.
 */
export async function openDracoDecoderAsync({ triangles, bytes }: DracoTotals): Promise<DecoderModule> {
    const module = await WebAssembly.compile(wasmBinary);
    const memoryLimit = SPARE_BYTES + BYTES_PER_TRIANGLE * triangles + BYTES_PER_STORED_BYTE * bytes;
    const draco = await createDecoder({
        instantiateWasm: (imports, done) => done(limitMemory(new WebAssembly.Instance(module, imports), memoryLimit)),
        // By default the decoder prints a message of its own, and throws an error that advises on compiler flags.
        onAbort() {
            throw new Error("a Draco stream is damaged, or unpacks to more than its triangles can need or the decoder's 2 GiB");
        },
    });
    draco.Decoder = class extends draco.Decoder {
        public override GetAttributeByUniqueId(mesh: unknown, id: number): Attribute {
            const attribute = super.GetAttributeByUniqueId(mesh, id);
            if (attribute.ptr === 0) throw new Error(`a Draco stream has no attribute ${id}`);
            const components = attribute.num_components();
            if (components > MAX_COMPONENTS) throw new Error(`a Draco attribute has ${components} numbers a vertex`);
            return attribute;
        }
    };
    return draco;
}
