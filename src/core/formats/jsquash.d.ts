// The decoders' own types rest on this namespace, which their packages declare only in part. The bundler turns a binary into bytes.
declare namespace EmscriptenWasm {
    type Module = object;
    type ModuleFactory<Decoder> = (options: {
        wasmBinary: Uint8Array;
        /** Without it, the module makes a URL for a binary that it never fetches, and fails to in a worker. */
        locateFile(name: string): string;
        printErr?(text: string): void;
    }) => Promise<Decoder>;
}

declare module "@jsquash/*.wasm" {
    const bytes: Uint8Array;
    export default bytes;
}
