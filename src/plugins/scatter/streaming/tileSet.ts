import type { Area } from "../../../core/soil/soilPlan.js";
import type { Placed, PlacementRequest, PlacementRule } from "../../../core/scatter/placement.js";
import type { Appearance } from "./runs.js";
import type { Tile } from "./tile.js";
import type { Viewers } from "./viewers.js";

/** A tile's side is at most this fraction of its tier's reach, and it has at most about this many candidate objects. */
const TILE_SHARE = 0.4;
const TILE_CANDIDATES = 2048;
/** How far beyond a tier's reach tiles are loaded, and how far they are kept, as fractions of that reach. */
const LEAD = 0.15;
const LAG = 0.3;

/** The objects of one tier in one square. */
export interface StreamedTile {
    readonly request: PlacementRequest;
    readonly count: number;
    fill(placed: Placed): void;
    /** Called when the tile is dropped. */
    release?(): void;
}

interface Tier<T> {
    /** Metres within which its objects can be seen. */
    reach: number;
    side: number;
    tiles: Map<string, T>;
    /** Its tiles are listed again when the viewers have travelled this far. */
    validUntil: number;
}

/**
 * The tiles of one layer around the cameras. Each tier has a quarter of the density of the one before, and reaches twice as far.
 */
export class TileSet<T extends StreamedTile = Tile> {
    /** The tiles that have objects. */
    public filled: T[] = [];
    /** Counts the changes to those tiles, and to their bounds. */
    public revision = 0;
    /** The tiles that need placing. A tile stays here until its job has finished. */
    public readonly wanted = new Set<T>();
    private readonly _tiers: Tier<T>[] = [];

    public constructor(
        private readonly _rule: PlacementRule,
        public readonly appearance: Appearance,
        private readonly _area: Area | undefined,
        private readonly _createTile: (request: PlacementRequest) => T,
        /** No tile is needed for the objects beyond this distance. */
        range = appearance.range,
    ) {
        const { thinFrom } = appearance;
        for (let tier = 0, reach = 0; reach < range; tier++) {
            reach = Math.min(thinFrom * 2 ** (tier + 1), range);
            const side = Math.min(TILE_SHARE * reach, 2 ** tier * Math.sqrt(TILE_CANDIDATES / _rule.density));
            this._tiers.push({ reach, side, tiles: new Map(), validUntil: -Infinity });
        }
    }

    public update(viewers: Viewers): void {
        for (let tier = 0; tier < this._tiers.length; tier++) {
            if (viewers.travelled > this._tiers[tier].validUntil) this._layOut(tier, viewers);
        }
    }

    /** Takes note that a wanted tile has been filled. */
    public accept(tile: T): void {
        this.wanted.delete(tile);
        this.revision++;
        const index = this.filled.indexOf(tile);
        if (index < 0 && tile.count > 0) this.filled.push(tile);
        if (index >= 0 && tile.count === 0) this.filled.splice(index, 1);
    }

    /** Marks some tiles to be placed again. Each keeps its old objects until the new ones arrive. */
    public invalidate(isAffected: (tile: T) => boolean): void {
        for (const { tiles } of this._tiers) for (const tile of tiles.values()) if (isAffected(tile)) this.wanted.add(tile);
    }

    public clear(): void {
        for (const { tiles } of this._tiers) tiles.clear();
        this.wanted.clear();
        this.filled = [];
    }

    private _layOut(index: number, viewers: Viewers): void {
        const tier = this._tiers[index];
        const { reach, side, tiles } = tier;
        tier.validUntil = viewers.travelled + (reach * LEAD) / 3;
        const dropped = new Set<T>();
        for (const [key, tile] of tiles) {
            if (viewers.distanceTo(tile.request.area.x, tile.request.area.z, side) <= reach * (1 + LAG)) continue;
            tiles.delete(key);
            this.wanted.delete(tile);
            dropped.add(tile);
            tile.release?.();
        }
        if (dropped.size > 0) {
            this.filled = this.filled.filter((tile) => !dropped.has(tile));
            this.revision++;
        }

        const radius = reach * (1 + LEAD);
        const span = (centre: number, start = -Infinity, length = Infinity): number[] => {
            const end = length < Infinity ? start + length : Infinity;
            const ends = [Math.max(centre - radius, start), Math.min(centre + radius, end)].map((x) => Math.floor(x / side));
            // An empty span, if the camera is so far out that tile indices lose their precision.
            return ends.every(Number.isSafeInteger) ? ends : [0, -1];
        };
        for (let at = 0; at < viewers.places.length; at += 4) {
            const [left, right] = span(viewers.places[at], this._area?.x, this._area?.width);
            const [near, far] = span(viewers.places[at + 2], this._area?.z, this._area?.depth);
            for (let row = near; row <= far; row++) {
                for (let column = left; column <= right; column++) {
                    const key = `${column} ${row}`;
                    if (tiles.has(key) || viewers.distanceTo(column * side, row * side, side) > radius) continue;
                    const area = { x: column * side, z: row * side, width: side, depth: side };
                    const isTop = index === this._tiers.length - 1;
                    const tile = this._createTile({ rule: this._rule, area, tier: index, isTop });
                    tiles.set(key, tile);
                    this.wanted.add(tile);
                }
            }
        }
    }
}
