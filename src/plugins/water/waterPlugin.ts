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

/** Joins a terrain's water to its frames, edits and saves. */
export class WaterHolder implements TerrainPlugin {
    public readonly water: TerrainWater;
    /** Undefined where nothing can be drawn. */
    public readonly renderer: WaterRenderer | undefined;
    /** Tells the haze and the snow where the sea is. */
    private readonly _extent: Extent;

    public constructor(context: TerrainContext, options: WaterOptions = {}) {
        const { node, plugins } = context;
        const remove = (): void => {
            if (plugins.find(WaterPlugin) === this) plugins.remove(WaterPlugin);
        };
        this.water = Object.assign(new TerrainWater(context, remove), options);
        this.water._queries.still.water = this.water;
        this._extent = extentOf(context);
        // The waves keep the wind's time, which runs only once the wind exists.
        windOf(context);
        if (canDraw(node.getScene())) this.renderer = new WaterRenderer(context, this.water);
    }

    public get pending(): number {
        return this.renderer?.pending ?? 0;
    }

    public get bytes(): number {
        return this.renderer?.bytes ?? 0;
    }

    public update(views: readonly Readonly<Point>[], deadline: number): void {
        this._extent.seaLevel = this.water.sea ? this.water.seaLevel : undefined;
        this.renderer?.update(views, deadline);
    }

    public afterChange({ kind, boxes }: GroundChange): void {
        if (kind === "replaced") this.renderer?.fields.invalidate(true);
        if (kind === "shape") for (const box of boxes) this.renderer?.fields.invalidate(true, box);
    }

    public gather(_pass: RenderPass, meshes: AbstractMesh[]): void {
        this.renderer?.gather(meshes);
    }

    public save(): object {
        const { sea, seaLevel, clarity, waves, foam, shallowColor, deepColor, preset } = this.water;
        const colors = { shallowColor: saveColor(shallowColor), deepColor: saveColor(deepColor) };
        return { sea, seaLevel, clarity, waves, foam, ...colors, preset };
    }

    public dispose(): void {
        this._extent.seaLevel = undefined;
        this.water._queries.still.water = undefined;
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
