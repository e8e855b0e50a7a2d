// The package ships no types. The bundler turns its binary into bytes.
declare module "draco3dgltf/draco_decoder_gltf_nodejs.js" {
    export interface Attribute {
        ptr: number;
        num_components(): number;
    }
    export interface DecoderModule {
        Decoder: new () => { GetAttributeByUniqueId(mesh: unknown, id: number): Attribute };
    }
    export default function createDecoder(options: {
        instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
        onAbort(): void;
    }): Promise<DecoderModule>;
}

declare module "draco3dgltf/draco_decoder_gltf.wasm" {
    const bytes: Uint8Array<ArrayBuffer>;
    export default bytes;
}
