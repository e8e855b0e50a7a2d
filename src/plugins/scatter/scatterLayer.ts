import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Ground } from "../../core/ground/ground.js";
import { areaOfDisc } from "../../core/localAreas.js";
import { coordinatesOf } from "../../core/readPoint.js";
import { boxOver, RECORD, within } from "../../core/scatter/placement.js";
import { checkPositive } from "../../core/settings.js";
import { TerrainError } from "../../core/terrainError.js";
import type { TerrainSpace } from "../../scene/terrainSpace.js";
import type { LayerRenderer } from "./layerRenderer.js";
import { Model } from "./model.js";
import { MAX_IN_RANGE, refuse, type LayerPlan, type ScatterOptions } from "./scatterOptions.js";

/** What a layer costs now. */
export interface ScatterStats {
    /** Placed and held in memory, around the cameras. */
    objects: number;
    /** This and the next two are totals for the last frame, over all cameras, mirrors and cascades. */
    drawn: number;
    triangles: number;
    drawCalls: number;
    /** The main memory that the objects' data takes. */
    bytes: number;
    /** Tiles not yet placed. */
    pending: number;
}

/** One object, at its full size, in the world. */
export interface ScatteredObject {
    position: Vector3;
    rotation: Quaternion;
    scaling: Vector3;
}

/** @internal */
export interface LayerHost {
    terrain: TransformNode;
    ground: Ground;
    space: TerrainSpace;
    /** What a layer reports as pending until it has a renderer. */
    countPending(): number;
    onDispose(layer: ScatterLayer): void;
}

/** One kind of object, scattered over a terrain. */
export class ScatterLayer {
    public readonly seed: number;
    /** A hidden layer draws nothing and loads nothing more. */
    public isVisible = true;
    public castShadows: boolean;
    /** @internal */
    public readonly _options: ScatterOptions;
    /** @internal */
    public readonly _plan: LayerPlan;
    /** @internal Undefined until the code that draws has loaded. */
    public _renderer: LayerRenderer | undefined;
    /** @internal */
    public readonly _models: Model[];
    private readonly _lifetime = new AbortController();

    /** @internal */
    public constructor(
        plan: LayerPlan,
        private readonly _host: LayerHost,
    ) {
        this._options = plan.options;
        this.seed = plan.seed;
        this.castShadows = plan.castShadows;
        this._plan = plan;
        this._models = plan.meshes.map(
            (mesh, level) => new Model(level ? `lods[${level - 1}].mesh` : "mesh", mesh, _host.terrain),
        );
        for (const model of this._models) model.disableOriginals();
    }

    public get isDisposed(): boolean {
        return this._lifetime.signal.aborted;
    }

    public get stats(): ScatterStats {
        if (this._renderer) return this._renderer.stats;
        return { objects: 0, drawn: 0, triangles: 0, drawCalls: 0, bytes: 0, pending: this._host.countPending() };
    }

    /**
     * Lists the objects near a point, nearest first. It needs no camera and no render loop.
     * @param center A point in the world.
     * @param radius Metres from that point, seen from above.
     */
    public async getObjectsAsync(center: { x: number; z: number }, radius: number): Promise<ScatteredObject[]> {
        const { space, ground } = this._host;
        const { x: centerX, z: centerZ } = coordinatesOf(center);
        if (!Number.isFinite(centerX + centerZ)) refuse("center", "a point with a finite x and z", center);
        checkPositive("radius", radius);
        this._lifetime.signal.throwIfAborted();
        space.refreshUpright();
        const world = space.toWorld.clone();
        const { minX, maxX, minZ, maxZ } = areaOfDisc({ x: centerX, z: centerZ }, radius, world.m);
        const square = { x: minX, z: minZ, width: maxX - minX, depth: maxZ - minZ };
        // Positions are 32-bit floats relative to the area's corner, so clip the area to the terrain to keep them precise.
        const area = ground.area ? within(square, boxOver(ground.area)) : square;
        if (area.width <= 0 || area.depth <= 0) return [];
        if (area.width * area.depth * this._plan.rule.density > MAX_IN_RANGE) {
            throw new TerrainError(
                `Scatter: a radius of ${radius} could hold over ${MAX_IN_RANGE} objects: ask for a smaller one.`,
            );
        }
        const { records } = await ground
            .placeAsync({ rule: this._plan.rule, area, tier: 0, isTop: true }, this._lifetime.signal)
            .catch((error: unknown) => {
                throw TerrainError.From(error, "Objects could not be scattered");
            });
        const objects = Array.from({ length: records.length / RECORD.size }, (_, index) => {
            const record = records.subarray(index * RECORD.size);
            const axis = (row: number): number[] => [...record.subarray(RECORD.axes + 3 * row, RECORD.axes + 3 * row + 3), 0];
            const foot = Vector3.FromArray(record, RECORD.position).addInPlaceFromFloats(area.x, 0, area.z);
            const object = {
                position: Vector3.TransformCoordinates(foot, world),
                rotation: new Quaternion(),
                scaling: new Vector3(),
            };
            Matrix.FromArray([...axis(0), ...axis(1), ...axis(2), 0, 0, 0, 1])
                .multiply(world)
                .decompose(object.scaling, object.rotation);
            return { object, distance: Math.hypot(object.position.x - centerX, object.position.z - centerZ) };
        });
        return objects
            .filter(({ distance }) => distance <= radius)
            .sort((a, b) => a.distance - b.distance)
            .map(({ object }) => object);
    }

    /** Removes the objects, and enables the user's meshes again. Their materials are left as they are. */
    public dispose(): void {
        if (this.isDisposed) return;
        this._lifetime.abort(new TerrainError("The scatter layer has been disposed."));
        this._renderer?.dispose();
        for (const model of this._models) model.restoreOriginals();
        this._host.onDispose(this);
    }
}
