// The package ships no types. The bundler turns its binary into bytes.
declare module "draco3dgltf/draco_decoder_gltf_nodejs.js" {
    export default function createDecoder(options: { wasmBinary: Uint8Array }): Promise<unknown>;
}

declare module "draco3dgltf/draco_decoder_gltf.wasm" {
    const bytes: Uint8Array;
    export default bytes;
}
