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

/** The base class of `TerrainSystem`: ground queries, undo and redo, and plugins. */
export abstract class TerrainNode extends TransformNode {
    protected _loaded: TerrainRuntime | undefined;

    /** @internal */
    protected get _runtime(): TerrainRuntime {
        if (this._loaded) return this._loaded;
        throw new TerrainError("The terrain has not loaded: await its whenLoadedAsync().");
    }

    /**
     * Finds the height of the exact surface.
     * @param x The world x.
     * @param z The world z.
     * @returns The world y. It is undefined off the terrain, over a hole, and where the ground is not exact yet.
     */
    public getHeightAtCoordinates(x: number, z: number): number | undefined {
        const height = this._loaded?.queries.heightAt(x, z) ?? NaN;
        return Number.isNaN(height) ? undefined : height;
    }

    /**
     * Finds many heights at once, and allocates nothing.
     * @param coordinates Pairs of world x and z.
     * @param result Receives one height for each pair, or NaN where there is none.
     * @returns `result`.
     */
    public getHeightsAtCoordinatesToRef<Result extends Float32Array | Float64Array>(
        coordinates: ArrayLike<number>,
        result: Result,
    ): Result {
        this._runtime.queries.heightsAt(coordinates, result);
        return result;
    }

    /**
     * Finds the unit normal of the exact surface's triangle.
     * @param x The world x.
     * @param z The world z.
     * @returns A new vector, or undefined where there is no height.
     */
    public getNormalAtCoordinates(x: number, z: number): Vector3 | undefined {
        return this.getNormalAtCoordinatesToRef(x, z, new Vector3());
    }

    /**
     * Like `getNormalAtCoordinates`, but allocates nothing.
     * @param x The world x.
     * @param z The world z.
     * @param result Receives the normal. It is left unchanged where there is no height.
     * @returns `result`, or undefined where there is no height.
     */
    public getNormalAtCoordinatesToRef(x: number, z: number, result: Vector3): Vector3 | undefined {
        return this._runtime.queries.normalAt(x, z, result);
    }

    /**
     * Finds the soil that shows most at a point.
     * @param x The world x.
     * @param z The world z.
     * @returns The soil's name, or undefined where there is no height.
     */
    public getSoilAtCoordinates(x: number, z: number): string | undefined {
        return this._runtime.queries.soilAt(x, z);
    }

    /**
     * Finds where a ray first hits the ground, from either side. The ray passes through ground that is not exact yet.
     * @param ray The ray, in the world. Hits beyond its length do not count.
     * @returns The hit, or null on a miss.
     */
    public raycast(ray: Ray): TerrainHit | null {
        const hit = new TerrainHit();
        return this.raycastToRef(ray, hit) ? hit : null;
    }

    /**
     * Like `raycast`, but allocates nothing.
     * @param ray The ray, in the world.
     * @param result Receives the hit. It is left unchanged on a miss.
     * @returns Whether the ray hit.
     */
    public raycastToRef(ray: Ray, result: TerrainHit): boolean {
        return this._runtime.queries.raycast(ray, result);
    }

    /**
     * Casts many rays at once, and allocates nothing.
     * @param rays The rays, in the world.
     * @param distances Receives the distance to each ray's hit, or Infinity for a miss.
     * @returns `distances`.
     */
    public raycastManyToRef<Result extends Float32Array | Float64Array>(rays: readonly Ray[], distances: Result): Result {
        this._runtime.queries.raycastAll(rays, distances);
        return distances;
    }

    /**
     * The `pickedMesh` of every pick and collision that meets this terrain. It has no geometry. Set `isPickable`,
     * `actionManager`,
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

    /**
     * Builds a mesh of the exact ground, for navigation for example.
     * @param region The triangles that touch this are included. It throws unless all of the region is exact.
     * @returns A new mesh, which you must dispose.
     */
    public createRegionMesh(region: Region): Mesh {
        return createRegionMesh(
            `${this.name} region`,
            region,
            this._runtime.ground.surface,
            this._runtime.shading.space,
            this.getScene(),
        );
    }

    /**
     * Returns the ground's bounding box in the world. Its heights, and in an endless world its sides too, cover only what has
     * loaded.
     */
    public getBounds(): { min: Vector3; max: Vector3 } {
        return this._runtime.renderer.getBounds();
    }

    /**
     * Whether queries at a point have their final answer. If this is true and there is no height, there is no ground there.
     * @param x The world x.
     * @param z The world z.
     */
    public isExactAt(x: number, z: number): boolean {
        return this._loaded?.queries.isExactAt(x, z) ?? false;
    }

    /**
     * Keeps the ground exact around a target as it moves. It needs no camera and no render loop.
     * @param target A node, a position or a character controller.
     * @param radius In metres.
     * @returns The focus. Dispose it when it is no longer needed.
     */
    public addFocus(target: FocusTarget, radius: number): TerrainFocus {
        return this._runtime.foci.add(target, radius);
    }

    /**
     * Metres between exact samples, which is also the smallest radius of a brush. Undefined for a mesh, and until the terrain has
     * loaded.
     */
    public get cellSize(): number | undefined {
        return this._loaded?.cellSize;
    }

    /** Groups all edits until `endStroke` into one undo step, as for a drag. If a stroke is still open, it is ended first. */
    public beginStroke(): void {
        this._runtime.edits.runAsync((history) => history.beginStroke()).catch(() => {});
    }

    /** Ends the undo step that `beginStroke` began. */
    public endStroke(): void {
        this._runtime.edits.runAsync((history) => history.endStroke()).catch(() => {});
    }

    /**
     * Undoes the last edit or stroke.
     * @returns False if there was nothing to undo.
     */
    public undoAsync(): Promise<boolean> {
        return this._runtime.edits.runAsync((history) => history.undo());
    }

    /**
     * Repeats the last step that was undone.
     * @returns False if there was nothing to redo.
     */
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
