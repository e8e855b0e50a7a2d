import type { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Ground } from "../../core/ground/ground.js";
import { coordinatesOf } from "../../core/readPoint.js";
import { TerrainError } from "../../core/terrainError.js";
import type { TerrainSoils } from "../../material/terrainSoils.js";
import type { TerrainSpace } from "../../scene/terrainSpace.js";
import type { TerrainPreset } from "../../terrain/terrainPresets.js";
import type { ImpostorSummary } from "./impostorSummary.js";
import type { LayerRenderer } from "./layerRenderer.js";
import { Model } from "./model.js";
import type { LayerPlan, ScatterOptions } from "./scatterOptions.js";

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
    soils: TerrainSoils;
    space: TerrainSpace;
    /** What a layer reports as pending until it has a renderer. */
    countPending(): number;
    /** Checks the options of a layer that is being changed. */
    plan(options: ScatterOptions): LayerPlan;
    onChange(layer: ScatterLayer): void;
    onDispose(layer: ScatterLayer): void;
}

/** One kind of object, scattered over a terrain. */
export class ScatterLayer {
    public readonly seed: number;
    /** A hidden layer draws nothing and loads nothing more. */
    public isVisible = true;
    public castShadows: boolean;
    /** @internal A plugin that adds a layer, and adds it again from its own saved data, sets this to false. */
    public _isSaved = true;
    /** @internal Set at once on a layer whose impostors and far shadows do not follow the terrain's preset. */
    declare public _preset?: TerrainPreset;
    /** @internal Set at once on a layer whose impostors are too far off to need large views. */
    declare public _hasSmallViews?: boolean;
    /** @internal Replaced when a setting changes. */
    public _plan: LayerPlan;
    /** @internal Undefined unless the layer has impostors, and their code has loaded. */
    public _impostors: ImpostorSummary | undefined;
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
        this.seed = plan.seed;
        this.castShadows = plan.castShadows;
        this._plan = plan;
        this._models = plan.meshes.map(
            (mesh, level) => new Model(level ? `lods[${level - 1}].mesh` : "mesh", mesh, _host.terrain),
        );
        for (const model of this._models) model.disableOriginals();
    }

    /** @internal */
    public get _options(): ScatterOptions {
        return this._plan.options;
    }

    /** How much the objects bend in the wind. See `ScatterOptions.sway`. */
    public get sway(): number {
        return this._options.sway ?? 0;
    }

    public set sway(sway: number) {
        this._change({ sway });
    }

    /** The distance beyond which the objects are drawn as impostors, or `undefined` if they never are. */
    public get impostor(): number | undefined {
        return this._options.impostor;
    }

    public set impostor(impostor: number | undefined) {
        this._change({ impostor });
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
        // The caller may change its vector while the code loads.
        const point = coordinatesOf(center);
        const { listObjectsAsync } = await import("./listObjects.js");
        return listObjectsAsync(this._plan.rule, this._models[0], this._host, point, radius, this._lifetime.signal);
    }

    /** Removes the objects, and enables the user's meshes again. Their materials are left as they are. */
    public dispose(): void {
        if (this.isDisposed) return;
        this._lifetime.abort(new TerrainError("The scatter layer has been disposed."));
        this._renderer?.dispose();
        for (const model of this._models) model.restoreOriginals();
        this._host.onDispose(this);
    }

    private _change(options: Partial<ScatterOptions>): void {
        // No live setting moves an object, and a plugin may have added to the rule.
        this._plan = { ...this._host.plan({ ...this._options, ...options }), rule: this._plan.rule };
        this._host.onChange(this);
    }
}
