import type { GroundChange } from "../../core/groundChange.js";
import type { Point } from "../../core/point.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { RenderPass } from "../../rendering/terrainRenderer.js";
import { canDraw } from "../../scene/canDraw.js";
import type { PluginType, TerrainContext, TerrainPlugin } from "../../terrain/plugin.js";
import type { TerrainSystem } from "../../terrain/terrainSystem.js";
import { contextOf } from "../contextOf.js";
import { extentOf, type Extent } from "../weather/extent.js";
import { windOf } from "../weather/wind.js";
import { WaterRenderer } from "./drawing/waterRenderer.js";
import { readWaterOptions, saveColor, type WaterOptions } from "./settings.js";
import { TerrainWater } from "./terrainWater.js";
import type { WaterBody } from "./waterBody.js";
import { waterByTerrain } from "./waterByTerrain.js";

/** Joins a terrain's water to its frames, edits and saves. */
export class WaterHolder implements TerrainPlugin {
    public readonly water: TerrainWater;
    /** Undefined where nothing can be drawn. */
    public readonly renderer: WaterRenderer | undefined;
    /** Tells the haze and the snow where the sea is. */
    private readonly _extent: Extent;

    public constructor(
        private readonly _context: TerrainContext,
        options: WaterOptions = {},
    ) {
        const { node, plugins } = _context;
        const remove = (): void => {
            if (plugins.find(WaterPlugin) === this) plugins.remove(WaterPlugin);
        };
        this.water = Object.assign(new TerrainWater(_context, remove), options);
        this._extent = extentOf(_context);
        // The waves keep the wind's time, which runs only once the wind exists.
        windOf(_context);
        if (canDraw(node.getScene())) this.renderer = new WaterRenderer(_context, this.water);
        waterByTerrain.set(node, this.water);
    }

    public get pending(): number {
        return this.renderer?.pending ?? 0;
    }

    public get bytes(): number {
        return this.renderer?.bytes ?? 0;
    }

    /** Adds a lake or a river. A body must not change: to move one, remove it and add another. */
    public addBody(body: WaterBody): void {
        this.renderer?.addBody(body);
        this.water._bodies.push(body);
    }

    public removeBody(body: WaterBody): void {
        const { _bodies: bodies } = this.water;
        if (!bodies.includes(body)) return;
        bodies.splice(bodies.indexOf(body), 1);
        this.renderer?.removeBody(body);
    }

    public update(views: readonly Readonly<Point>[]): void {
        this._extent.seaLevel = this.water.seaLevel;
        this.renderer?.update(views);
    }

    public afterChange({ kind, boxes }: GroundChange): void {
        if (kind === "replaced") this.renderer?.fields.invalidate(true);
        if (kind === "shape") for (const box of boxes) this.renderer?.fields.invalidate(true, box);
    }

    public gather(_pass: RenderPass, meshes: AbstractMesh[]): void {
        this.renderer?.gather(meshes);
    }

    public save(): object {
        const { seaLevel, clarity, waves, foam, shallowColor, deepColor, preset } = this.water;
        return { seaLevel, clarity, waves, foam, shallowColor: saveColor(shallowColor), deepColor: saveColor(deepColor), preset };
    }

    public dispose(): void {
        this._extent.seaLevel = undefined;
        waterByTerrain.delete(this._context.node);
        this.renderer?.dispose();
    }
}

export const WaterPlugin: PluginType<WaterHolder, WaterOptions> = {
    name: "terrain.water",
    read: (data) => readWaterOptions("The saved water", data),
    create: (context, saved) => new WaterHolder(context, saved),
};

export async function addWaterAsync(terrain: TerrainSystem, options: WaterOptions = {}): Promise<TerrainWater> {
    const checked = readWaterOptions("addWaterAsync", options);
    await terrain.whenLoadedAsync();
    const { lifetime } = contextOf(terrain);
    const { water, renderer } = terrain.use(WaterPlugin);
    Object.assign(water, checked);
    await renderer?.whenPainted;
    lifetime.throwIfAborted();
    return water;
}
