import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Node } from "@babylonjs/core/node.js";
import type { PhysicsCharacterController } from "@babylonjs/core/Physics/v2/characterController.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { ExactSurface, Hold } from "../core/exactSurface.js";
import { readPoint } from "../core/readPoint.js";
import { checkPositive } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import type { Point } from "../core/point.js";
import type { TerrainSpace } from "../scene/terrainSpace.js";
import { currentWorldMatrix } from "../babylon/nodes.js";
import { bodyOf } from "../babylon/havok.js";

export type FocusTarget = Node | Point | PhysicsCharacterController;

/** Keeps the ground exact around a target. */
export interface TerrainFocus {
    /** Resolves when all ground within the radius can be queried and has its colliders, or when the focus is disposed. */
    whenReadyAsync(): Promise<void>;
    /** Stops keeping that ground exact. */
    dispose(): void;
}

/** A focus in the terrain's own space. */
export interface FocusArea {
    x: number;
    z: number;
    radius: number;
}

interface Focus extends FocusArea {
    target: FocusTarget;
    worldRadius: number;
    hold: Hold | undefined;
}

/** The places where ground is kept exact: around each camera, and around each target of `addFocus`. */
export class Foci {
    /** Set by physics. It creates the colliders within a focus. */
    public addCollidersAsync: ((focus: FocusArea) => Promise<void>) | undefined;
    /** Set by physics: how many metres beyond a focus must be exact for its colliders. */
    public exactMargin = 0;
    private readonly _foci: Focus[] = [];
    private readonly _cameraHolds: Hold[] = [];
    private readonly _local = new Vector3();

    public constructor(
        private readonly _surface: ExactSurface,
        private readonly _space: TerrainSpace,
    ) {}

    public get pending(): number {
        return [...this._cameraHolds, ...this._foci.map((focus) => focus.hold)].filter((hold) => hold && !hold.isReady).length;
    }

    public add(given: FocusTarget, radius: number): TerrainFocus {
        checkPositive("The radius of a focus", radius);
        const target = readTarget(given);
        this._space.refresh();
        const limit = this._surface.maxHoldRadius * this._space.leastLevelScale;
        if (radius > limit)
            throw new TerrainError(`A focus can have a radius of at most ${limit} m on this terrain; got ${radius}.`);
        const focus = { target, worldRadius: radius, x: NaN, z: NaN, radius, hold: this._surface.hold?.() };
        this._follow(focus);
        this._foci.push(focus);
        return {
            whenReadyAsync: async () => {
                if (this._foci.includes(focus)) this._follow(focus);
                await focus.hold?.whenReadyAsync();
                if (this._foci.includes(focus)) await this.addCollidersAsync?.(focus);
            },
            dispose: () => this._remove(focus),
        };
    }

    public update(cameras: readonly Point[]): void {
        const surface = this._surface;
        while (this._cameraHolds.length > cameras.length) this._cameraHolds.pop()!.release();
        for (let index = 0; surface.hold && index < cameras.length; index++) {
            this._cameraHolds[index] ??= surface.hold();
            this._cameraHolds[index].moveTo(cameras[index].x, cameras[index].z, surface.cameraRadius);
        }
        // This is needed even where all ground is exact, because it also removes the foci of disposed nodes.
        this.refreshAreas();
    }

    public refreshAreas(): readonly FocusArea[] {
        for (let index = this._foci.length - 1; index >= 0; index--) this._follow(this._foci[index]);
        return this._foci;
    }

    /** Finds the character controller that owns a body, if it is a focus. Babylon has no link from the body to its controller. */
    public characterWith(body: PhysicsBody): PhysicsCharacterController | undefined {
        return this._foci
            .map(({ target }) => target)
            .filter(isCharacter)
            .find((character) => bodyOf(character) === body);
    }

    private _follow(focus: Focus): void {
        const { worldRadius, hold } = focus;
        const target = isCharacter(focus.target) ? bodyOf(focus.target).transformNode : focus.target;
        this._space.refresh();
        if (!("getWorldMatrix" in target)) {
            this._space.pointToLocal(target, this._local);
        } else if (target.isDisposed()) {
            return this._remove(focus);
        } else {
            this._space.pointToLocal(currentWorldMatrix(target).getTranslationToRef(this._local), this._local);
        }
        focus.x = this._local.x;
        focus.z = this._local.z;
        // The terrain may have shrunk since the radius was checked.
        focus.radius = Math.min(worldRadius / this._space.leastLevelScale, this._surface.maxHoldRadius);
        hold?.moveTo(focus.x, focus.z, focus.radius + this.exactMargin);
    }

    private _remove(focus: Focus): void {
        if (this._foci.includes(focus)) this._foci.splice(this._foci.indexOf(focus), 1);
        focus.hold?.release();
    }
}

function readTarget(target: FocusTarget): FocusTarget {
    if ("getWorldMatrix" in Object(target) || isCharacter(target)) return target;
    const copy = readPoint("A focus that is no node or character controller", target);
    // Keep the caller's own point if it has an x, so that the focus follows it as it moves.
    return "x" in target ? target : copy;
}

function isCharacter(target: FocusTarget): target is PhysicsCharacterController {
    return "checkSupport" in Object(target);
}
