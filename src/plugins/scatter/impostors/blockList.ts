import { Box } from "../../../core/box.js";
import { writeBox } from "../streaming/heldFrustum.js";
import type { TileSet } from "../streaming/tileSet.js";
import type { Viewers } from "../streaming/viewers.js";
import type { Block, ImpostorTile } from "./impostorTile.js";

/** Metres that the cameras may move before the blocks are sorted again. */
const SORT_STEP = 40;

/** The blocks that are in range of the cameras, nearest first, so that the depth test spares hidden pixels their shading. */
export class BlockList {
    public blocks: Block[] = [];
    /** Each block's centre and half its size, side by side, so that culling fetches no block that is out of view. */
    public boxes = new Float64Array(0);
    /** Contains them all. */
    public readonly bounds = new Box();
    /** Counts the changes to the list. */
    public revision = 0;
    private _all: Block[] = [];
    private _tilesRevision = -1;
    private _validUntil = -Infinity;

    public constructor(private readonly _tiles: TileSet<ImpostorTile>) {}

    public update(viewers: Viewers): void {
        const hasNewTiles = this._tilesRevision !== this._tiles.revision;
        if (!hasNewTiles && viewers.travelled <= this._validUntil) return;
        this._tilesRevision = this._tiles.revision;
        this._validUntil = viewers.travelled + SORT_STEP;
        this.revision++;
        if (hasNewTiles) this._all = this._tiles.filled.flatMap((tile) => tile.blocks);
        for (const block of this._all) {
            const { minX, minZ, maxX, maxZ } = block.bounds;
            block.distance = viewers.distanceTo(minX, minZ, maxX - minX, maxZ - minZ);
        }
        this._all.sort((a, b) => a.distance - b.distance);
        this.blocks = this._all.filter(({ distance, reach }) => distance < reach + SORT_STEP);
        this._copyBounds();
    }

    private _copyBounds(): void {
        if (6 * this.blocks.length > this.boxes.length) this.boxes = new Float64Array(9 * this.blocks.length);
        this.bounds.copyFrom(new Box());
        this.blocks.forEach(({ bounds }, index) => {
            this.bounds.include(bounds);
            writeBox(bounds, this.boxes, 6 * index);
        });
    }
}
