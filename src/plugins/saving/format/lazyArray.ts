import { packArray, type NumberArray, type PackedArray } from "./packedArrays.js";

/** An unchanging array that is to be saved. It is packed at most once, and only the packed form is then kept. */
export class LazyArray {
    private _packing: Promise<void> | undefined;

    public constructor(private _content: NumberArray | PackedArray) {}

    public get packed(): PackedArray {
        if (ArrayBuffer.isView(this._content)) this._content = packArray(this._content);
        return this._content;
    }

    /** Packs it with `packAsync`, so that reading `packed` later takes no time. Saves that overlap share the work. */
    public async prepareAsync(packAsync: (values: NumberArray) => Promise<PackedArray>): Promise<void> {
        if (!ArrayBuffer.isView(this._content)) return;
        this._packing ??= packAsync(this._content)
            .then((packed) => {
                this._content = packed;
            })
            .finally(() => {
                this._packing = undefined;
            });
        await this._packing;
    }
}
