import createDecoder, { type Attribute, type DecoderModule } from "draco3dgltf/draco_decoder_gltf_nodejs.js";
import wasmBinary from "draco3dgltf/draco_decoder_gltf.wasm";

const MAX_COMPONENTS = 4;

/**
 * Draco's decoder, for the glTF library. Its own memory ends at 2 GiB, but the library copies attributes out of it for each
 * primitive, at whatever width the stream gives them and whether or not the stream has them.
 */
export async function openDracoDecoderAsync(): Promise<DecoderModule> {
    const draco = await createDecoder({
        wasmBinary,
        // Left to itself, it prints a line of its own and throws advice on compiler flags.
        onAbort() {
            throw new Error("a Draco stream is damaged, or unpacks to more than the decoder's 2 GiB");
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
