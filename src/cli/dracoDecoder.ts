import createDecoder, { type Attribute, type DecoderModule } from "draco3dgltf/draco_decoder_gltf_nodejs.js";
import wasmBinary from "draco3dgltf/draco_decoder_gltf.wasm";

const MAX_COMPONENTS = 4;
const PAGE_BYTES = 2 ** 16;
/** The room that streams get. A triangle whose corners share none of their fifteen attributes takes 3,600 bytes. */
const SPARE_BYTES = 2 ** 26;
const BYTES_PER_TRIANGLE = 4096;
/** For vertices that no triangle uses. */
const BYTES_PER_STORED_BYTE = 256;

/** Of all a file's streams. */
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
 * Draco's decoder, for the glTF library. Its own memory is held to what such streams can need, but the library copies
 * attributes out of it for each primitive, at whatever width the stream gives them and whether or not the stream has them.
 */
export async function openDracoDecoderAsync({ triangles, bytes }: DracoTotals): Promise<DecoderModule> {
    const module = await WebAssembly.compile(wasmBinary);
    const room = SPARE_BYTES + BYTES_PER_TRIANGLE * triangles + BYTES_PER_STORED_BYTE * bytes;
    const draco = await createDecoder({
        instantiateWasm: (imports, done) => done(limitMemory(new WebAssembly.Instance(module, imports), room)),
        // Left to itself, it prints a line of its own and throws advice on compiler flags.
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
