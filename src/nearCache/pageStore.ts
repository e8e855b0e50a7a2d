import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Engine } from "@babylonjs/core/Engines/engine.js";
import type { RenderTargetWrapper } from "@babylonjs/core/Engines/renderTargetWrapper.js";
import type { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { CACHE_PAGE_TEXELS, CACHE_TABLE_SIDE } from "../material/blocks/cacheReads.js";
import { createByteTexture } from "../material/byteTextures.js";
import { PageTable, TABLE_ROWS } from "./pageTable.js";

const TABLE_BYTES = 4 * CACHE_TABLE_SIDE * TABLE_ROWS;
/** An entry of the page table names a slot's column and row by a byte each. */
const MOST_SLOTS_ACROSS = 256;

export interface StoreShape {
    /** Of slots. */
    columns: number;
    rows: number;
    /** Texels round each page, for the filter to reach into. */
    gutter: number;
    hasRoughness: boolean;
}

function bytesPerSlot(gutter: number, hasRoughness: boolean): number {
    return (CACHE_PAGE_TEXELS + 2 * gutter) ** 2 * (hasRoughness ? 6 : 5);
}

/** The largest store that has at most `slots` slots and `bytes` bytes, and that the device can make. */
export function fitStore(slots: number, bytes: number, gutter: number, hasRoughness: boolean, maxSize: number): StoreShape {
    const count = Math.max(Math.min(slots, (bytes - TABLE_BYTES) / bytesPerSlot(gutter, hasRoughness)), 0);
    const most = Math.min(Math.floor(maxSize / (CACHE_PAGE_TEXELS + 2 * gutter)), MOST_SLOTS_ACROSS);
    const columns = Math.min(Math.floor(Math.sqrt(count)), most);
    const rows = columns && Math.min(Math.floor(count / columns), most);
    return { columns, rows, gutter, hasRoughness };
}

/** The cache's textures: one of albedo and the lean along x, one of the lean along z and roughness, and the page table. */
export class PageStore {
    public readonly table: PageTable;
    public readonly tableTexture: RawTexture;
    public readonly target: RenderTargetWrapper;
    public readonly bytes: number;

    public constructor(
        public readonly shape: StoreShape,
        scene: Scene,
    ) {
        const { columns, rows, gutter, hasRoughness } = shape;
        const engine = scene.getEngine() as Engine;
        const side = CACHE_PAGE_TEXELS + 2 * gutter;
        this.bytes = columns * rows * bytesPerSlot(gutter, hasRoughness) + TABLE_BYTES;
        this.target = engine.createMultipleRenderTarget(
            { width: columns * side, height: rows * side },
            {
                textureCount: 2,
                formats: [Constants.TEXTUREFORMAT_RGBA, hasRoughness ? Constants.TEXTUREFORMAT_RG : Constants.TEXTUREFORMAT_R],
                samplingModes: [Constants.TEXTURE_BILINEAR_SAMPLINGMODE, Constants.TEXTURE_BILINEAR_SAMPLINGMODE],
                generateDepthBuffer: false,
            },
            true,
        );
        const tableShape = { columns: CACHE_TABLE_SIDE, rows: TABLE_ROWS, channels: 4, isData: true };
        this.tableTexture = createByteTexture("near cache table", new Uint8Array(TABLE_BYTES), tableShape, scene);
        this.table = new PageTable(columns, rows, (x, y, bytes) =>
            engine.updateTextureData(this.tableTexture.getInternalTexture()!, bytes, x, y, 1, 1),
        );
    }

    public dispose(): void {
        this.target.dispose();
        this.tableTexture.dispose();
    }
}
