import { packArray, type NumberArray, type PackedArray } from "./packedArrays.js";

/** An array that nothing changes any more, on its way into a save. It is packed at most once, and its values are then let go. */
export class LazyArray {
    private _packing: Promise<void> | undefined;

    public constructor(private _content: NumberArray | PackedArray) {}

    public get packed(): PackedArray {
        if (ArrayBuffer.isView(this._content)) this._content = packArray(this._content);
        return this._content;
    }

    /** Has it packed elsewhere, so that `packed` takes no time. Saves that overlap share the work. */
    public async prepareAsync(packAsync: (values: NumberArray) => Promise<PackedArray>): Promise<void> {
        if (!ArrayBuffer.isView(this._content)) return;
        this._packing ??= packAsync(this._content)
            .then((packed) => void (this._content = packed))
            .finally(() => (this._packing = undefined));
        await this._packing;
    }
}
