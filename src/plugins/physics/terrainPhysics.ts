import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { IPhysicsEngine } from "@babylonjs/core/Physics/IPhysicsEngine.js";
import type {} from "@babylonjs/core/Physics/joinedPhysicsEngineComponent.js";
import { PhysicsMotionType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { PhysicsEngine } from "@babylonjs/core/Physics/v2/physicsEngine.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { ExactSurface } from "../../core/exactSurface.js";
import type { Ground } from "../../core/ground/ground.js";
import { changeTouches, type GroundChange } from "../../core/groundChange.js";
import { exposeSettings, resolveSettings } from "../../core/settings.js";
import { TerrainError } from "../../core/terrainError.js";
import { Box } from "../../core/box.js";
import { yieldAsync } from "../../core/yieldAsync.js";
import type { TerrainSpace } from "../../scene/terrainSpace.js";
import { PHYSICS_SETTINGS, type PhysicsSettings } from "./settings.js";
import type { Foci, FocusArea } from "../../gameplay/foci.js";
import { ColliderTiles } from "./colliderTiles.js";
import { hasTrigger, observeContacts, worldAt, worldOf } from "../../babylon/havok.js";
import { liftOf, type Stance } from "./lifting.js";
import { Mover } from "./mover.js";
import { observeSteps } from "./stepObservers.js";

/** Seconds of a body's travel that must have colliders now: Babylon's longest step. */
const NEEDED_TRAVEL = 0.1;
/** Seconds of travel for which colliders are made while there is time, and for which generated ground is made exact. */
const WANTED_TRAVEL = 0.3;
const EXACT_TRAVEL = 1.5;
/** Metres added round every body. */
const MARGIN = 1;
const BUDGET_MS = 2;

// The settings become properties in the constructor.
// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging, @typescript-eslint/no-empty-object-type
export interface TerrainPhysics extends PhysicsSettings {}

/** A terrain's colliders, which come and go under every moving body and every focus. */
// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging
export class TerrainPhysics {
    private readonly _engine: IPhysicsEngine & PhysicsEngine;
    private readonly _surface: ExactSurface;
    private readonly _tiles: ColliderTiles;
    /** By body and instance. */
    private readonly _movers = new Map<PhysicsBody, Map<number, Mover>>();
    /** For the bodies that are held through this step, since they have no ground yet. */
    private readonly _thaws: (() => void)[] = [];
    private readonly _stopObserving: () => void;
    private readonly _stopObservingContacts: () => void;
    private readonly _area = new Box();
    private readonly _local = new Vector3();
    private readonly _travel = new Vector3();
    /** Metres along the longer side of a tile, in the terrain's space. */
    private readonly _tileSize: number;
    private _spaceRevision = -1;
    private _isDisposed = false;

    /** @internal */
    public constructor(
        private readonly _ground: Ground,
        private readonly _space: TerrainSpace,
        private readonly _foci: Foci,
        private readonly _scene: Scene,
        settings: Partial<PhysicsSettings>,
    ) {
        const engine = _scene.getPhysicsEngine?.();
        if (engine?.getPluginVersion() !== 2) {
            throw new TerrainError(
                "The scene has no physics engine. First call scene.enablePhysics(gravity, new HavokPlugin(true, await HavokPhysics())).",
            );
        }
        const values = resolveSettings(PHYSICS_SETTINGS, settings);
        _space.refreshUpright();
        this._engine = engine as TerrainPhysics["_engine"];
        const surface = (this._surface = _ground.surface);
        this._tiles = new ColliderTiles(surface, _space, values, _scene);
        this._tileSize = Math.max(surface.patches.tiling.width, surface.patches.tiling.depth);
        exposeSettings(this, PHYSICS_SETTINGS, values, () => this._applySettings());
        this._stopObserving = observeSteps(
            _scene,
            () => this._step(performance.now() + BUDGET_MS),
            () => this._thaw(),
        );
        // What the game does to a waiting body when it is hit must not be undone after the step.
        this._stopObservingContacts = observeContacts(_scene, () => this._thaw());
        _foci.solidifyAsync = (focus) => this._solidifyAsync(focus);
        _foci.exactMargin = 1.5 * this._tileSize;
        this._step(Infinity);
        this._thaw();
    }

    /** Static bodies in the physics engine now. */
    public get colliderCount(): number {
        return this._tiles.count;
    }

    /** False once this, or the scene's physics engine, has been disposed. */
    public get isActive(): boolean {
        return !this._isDisposed && this._isEngineAlive;
    }

    /** Whether a body, as a collision event or a physics ray names it, is part of this terrain. */
    public owns(body: PhysicsBody): boolean {
        return this._tiles.has(body);
    }

    /** @internal Where the shape has changed, colliders are made again before the next step. */
    public afterChange(change: GroundChange): void {
        if (!this.isActive || change.kind === "paint" || change.kind === "rules") return;
        this._tiles.dropIn(change);
        for (const mover of this._moversOver(change)) {
            this._lift(mover);
            mover.wake();
            // The game may move a character before the next step.
            if (mover.character && this._followTerrain()) this._follow(mover, 0);
        }
    }

    /** @internal Notes the heights under each body, so that one that was already underground is not lifted afterwards. */
    public beforeChange(change: GroundChange): void {
        if (!this.isActive || this._surface.liftAt) return;
        for (const mover of this._moversOver(change)) {
            const { points } = this._stanceOf(mover);
            const floors = points.map(({ x, z }) => this._surface.heightAt(x, z));
            if (change.kind === "shape") mover.floors = floors;
            if (change.kind === "replaced") mover.wasUnderground = points[0].y < floors[0];
        }
    }

    /** Removes the colliders. */
    public dispose(): void {
        if (this._isDisposed) return;
        this._isDisposed = true;
        this._stopObserving();
        this._stopObservingContacts();
        this._thaw();
        Object.assign(this._foci, { solidifyAsync: undefined, exactMargin: 0 });
        for (const body of this._movers.keys()) this._forget(body);
        this._tiles.clear(this._isEngineAlive);
    }

    private get _isEngineAlive(): boolean {
        return this._scene.getPhysicsEngine() === this._engine;
    }

    private _applySettings(): void {
        if (!this.isActive) return;
        this._tiles.applySettings();
        for (const mover of this._findMovers()) mover.wake();
    }

    private _step(deadline: number): void {
        if (!this._isEngineAlive) return this.dispose();
        const isSolid = this._followTerrain();
        this._tiles.startPass();
        if (isSolid) for (const mover of this._findMovers()) this._follow(mover, deadline);
        else for (const body of this._movers.keys()) this._forget(body);
        if (isSolid) for (const focus of this._foci.refreshAreas()) this._coverFocus(focus, deadline);
        this._tiles.endRound();
    }

    /** Drops all tiles if the terrain has moved, or is disabled or tilted. Returns whether it can have any. */
    private _followTerrain(): boolean {
        this._space.refresh();
        const isSolid = this._space.isUpright && this._space.isEnabled;
        if (!isSolid || this._space.revision !== this._spaceRevision) this._tiles.clear(true);
        this._spaceRevision = this._space.revision;
        return isSolid;
    }

    /** All that is not static now. The rest is forgotten. */
    private _findMovers(): Mover[] {
        const found: Mover[] = [];
        for (const body of this._engine.getBodies()) {
            if (this._tiles.has(body)) continue;
            const count = Math.max(body.numInstances, 1);
            let movers = this._movers.get(body);
            // Each instance has its own motion type. A static forest is spared the asking, since none of it can be seen to move.
            if (!movers && body.disableSync && body.getMotionType() === PhysicsMotionType.STATIC) continue;
            const foundBefore = found.length;
            for (let instance = 0; instance < count; instance++) {
                if (body.getMotionType(instance) === PhysicsMotionType.STATIC) continue;
                if (!movers) this._movers.set(body, (movers = new Map()));
                if (!movers.has(instance)) movers.set(instance, new Mover(body, instance, this._surface.hold?.()));
                found.push(movers.get(instance)!);
            }
            if (movers && movers.size > found.length - foundBefore) this._forget(body, new Set(found.slice(foundBefore)));
        }
        for (const body of this._movers.keys()) if (body.isDisposed) this._forget(body);
        return found;
    }

    private _follow(mover: Mover, deadline: number): void {
        mover.read();
        if (mover.mayBeBuried) this._lift(mover);
        const { position, velocity } = mover;
        const local = this._space.pointToLocal(position, this._local);
        const travel = this._space.vectorToLocal(velocity, this._travel);
        if (!Number.isFinite(local.x + local.z + travel.x + travel.z)) return;
        const { maxReach } = this._surface.patches;
        const radius = Math.min(this._reachOf(mover), maxReach / 2);
        // A disc round the box that it sweeps, and round whole tiles at that.
        const speed = Math.hypot(travel.x, travel.z);
        const ahead = Math.max(Math.min(EXACT_TRAVEL, maxReach / speed), NEEDED_TRAVEL) / 2;
        mover.hold?.moveTo(
            local.x + ahead * travel.x,
            local.z + ahead * travel.z,
            Math.SQRT2 * (radius + this._tileSize) + ahead * speed,
        );
        const world = worldOf(mover.body, mover.instance, this._scene);
        const isTrigger = !!mover.body.shape && hasTrigger(mover.body.shape, this, this._scene);
        // The step may begin by moving it to the world where it is, or will be in a second.
        for (const point of isTrigger && world ? [position, position.add(velocity)] : [])
            this._tiles.cover(this._sweep(radius, NEEDED_TRAVEL), worldAt(point, this._scene), Infinity, true);
        const hasGround = this._tiles.cover(this._sweep(radius, NEEDED_TRAVEL), world, Infinity, isTrigger);
        if (!hasGround && mover.isDynamic) this._thaws.push(mover.freeze());
        this._tiles.cover(this._sweep(radius, WANTED_TRAVEL), world, deadline, isTrigger);
    }

    private _thaw(): void {
        if (this._isEngineAlive) for (const thaw of this._thaws) thaw();
        this._thaws.length = 0;
    }

    /** Those that can touch a change, seen from above. */
    private _moversOver(change: GroundChange): Mover[] {
        return this._findMovers().filter((mover) => {
            mover.read();
            const { x, z } = this._space.pointToLocal(mover.position, this._local);
            return changeTouches(change, new Box(x, 0, z, x, 0, z).grow(this._reachOf(mover)));
        });
    }

    private _reachOf({ radius }: Mover): number {
        return (radius + MARGIN) / Math.min(this._space.scale.x, this._space.scale.z);
    }

    private _lift(mover: Mover): void {
        const stance = this._stanceOf(mover);
        mover.mayBeBuried = !this._surface.isExactAt(stance.points[0].x, stance.points[0].z);
        if (mover.mayBeBuried) return;
        const metres = liftOf(this._surface, stance, mover.floors) * this._space.scale.y;
        const staysBelow = mover.wasUnderground && !mover.floors;
        mover.floors = undefined;
        if (metres === 0 || staysBelow) return;
        // A controller that is a focus is known, and so moves at once even if it has never moved before.
        const controller = this._foci.characterWith(mover.body);
        controller?.setPosition(controller.getPosition());
        mover.lift(metres);
    }

    /** In the terrain's space. */
    private _stanceOf(mover: Mover): Stance {
        const lattice = this._ground.heights?.lattice;
        const { scale } = this._space;
        const spacing = lattice ? Math.min(lattice.cellX * scale.x, lattice.cellZ * scale.z) / 4 : Infinity;
        const { points, depth } = mover.stance(spacing);
        return {
            points: points.map((point) => this._space.pointToLocal(point, { x: 0, y: 0, z: 0 })),
            depth: depth / this._space.scale.y,
        };
    }

    /** The area that a disc at `_local` passes over in this many seconds of `_travel`. */
    private _sweep(reach: number, seconds: number): Box {
        const [area, { x, z }] = [this._area, this._local];
        area.minX = x - reach + Math.min(this._travel.x * seconds, 0);
        area.maxX = x + reach + Math.max(this._travel.x * seconds, 0);
        area.minZ = z - reach + Math.min(this._travel.z * seconds, 0);
        area.maxZ = z + reach + Math.max(this._travel.z * seconds, 0);
        return area;
    }

    /** Covers the middle of the disc at once, and the rest, a row of tiles at a time from the middle, while there is time. */
    private _coverFocus({ x, z, radius }: FocusArea, deadline: number): boolean {
        const world = worldAt(
            Vector3.TransformCoordinatesFromFloatsToRef(x, 0, z, this._space.toWorld, this._local),
            this._scene,
        );
        const { maxReach, tiling } = this._surface.patches;
        const reach = Math.min(radius, maxReach);
        const cover = (near: number, far: number, half: number, until: number): boolean =>
            this._tiles.cover(Object.assign(this._area, { minX: x - half, maxX: x + half, minZ: near, maxZ: far }), world, until);
        let isWhole = cover(z - MARGIN, z + MARGIN, MARGIN, Infinity);
        const middle = Math.floor((z - tiling.originZ) / tiling.depth);
        for (let turn = 0; turn <= 2 * Math.ceil(reach / tiling.depth); turn++) {
            const rowZ = tiling.originZ + (middle + 0.5 + (turn % 2 ? (turn + 1) / 2 : -turn / 2)) * tiling.depth;
            const gap = Math.max(Math.abs(rowZ - z) - tiling.depth / 2, 0);
            // Just short of the next rows, and over all the parts of a tile that is split.
            const [near, far] = [
                Math.max(rowZ - 0.499999 * tiling.depth, z - reach),
                Math.min(rowZ + 0.499999 * tiling.depth, z + reach),
            ];
            if (gap <= reach && !cover(near, far, Math.sqrt(reach * reach - gap * gap), deadline)) isWhole = false;
        }
        return isWhole;
    }

    /** Each pass makes at least one tile, unless the rest are not exact because the focus has moved on. */
    private async _solidifyAsync(focus: FocusArea): Promise<void> {
        while (this.isActive && this._followTerrain()) {
            const made = this._tiles.startPass();
            if (this._coverFocus(focus, performance.now() + 2 * BUDGET_MS) || this._tiles.made === made) return;
            await yieldAsync();
        }
    }

    private _forget(body: PhysicsBody, kept?: Set<Mover>): void {
        const movers = this._movers.get(body)!;
        for (const mover of movers.values()) {
            if (kept?.has(mover)) continue;
            mover.dispose();
            movers.delete(mover.instance);
        }
        if (movers.size === 0) this._movers.delete(body);
    }
}
