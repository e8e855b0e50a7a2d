import { CACHE_REPEATS, CACHE_TABLE_SIDE, CACHE_TOP_LEVEL } from "../material/blocks/cacheReads.js";
import type { CachePage } from "./cachePage.js";

export const TABLE_ROWS = CACHE_TABLE_SIDE * (CACHE_TOP_LEVEL + 1);

/** A place for one page in the cache's textures. */
export interface Slot {
    /** Counted in slots. */
    readonly x: number;
    readonly y: number;
    page: CachePage | undefined;
    /** The last frame that needed its page. */
    usedAt: number;
}

/** Keeps track of which page is in which slot, and tells the shader's copy of the table about each change. */
export class PageTable {
    public readonly slots: Slot[] = [];
    private readonly _slotsByEntry = new Map<number, Slot>();

    public constructor(
        columns: number,
        rows: number,
        private readonly _writeEntry: (x: number, y: number, bytes: Uint8Array) => void,
    ) {
        for (let index = 0; index < columns * rows; index++)
            this.slots.push({ x: index % columns, y: Math.floor(index / columns), page: undefined, usedAt: -1 });
    }

    /** The slot that holds a page, if one does. */
    public find(page: CachePage): Slot | undefined {
        const slot = this._slotsByEntry.get(entryOf(page));
        return slot?.page!.column === page.column && slot.page.row === page.row ? slot : undefined;
    }

    /** Gives a page the slot that has been idle longest. Returns nothing if that would drop a page that `frame` needs. */
    public add({ level, column, row }: CachePage, frame: number): Slot | undefined {
        const page = { level, column, row };
        // Distant pages can share an entry, and only one of them can have it.
        const rival = this._slotsByEntry.get(entryOf(page));
        const slot = rival ?? this.slots.reduce((oldest, other) => (other.usedAt < oldest.usedAt ? other : oldest));
        if (slot.usedAt === frame) return undefined;
        this.free(slot);
        slot.page = page;
        slot.usedAt = frame;
        this._slotsByEntry.set(entryOf(page), slot);
        this._write(page, Uint8Array.of(slot.x, slot.y, repeatOf(column), repeatOf(row)));
        return slot;
    }

    public free(slot: Slot): void {
        if (!slot.page) return;
        this._slotsByEntry.delete(entryOf(slot.page));
        this._write(slot.page, new Uint8Array(4));
        slot.page = undefined;
        slot.usedAt = -1;
    }

    private _write(page: CachePage, bytes: Uint8Array): void {
        const entry = entryOf(page);
        this._writeEntry(entry % CACHE_TABLE_SIDE, Math.floor(entry / CACHE_TABLE_SIDE), bytes);
    }
}

function entryOf({ level, column, row }: CachePage): number {
    const last = CACHE_TABLE_SIDE - 1;
    return (level * CACHE_TABLE_SIDE + (row & last)) * CACHE_TABLE_SIDE + (column & last);
}

/** Which repeat of the table a column or a row lies in, as an entry holds it. */
function repeatOf(index: number): number {
    const repeat = Math.floor(index / CACHE_TABLE_SIDE);
    return 1 + repeat - CACHE_REPEATS * Math.floor(repeat / CACHE_REPEATS);
}
