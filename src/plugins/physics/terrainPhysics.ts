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
import { floorOf, liftOf, type BodySamples } from "./lifting.js";
import { MovingBody } from "./movingBody.js";
import { observeSteps } from "./stepObservers.js";

/** Colliders must exist for this many seconds of a body's travel. It is the length of Babylon's longest step. */
const NEEDED_TRAVEL = 0.1;
/** Colliders are made this many seconds ahead, if the frame's budget allows. */
const WANTED_TRAVEL = 0.3;
/** Generated ground is made exact this many seconds ahead. */
const EXACT_TRAVEL = 1.5;
/** Metres added around every body. */
const MARGIN = 1;
const BUDGET_MS = 2;

// The settings become properties in the constructor.
// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging, @typescript-eslint/no-empty-object-type
export interface TerrainPhysics extends PhysicsSettings {}

/** A terrain's colliders. They are created under every moving body and every focus, and dropped when no longer needed. */
// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging
export class TerrainPhysics {
    private readonly _engine: IPhysicsEngine & PhysicsEngine;
    private readonly _surface: ExactSurface;
    private readonly _tiles: ColliderTiles;
    /** By body and instance. */
    private readonly _movingBodies = new Map<PhysicsBody, Map<number, MovingBody>>();
    /** One function for each body that is frozen for this step because it has no ground yet. Each restores that body's motion. */
    private readonly _unfreezers: (() => void)[] = [];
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
        this._surface = _ground.surface;
        this._tiles = new ColliderTiles(this._surface, _space, values, _scene);
        const { width, depth } = this._surface.patches.tiling;
        this._tileSize = Math.max(width, depth);
        exposeSettings(this, PHYSICS_SETTINGS, values, () => this._applySettings());
        this._stopObserving = observeSteps(
            _scene,
            () => this._step(performance.now() + BUDGET_MS),
            () => this._unfreezeAll(),
        );
        // Unfreeze before the game hears of a contact, or restoring the old motion would undo what the game does to the body.
        this._stopObservingContacts = observeContacts(_scene, () => this._unfreezeAll());
        _foci.addCollidersAsync = (focus) => this._addCollidersAsync(focus);
        _foci.exactMargin = 1.5 * this._tileSize;
        this._step(Infinity);
        this._unfreezeAll();
    }

    /** How many static bodies the terrain has in the physics engine now. */
    public get colliderCount(): number {
        return this._tiles.count;
    }

    /** False once this, or the scene's physics engine, has been disposed. */
    public get isActive(): boolean {
        return !this._isDisposed && this._isEngineAlive;
    }

    /**
     * Whether a body is one of this terrain's colliders.
     * @param body A body from a collision event or a physics raycast, for example.
     */
    public owns(body: PhysicsBody): boolean {
        return this._tiles.has(body);
    }

    /** @internal Where the shape has changed, colliders are made again before the next step. */
    public afterChange(change: GroundChange): void {
        if (!this.isActive || change.kind === "paint" || change.kind === "rules") return;
        this._tiles.dropIn(change);
        for (const movingBody of this._movingBodiesOver(change)) {
            this._lift(movingBody);
            movingBody.wake();
            // The game may move a character before the next step.
            if (movingBody.character && this._followTerrain()) this._follow(movingBody, 0);
        }
    }

    /** @internal Notes the heights under each body, so that one that was already underground is not lifted afterwards. */
    public beforeChange(change: GroundChange): void {
        if (!this.isActive || this._surface.liftAt) return;
        for (const movingBody of this._movingBodiesOver(change)) {
            const { points } = this._samplesOf(movingBody);
            const floors = points.map(({ x, y, z }) => floorOf(this._surface, x, z, y));
            if (change.kind === "shape") movingBody.floors = floors;
            if (change.kind === "replaced") movingBody.wasUnderground = points[0].y < floors[0];
        }
    }

    /** Removes the colliders. */
    public dispose(): void {
        if (this._isDisposed) return;
        this._isDisposed = true;
        this._stopObserving();
        this._stopObservingContacts();
        this._unfreezeAll();
        this._foci.addCollidersAsync = undefined;
        this._foci.exactMargin = 0;
        for (const body of this._movingBodies.keys()) this._forget(body);
        this._tiles.clear(this._isEngineAlive);
    }

    private get _isEngineAlive(): boolean {
        return this._scene.getPhysicsEngine() === this._engine;
    }

    private _applySettings(): void {
        if (!this.isActive) return;
        this._tiles.applySettings();
        for (const movingBody of this._findMovingBodies()) movingBody.wake();
    }

    private _step(deadline: number): void {
        if (!this._isEngineAlive) return this.dispose();
        const isSolid = this._followTerrain();
        this._tiles.startPass();
        if (isSolid) {
            for (const movingBody of this._findMovingBodies()) this._follow(movingBody, deadline);
            for (const focus of this._foci.refreshAreas()) this._coverFocus(focus, deadline);
        } else {
            for (const body of this._movingBodies.keys()) this._forget(body);
        }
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

    /** Lists every body and instance that is not static now, and stops tracking the others. */
    private _findMovingBodies(): MovingBody[] {
        const found: MovingBody[] = [];
        for (const body of this._engine.getBodies()) {
            if (this._tiles.has(body)) continue;
            const count = Math.max(body.numInstances, 1);
            let instances = this._movingBodies.get(body);
            // Each instance has its own motion type. Skip asking for each when the body is static and never moves its node, as a
            // forest.
            if (!instances && body.disableSync && body.getMotionType() === PhysicsMotionType.STATIC) continue;
            const foundBefore = found.length;
            for (let instance = 0; instance < count; instance++) {
                if (body.getMotionType(instance) === PhysicsMotionType.STATIC) continue;
                if (!instances) {
                    instances = new Map();
                    this._movingBodies.set(body, instances);
                }
                if (!instances.has(instance)) instances.set(instance, new MovingBody(body, instance, this._surface.hold?.()));
                found.push(instances.get(instance)!);
            }
            if (instances && instances.size > found.length - foundBefore) this._forget(body, new Set(found.slice(foundBefore)));
        }
        for (const body of this._movingBodies.keys()) if (body.isDisposed) this._forget(body);
        return found;
    }

    private _follow(movingBody: MovingBody, deadline: number): void {
        movingBody.read();
        if (movingBody.mayBeBuried) this._lift(movingBody);
        const { position, velocity } = movingBody;
        const local = this._space.pointToLocal(position, this._local);
        const travel = this._space.vectorToLocal(velocity, this._travel);
        if (!Number.isFinite(local.x + local.z + travel.x + travel.z)) return;
        const { maxReach } = this._surface.patches;
        const radius = Math.min(this._reachOf(movingBody), maxReach / 2);
        // Keep a disc exact that holds the body's path, with enough margin for whole tiles.
        const speed = Math.hypot(travel.x, travel.z);
        const ahead = Math.max(Math.min(EXACT_TRAVEL, maxReach / speed), NEEDED_TRAVEL) / 2;
        movingBody.hold?.moveTo(
            local.x + ahead * travel.x,
            local.z + ahead * travel.z,
            Math.SQRT2 * (radius + this._tileSize) + ahead * speed,
        );
        const world = worldOf(movingBody.body, movingBody.instance, this._scene);
        const isTrigger = !!movingBody.body.shape && hasTrigger(movingBody.body.shape, this, this._scene);
        // In large-world mode, the step may first move a trigger to the world at its position, or at that in one second.
        for (const point of isTrigger && world ? [position, position.add(velocity)] : [])
            this._tiles.cover(this._sweep(radius, NEEDED_TRAVEL), worldAt(point, this._scene), Infinity, true);
        const hasGround = this._tiles.cover(this._sweep(radius, NEEDED_TRAVEL), world, Infinity, isTrigger);
        if (!hasGround && movingBody.isDynamic) this._unfreezers.push(movingBody.freeze());
        this._tiles.cover(this._sweep(radius, WANTED_TRAVEL), world, deadline, isTrigger);
    }

    private _unfreezeAll(): void {
        if (this._isEngineAlive) for (const unfreeze of this._unfreezers) unfreeze();
        this._unfreezers.length = 0;
    }

    /** The moving bodies that may touch a change, seen from above. */
    private _movingBodiesOver(change: GroundChange): MovingBody[] {
        return this._findMovingBodies().filter((movingBody) => {
            movingBody.read();
            const { x, z } = this._space.pointToLocal(movingBody.position, this._local);
            return changeTouches(change, new Box(x, 0, z, x, 0, z).grow(this._reachOf(movingBody)));
        });
    }

    private _reachOf({ radius }: MovingBody): number {
        return (radius + MARGIN) / Math.min(this._space.scale.x, this._space.scale.z);
    }

    private _lift(movingBody: MovingBody): void {
        const samples = this._samplesOf(movingBody);
        movingBody.mayBeBuried = !this._surface.isExactAt(samples.points[0].x, samples.points[0].z);
        if (movingBody.mayBeBuried) return;
        const metres = liftOf(this._surface, samples, movingBody.floors) * this._space.scale.y;
        const staysBelow = movingBody.wasUnderground && !movingBody.floors;
        movingBody.floors = undefined;
        if (metres === 0 || staysBelow) return;
        // Setting the position makes the handle find its controller, so that even one that has never moved is lifted at once.
        const controller = this._foci.characterWith(movingBody.body);
        controller?.setPosition(controller.getPosition());
        movingBody.lift(metres);
    }

    /** A body's sample points, in the terrain's space. */
    private _samplesOf(movingBody: MovingBody): BodySamples {
        const lattice = this._ground.heights?.lattice;
        const { scale } = this._space;
        const spacing = lattice ? Math.min(lattice.cellX * scale.x, lattice.cellZ * scale.z) / 4 : Infinity;
        const { points, depth } = movingBody.sample(spacing);
        return {
            points: points.map((point) => this._space.pointToLocal(point, { x: 0, y: 0, z: 0 })),
            depth: depth / this._space.scale.y,
        };
    }

    /** The area that a disc at `_local` passes over in this many seconds of `_travel`. */
    private _sweep(reach: number, seconds: number): Box {
        const area = this._area;
        const { x, z } = this._local;
        area.minX = x - reach + Math.min(this._travel.x * seconds, 0);
        area.maxX = x + reach + Math.max(this._travel.x * seconds, 0);
        area.minZ = z - reach + Math.min(this._travel.z * seconds, 0);
        area.maxZ = z + reach + Math.max(this._travel.z * seconds, 0);
        return area;
    }

    /**
     * Creates the colliders at a focus's centre at once, and the rest row by row outwards until the deadline. Returns whether all
     * exist.
     */
    private _coverFocus({ x, z, radius }: FocusArea, deadline: number): boolean {
        const world = worldAt(
            Vector3.TransformCoordinatesFromFloatsToRef(x, 0, z, this._space.toWorld, this._local),
            this._scene,
        );
        const { maxReach, tiling } = this._surface.patches;
        const reach = Math.min(radius, maxReach);
        const cover = (near: number, far: number, half: number, until: number): boolean =>
            this._tiles.cover(new Box(x - half, 0, near, x + half, 0, far), world, until);
        let isWhole = cover(z - MARGIN, z + MARGIN, MARGIN, Infinity);
        const middle = Math.floor((z - tiling.originZ) / tiling.depth);
        for (let turn = 0; turn <= 2 * Math.ceil(reach / tiling.depth); turn++) {
            const rowZ = tiling.originZ + (middle + 0.5 + (turn % 2 ? (turn + 1) / 2 : -turn / 2)) * tiling.depth;
            const gap = Math.max(Math.abs(rowZ - z) - tiling.depth / 2, 0);
            // Span nearly the whole row, to reach all quarters of a split tile without touching the next rows.
            const near = Math.max(rowZ - 0.499999 * tiling.depth, z - reach);
            const far = Math.min(rowZ + 0.499999 * tiling.depth, z + reach);
            if (gap <= reach && !cover(near, far, Math.sqrt(reach * reach - gap * gap), deadline)) isWhole = false;
        }
        return isWhole;
    }

    /**
     * Creates a focus's colliders a few at a time. It gives up if a pass creates none, which means that the focus has moved on.
     */
    private async _addCollidersAsync(focus: FocusArea): Promise<void> {
        while (this.isActive && this._followTerrain()) {
            const made = this._tiles.startPass();
            if (this._coverFocus(focus, performance.now() + 2 * BUDGET_MS) || this._tiles.made === made) return;
            await yieldAsync();
        }
    }

    private _forget(body: PhysicsBody, kept?: Set<MovingBody>): void {
        const instances = this._movingBodies.get(body)!;
        for (const movingBody of instances.values()) {
            if (kept?.has(movingBody)) continue;
            movingBody.dispose();
            instances.delete(movingBody.instance);
        }
        if (instances.size === 0) this._movingBodies.delete(body);
    }
}
