import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { CROWDED, type ExactSurface, type Patches, type SolidPatch } from "../../core/exactSurface.js";
import { keyOfTile, tileOfKey } from "../../core/tileKeys.js";
import { changeTouches, type GroundChange } from "../../core/groundChange.js";
import { Box, type Extent } from "../../core/box.js";
import type { TerrainSpace } from "../../scene/terrainSpace.js";
import type { PhysicsSettings } from "./settings.js";
import { TileCollider } from "./tileCollider.js";

/** How many rounds an unneeded tile is kept, so that a body on a border does not make it be created and dropped repeatedly. */
const GRACE = 60;
const DROPS_PER_ROUND = 16;
const SHEAR_TOLERANCE = 1e-5;

/** A tile has either a collider or, if it has too many triangles for one, up to four quarters that are tiles themselves. */
interface Tile {
    collider?: TileCollider;
    quarters?: Group;
    /** The last round in which the tile was needed. */
    wantedAt: number;
}

/** The tiles of one level within a range of indices. */
interface Group {
    tiles: Map<number, Tile>;
    level: number;
    indices: Extent;
}

/** The colliders that exist now. In each round, callers say which areas need them. The others are dropped after a while. */
export class ColliderTiles {
    /** Counts the tiles ever made. */
    public made = 0;
    /** The tiles of each physics world, by that world's origin. Outside large-world mode there is one world, with no origin. */
    private readonly _worlds = new Map<Vector3 | undefined, Group>();
    private readonly _bodies = new Set<PhysicsBody>();
    private readonly _tiling: Patches["tiling"];
    private _round = 0;
    private _madeBeforePass = 0;
    private _dropsLeft = 0;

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

    /** Starts a pass, whose first tile is created even if the deadline has passed. Returns `made`. */
    public startPass(): number {
        this._madeBeforePass = this.made;
        return this._madeBeforePass;
    }

    /**
     * Creates the tiles that touch an area of the terrain's space, until `deadline`. Returns whether all of them now exist. A
     * trigger must not touch a heightfield shape, so with `isForTrigger` the tiles are made of triangles, and stay that way.
     */
    public cover(area: Extent, world: Vector3 | undefined, deadline: number, isForTrigger = false): boolean {
        const top = this._worlds.get(world) ?? { tiles: new Map(), level: 0, indices: this._tiling };
        this._worlds.set(world, top);
        return this._coverIn(top, area, world, deadline, isForTrigger);
    }

    public endRound(): void {
        this._round++;
        if (this._round % 4 !== 0) return;
        this._dropsLeft = 4 * DROPS_PER_ROUND;
        for (const [world, top] of this._worlds) if (this._dropStale(top)) this._worlds.delete(world);
    }

    public applySettings(): void {
        for (const top of this._worlds.values()) for (const collider of collidersIn(top)) collider.apply(this._settings);
    }

    /** Drops the tiles that a change touches. The next `cover` creates them again. */
    public dropIn(change: GroundChange): void {
        const { originX, originZ, width, depth } = this._tiling;
        for (const { tiles } of this._worlds.values()) {
            for (const [key, tile] of tiles) {
                const [x, z] = tileOfKey(key);
                // The last tile of a row is shifted back to end at the terrain's edge, so it overlaps the one before.
                const covered = new Box(
                    originX + (x - Number(x === this._tiling.maxX)) * width,
                    0,
                    originZ + (z - Number(z === this._tiling.maxZ)) * depth,
                    originX + (x + 1) * width,
                    0,
                    originZ + (z + 1) * depth,
                );
                if (!changeTouches(change, covered)) continue;
                tiles.delete(key);
                for (const collider of collidersOf(tile)) this._drop(collider);
            }
        }
    }

    public clear(isEngineAlive: boolean): void {
        for (const top of this._worlds.values()) for (const collider of collidersIn(top)) collider.dispose(isEngineAlive);
        this._worlds.clear();
        this._bodies.clear();
    }

    private _coverIn(
        { tiles, level, indices }: Group,
        area: Extent,
        world: Vector3 | undefined,
        deadline: number,
        isForTrigger: boolean,
    ): boolean {
        const { originX, originZ } = this._tiling;
        const width = this._tiling.width / (1 << level);
        const depth = this._tiling.depth / (1 << level);
        // The last heightfield of a row overlaps the one before, so a trigger near that one needs both replaced.
        const lastOf = (index: number, max: number): number => (index >= max - Number(isForTrigger) ? max : index);
        const lastX = lastOf(Math.floor((area.maxX - originX) / width), indices.maxX);
        const lastZ = lastOf(Math.floor((area.maxZ - originZ) / depth), indices.maxZ);
        let isWhole = true;
        let isLate = false;
        for (let tileZ = Math.max(Math.floor((area.minZ - originZ) / depth), indices.minZ); tileZ <= lastZ; tileZ++) {
            for (let tileX = Math.max(Math.floor((area.minX - originX) / width), indices.minX); tileX <= lastX; tileX++) {
                const key = keyOfTile(tileX, tileZ);
                let tile = tiles.get(key);
                const unfit = isForTrigger && tile?.collider?.hasHeightfield ? tile.collider : undefined;
                const needsCollider = !tile || unfit !== undefined;
                isLate ||= needsCollider && this.made > this._madeBeforePass && performance.now() > deadline;
                if (needsCollider && !isLate) {
                    if (unfit) this._drop(unfit);
                    tile = this._create(tileX, tileZ, level, world, isForTrigger);
                    if (tile) tiles.set(key, tile);
                    else tiles.delete(key);
                }
                if (tile) tile.wantedAt = this._round;
                if (!tile || (tile.quarters && !this._coverIn(tile.quarters, area, world, deadline, isForTrigger)))
                    isWhole = false;
            }
        }
        return isWhole;
    }

    /** Drops the tiles that have not been needed for a while. Returns whether the group is now empty. */
    private _dropStale({ tiles }: Group): boolean {
        for (const [key, { collider, quarters, wantedAt }] of tiles) {
            if (quarters && !this._dropStale(quarters)) continue;
            if (this._round - wantedAt < GRACE || this._dropsLeft-- <= 0) continue;
            tiles.delete(key);
            if (collider) this._drop(collider);
        }
        return tiles.size === 0;
    }

    private _drop(collider: TileCollider): void {
        if (collider.body) this._bodies.delete(collider.body);
        collider.dispose(true);
    }

    private _create(
        tileX: number,
        tileZ: number,
        level: number,
        world: Vector3 | undefined,
        isForTrigger: boolean,
    ): Tile | undefined {
        const patches = this._surface.patches.solidsOf(tileX, tileZ, level);
        if (!patches) return undefined;
        if (patches === CROWDED) {
            const indices = new Box(2 * tileX, 0, 2 * tileZ, 2 * tileX + 1, 0, 2 * tileZ + 1);
            return { quarters: { tiles: new Map(), level: level + 1, indices }, wantedAt: this._round };
        }
        const fitted = isForTrigger || this._isSheared ? patches.map((patch) => this._toTriangles(patch)) : patches;
        const collider = new TileCollider(fitted, this._space, world, this._settings, this._scene);
        this.made++;
        if (collider.body) this._bodies.add(collider.body);
        return { collider, wantedAt: this._round };
    }

    /** A heightfield shape can only be rotated and scaled. Under a parent that shears or mirrors, triangles are used instead. */
    private get _isSheared(): boolean {
        const { m } = this._space.rotation;
        return Math.abs(m[0] - m[10]) + Math.abs(m[2] + m[8]) >= SHEAR_TOLERANCE;
    }

    private _toTriangles(patch: SolidPatch): SolidPatch {
        if (!("heights" in patch)) return patch;
        const { x, z, width, depth, samples } = patch;
        const inside = new Box(x, 0, z, x + width, 0, z + depth).grow((-0.5 * Math.min(width, depth)) / samples);
        return this._surface.patches.trianglesIn(inside, true)!;
    }
}

function collidersIn({ tiles }: Group): TileCollider[] {
    return [...tiles.values()].flatMap(collidersOf);
}

function collidersOf({ collider, quarters }: Tile): TileCollider[] {
    return collider ? [collider] : collidersIn(quarters!);
}
