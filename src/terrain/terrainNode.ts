import type { Ray } from "@babylonjs/core/Culling/ray.core.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { TerrainError } from "../core/terrainError.js";
import type { FocusTarget, TerrainFocus } from "../gameplay/foci.js";
import { createRegionMesh, type Region } from "../gameplay/regionMesh.js";
import { TerrainHit } from "../gameplay/terrainHit.js";
import type { TerrainRuntime } from "./terrainRuntime.js";
import type { PluginType, TerrainPlugin } from "./plugin.js";
import type { Node } from "@babylonjs/core/node.js";

const NEEDS_SAVING = 'To save or clone a terrain, import "babylon-terrain-system/plugins/saving".';

/** The half of `TerrainSystem` that answers questions about the ground, and holds its history and its plugins. */
export abstract class TerrainNode extends TransformNode {
    protected _loaded: TerrainRuntime | undefined;

    /** @internal */
    public get _runtime(): TerrainRuntime {
        if (this._loaded) return this._loaded;
        throw new TerrainError("The terrain has not loaded: await its whenLoadedAsync().");
    }

    /** Height of the exact surface; undefined off the terrain, over a hole, or where the data is not exact yet. */
    public getHeightAtCoordinates(x: number, z: number): number | undefined {
        const height = this._loaded?.queries.heightAt(x, z) ?? NaN;
        return Number.isNaN(height) ? undefined : height;
    }

    /** For each pair of x and z, writes the height, or NaN where there is none. It allocates nothing. */
    public getHeightsAtCoordinatesToRef<Result extends Float32Array | Float64Array>(
        coordinates: ArrayLike<number>,
        result: Result,
    ): Result {
        this._runtime.queries.heightsAt(coordinates, result);
        return result;
    }

    /** Unit normal of the exact surface's triangle; undefined where the height is. */
    public getNormalAtCoordinates(x: number, z: number): Vector3 | undefined {
        return this.getNormalAtCoordinatesToRef(x, z, new Vector3());
    }

    /** Returns `result`, or undefined without changing it. */
    public getNormalAtCoordinatesToRef(x: number, z: number, result: Vector3): Vector3 | undefined {
        return this._runtime.queries.normalAt(x, z, result);
    }

    /** The name of the soil that shows most; undefined where the height is. */
    public getSoilAtCoordinates(x: number, z: number): string | undefined {
        return this._runtime.queries.soilAt(x, z);
    }

    /** The first hit, from either side, within the ray's length. Ground that is not exact yet is passed through. */
    public raycast(ray: Ray): TerrainHit | null {
        const hit = new TerrainHit();
        return this.raycastToRef(ray, hit) ? hit : null;
    }

    /** Returns false, and leaves `result` as it was, on a miss. It allocates nothing. */
    public raycastToRef(ray: Ray, result: TerrainHit): boolean {
        return this._runtime.queries.raycast(ray, result);
    }

    /** For each ray, writes the distance to its hit, or Infinity. It allocates nothing. */
    public raycastManyToRef<Result extends Float32Array | Float64Array>(rays: readonly Ray[], distances: Result): Result {
        this._runtime.queries.raycastAll(rays, distances);
        return distances;
    }

    /**
     * The `pickedMesh` of every pick and collision that meets this terrain. It has no geometry. Set `isPickable`, `actionManager`,
     * `collisionGroup` and the like on it.
     */
    public get groundMesh(): AbstractMesh {
        return this._runtime.proxy;
    }

    /** Makes the ground solid for cameras and `moveWithCollisions`. Default false, as on a mesh. */
    public get checkCollisions(): boolean {
        return this.groundMesh.checkCollisions;
    }

    public set checkCollisions(value: boolean) {
        this.groundMesh.checkCollisions = value;
    }

    /** A new mesh, which is yours to dispose, of the exact ground that touches a region: for navigation, say. It must all be exact. */
    public createRegionMesh(region: Region): Mesh {
        return createRegionMesh(
            `${this.name} region`,
            region,
            this._runtime.ground.surface,
            this._runtime.shading.space,
            this.getScene(),
        );
    }

    /** A world-space box round the ground. Where not all of it is loaded, the heights, and in an endless world the sides, are of what is. */
    public getBounds(): { min: Vector3; max: Vector3 } {
        return this._runtime.renderer.getBounds();
    }

    /** Tells "no ground" (true, with no height) from "not ready" (false). */
    public isExactAt(x: number, z: number): boolean {
        return this._loaded?.queries.isExactAt(x, z) ?? false;
    }

    /** Keeps the ground exact within `radius` of a node, position or character controller, and follows it. It needs no camera and no render loop. */
    public addFocus(target: FocusTarget, radius: number): TerrainFocus {
        return this._runtime.foci.add(target, radius);
    }

    /** Metres between exact samples, which is the least radius that a brush can have. Undefined on a mesh, and until it has loaded. */
    public get cellSize(): number | undefined {
        return this._loaded?.cellSize;
    }

    /** Makes all edits until `endStroke` one step to undo, as a drag should be. It ends a stroke that is still open. */
    public beginStroke(): void {
        this._runtime.edits.runAsync((history) => history.beginStroke()).catch(() => {});
    }

    public endStroke(): void {
        this._runtime.edits.runAsync((history) => history.endStroke()).catch(() => {});
    }

    /** Resolves to false if there was nothing to undo. */
    public undoAsync(): Promise<boolean> {
        return this._runtime.edits.runAsync((history) => history.undo());
    }

    public redoAsync(): Promise<boolean> {
        return this._runtime.edits.runAsync((history) => history.redo());
    }

    public get canUndo(): boolean {
        return this._runtime.edits.history.canUndo;
    }

    public get canRedo(): boolean {
        return this._runtime.edits.history.canRedo;
    }

    /**
     * Returns this terrain's plugin of a kind. The first call creates it, with its saved data if the terrain came from a save.
     * @param type The kind of plugin.
     */
    public use<Plugin extends TerrainPlugin, Saved>(type: PluginType<Plugin, Saved>): Plugin {
        return this._runtime.plugins.use(type);
    }

    /**
     * Returns this terrain's plugin of a kind, if it has one.
     * @param type The kind of plugin.
     */
    public findPlugin<Plugin extends TerrainPlugin, Saved>(type: PluginType<Plugin, Saved>): Plugin | undefined {
        return this._loaded?.plugins.find(type);
    }

    /**
     * Disposes this terrain's plugin of a kind, if it has one. Later saves do not hold it.
     * @param type The kind of plugin.
     */
    public removePlugin(type: PluginType): void {
        this._loaded?.plugins.remove(type);
    }

    /** Throws, unless the saving plugin has been imported. Babylon's own method would save an empty node. */
    public override serialize(_into?: object): object {
        throw new TerrainError(NEEDS_SAVING);
    }

    /** Throws, unless the saving plugin has been imported. Babylon's own method would make an empty node. */
    public override clone(_name: string, _parent?: Node | null, _doNotCloneChildren?: boolean): TransformNode {
        throw new TerrainError(NEEDS_SAVING);
    }
}
