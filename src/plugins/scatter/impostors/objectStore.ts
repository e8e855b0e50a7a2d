// A layer's objects lie in a texture, in blocks of neighbours. A pass then lists blocks, and never touches an object.
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Engine } from "@babylonjs/core/Engines/engine.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { TerrainError } from "../../../core/terrainError.js";

export const BLOCK_OBJECTS = 64;
/** Where each value is among an object's floats, which make two texels. */
export const PACKED = {
    /** X and z are measured from the corner of its tile. */
    foot: 0,
    /** The whole part is the distance up to which it is seen, in `REACH_STEPS` of the range. The fraction picks its tint. */
    reachAndShade: 3,
    /** Its rotation as a quaternion, times its scale. All zeros mean that there is no object. */
    turn: 4,
    size: 8,
} as const;
export const REACH_STEPS = 4096;
export const BLOCK_FLOATS = BLOCK_OBJECTS * PACKED.size;
export const BLOCK_TEXELS = BLOCK_FLOATS / 4;
/** The widest texture that WebGL2 promises. */
const WIDTH = 2048;
export const BLOCKS_PER_ROW = WIDTH / BLOCK_TEXELS;
const ROW_FLOATS = 4 * WIDTH;

export class ObjectStore {
    /** A copy of the texture. It is replaced when it must grow. */
    public floats = new Float32Array(ROW_FLOATS);
    /** Undefined until the first `upload`. */
    public texture: RawTexture | undefined;
    /** The number of blocks that have ever been in use. */
    private _end = 0;
    private readonly _free: number[] = [];
    private readonly _changedRows = new Set<number>();

    public constructor(private readonly _scene: Scene) {}

    /** Returns the number of an empty block, which the caller must fill before the next `upload`. */
    public allocate(): number {
        if (this._free.length === 0 && this._end * BLOCK_FLOATS === this.floats.length) this._grow();
        const block = this._free.pop() ?? this._end++;
        this.floats.fill(0, block * BLOCK_FLOATS, (block + 1) * BLOCK_FLOATS);
        this._changedRows.add(Math.floor(block / BLOCKS_PER_ROW));
        return block;
    }

    public free(block: number): void {
        this._free.push(block);
    }

    /** Sends the rows that have changed to the GPU. */
    public upload(): void {
        if (this.texture && this._changedRows.size === 0) return;
        const rows = this.floats.length / ROW_FLOATS;
        if (this.texture?.getSize().height === rows) {
            const engine = this._scene.getEngine() as Engine;
            for (const row of this._changedRows) {
                const floats = this.floats.subarray(row * ROW_FLOATS, (row + 1) * ROW_FLOATS);
                engine.updateTextureData(this.texture.getInternalTexture()!, floats, 0, row, WIDTH, 1);
            }
        } else {
            this.discardTexture();
            const { TEXTURE_NEAREST_SAMPLINGMODE: nearest, TEXTURETYPE_FLOAT: type } = Constants;
            this.texture = RawTexture.CreateRGBATexture(this.floats, WIDTH, rows, this._scene, false, false, nearest, type);
            this.texture.name = "impostor objects";
            this._scene.removeTexture(this.texture);
        }
        this._changedRows.clear();
    }

    /** The next `upload` makes it again. */
    public discardTexture(): void {
        this.texture?.dispose();
        this.texture = undefined;
    }

    private _grow(): void {
        const old = this.floats;
        const most = this._scene.getEngine().getCaps().maxTextureSize;
        const rows = old.length / ROW_FLOATS;
        if (rows >= most) throw new TerrainError("a layer has more impostors than this device can hold: lower density or range.");
        this.floats = new Float32Array(Math.min(Math.ceil(1.3 * rows) + 1, most) * ROW_FLOATS);
        this.floats.set(old);
    }
}
