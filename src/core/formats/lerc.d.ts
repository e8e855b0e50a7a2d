// The part of the lerc package that we use. It ships no types.
declare module "lerc" {
    interface Decoded {
        /** The samples of each blob, with `dimCount` of them a pixel. */
        pixels: import("./raster.js").Samples[];
        dimCount: number;
        /** 0 where the first blob has no value. */
        mask?: Uint8Array | null;
    }
    const Lerc: { decode(blobs: ArrayBuffer, options: { returnPixelInterleavedDims: boolean }): Decoded };
    export default Lerc;
}
