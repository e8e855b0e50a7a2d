import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { ExactSurface, Patches } from "../../core/exactSurface.js";
import type { Extent } from "../../core/tree/box.js";
import type { TerrainSpace } from "../../rendering/terrainSpace.js";
import type { PhysicsSettings } from "../../terrainSettings.js";
import { TileCollider } from "./tileCollider.js";

/** Rounds that a tile outlives the last call for it, so that a body at a border does not make and drop it by turns. */
const GRACE = 60;
const DROPS_PER_ROUND = 16;
const KEY_SPAN = 2 ** 26;

interface Tile {
    collider: TileCollider;
    wantedAt: number;
}

/** The colliders that exist now. Each round, callers say what must be covered, and the rest is dropped after a while. */
export class ColliderTiles {
    /** Counts the tiles ever made. */
    public made = 0;
    /** By the origin of the physics world that they are in; there is one world, with no origin, outside large-world mode. */
    private readonly _worlds = new Map<Vector3 | undefined, Map<number, Tile>>();
    private readonly _bodies = new Set<PhysicsBody>();
    private readonly _tiling: Patches["tiling"];
    private _round = 0;
    private _madeBeforePass = 0;

    public constructor(
        private readonly _surface: ExactSurface,
        private readonly _space: TerrainSpace,
        private readonly _settings: PhysicsSettings,
        private readonly _scene: Scene,
    ) {
        this._tiling = _surface.patches.tiling;
    }

    public get count(): number {
        return this._bodies.size;
    }

    public has(body: PhysicsBody): boolean {
        return this._bodies.has(body);
    }

    /** The first tile of a pass is made whatever the time. Returns `made`. */
    public startPass(): number {
        return (this._madeBeforePass = this.made);
    }

    /** Makes the tiles that touch an area of the terrain's space, until `deadline`. Returns whether all of them now exist. */
    public cover(area: Extent, world: Vector3 | undefined, deadline: number): boolean {
        const { originX, originZ, width, depth, minX, maxX, minZ, maxZ } = this._tiling;
        let tiles = this._worlds.get(world);
        if (!tiles) this._worlds.set(world, (tiles = new Map()));
        const lastX = Math.min(Math.floor((area.maxX - originX) / width), maxX);
        const lastZ = Math.min(Math.floor((area.maxZ - originZ) / depth), maxZ);
        let isWhole = true;
        let isLate = false;
        for (let tileZ = Math.max(Math.floor((area.minZ - originZ) / depth), minZ); tileZ <= lastZ; tileZ++) {
            for (let tileX = Math.max(Math.floor((area.minX - originX) / width), minX); tileX <= lastX; tileX++) {
                const key = tileZ * KEY_SPAN + tileX;
                const tile = tiles.get(key);
                if (tile) tile.wantedAt = this._round;
                else if ((isLate ||= this.made > this._madeBeforePass && performance.now() > deadline)) isWhole = false;
                else if (!this._create(tiles, key, tileX, tileZ, world)) isWhole = false;
            }
        }
        return isWhole;
    }

    public endRound(): void {
        if (++this._round % 4 !== 0) return;
        let drops = 4 * DROPS_PER_ROUND;
        for (const [world, tiles] of this._worlds) {
            for (const [key, { collider, wantedAt }] of tiles) {
                if (this._round - wantedAt < GRACE || drops-- <= 0) continue;
                tiles.delete(key);
                this._bodies.delete(collider.body!);
                collider.dispose(true);
            }
            if (tiles.size === 0) this._worlds.delete(world);
        }
    }

    public applySettings(): void {
        for (const tiles of this._worlds.values()) for (const { collider } of tiles.values()) collider.apply(this._settings);
    }

    public clear(isEngineAlive: boolean): void {
        for (const tiles of this._worlds.values()) for (const { collider } of tiles.values()) collider.dispose(isEngineAlive);
        this._worlds.clear();
        this._bodies.clear();
    }

    private _create(tiles: Map<number, Tile>, key: number, tileX: number, tileZ: number, world: Vector3 | undefined): boolean {
        const patches = this._surface.patches.solidsOf(tileX, tileZ);
        if (!patches) return false;
        const collider = new TileCollider(patches, this._space, world, this._scene);
        collider.apply(this._settings);
        this.made++;
        tiles.set(key, { collider, wantedAt: this._round });
        if (collider.body) this._bodies.add(collider.body);
        return true;
    }
}
