// The sky, the sea and the grass. Each is a plugin of its own, which the terrain may have had before nature came.
import type { TerrainContext, TerrainPlugin } from "../../terrain/plugin.js";
import type { TerrainSystem } from "../../terrain/terrainSystem.js";
import type { TerrainGrass } from "../grass/index.js";
import type { TerrainSky } from "../sky/index.js";
import type { TerrainWater } from "../water/index.js";
import { PLUGIN_PARTS, type PluginPart } from "./natureOptions.js";
import type { PreparedChange } from "./planting.js";

export interface PartHandles {
    sky: TerrainSky;
    sea: TerrainWater;
    grass: TerrainGrass;
}

const PARTS: Record<
    PluginPart,
    { pluginName: string; addAsync(terrain: TerrainSystem, options: object): Promise<PartHandles[PluginPart]> }
> = {
    sky: { pluginName: "terrain.sky", addAsync: (terrain, options) => terrain.addSkyAsync(options) },
    sea: { pluginName: "terrain.water", addAsync: (terrain, options) => terrain.addWaterAsync(options) },
    grass: { pluginName: "terrain.grass", addAsync: (terrain, options) => terrain.addGrassAsync(options) },
};

interface Entry {
    handle: PartHandles[PluginPart];
    /** The handle is out of date once the terrain no longer has this plugin. */
    plugin: TerrainPlugin | undefined;
    /** Whether nature added it. */
    isOwned: boolean;
}

export class PluginParts {
    private readonly _entries: Partial<Record<PluginPart, Entry>> = {};

    public constructor(private readonly _context: TerrainContext) {}

    public get owned(): PluginPart[] {
        return PLUGIN_PARTS.filter((part) => this.get(part) && this._entries[part]!.isOwned);
    }

    public get<Part extends PluginPart>(part: Part): PartHandles[Part] | undefined {
        const entry = this._entries[part];
        return entry?.plugin && entry.plugin === this._pluginOf(part) ? (entry.handle as PartHandles[Part]) : undefined;
    }

    public exists(part: PluginPart): boolean {
        return this._pluginOf(part) !== undefined;
    }

    /** Takes up the parts that a save has restored. */
    public async adoptAsync(owned: readonly PluginPart[]): Promise<void> {
        for (const part of PLUGIN_PARTS) {
            if (!this.exists(part)) continue;
            const handle = await PARTS[part].addAsync(this._context.node, {});
            this._entries[part] = { handle, plugin: this._pluginOf(part), isOwned: owned.includes(part) };
        }
    }

    /** Adds a part, or changes the options that are named. Cancelling removes it, or gives it back its settings. */
    public async prepareAsync(part: PluginPart, options: object): Promise<PreparedChange> {
        const { node } = this._context;
        const { addAsync } = PARTS[part];
        const old = this.exists(part) ? await addAsync(node, {}) : undefined;
        const before = Object.entries(Object.getOwnPropertyDescriptors(Object.getPrototypeOf(old ?? {})))
            .filter(([name, { set }]) => set && name !== "__proto__")
            .map(([name]) => [name, Reflect.get(old!, name)] as const);
        const handle = await addAsync(node, options);
        const isOwned = !old || this.owned.includes(part);
        return {
            commit: () => {
                this._entries[part] = { handle, plugin: this._pluginOf(part), isOwned };
            },
            cancel: () => {
                if (!old) handle.dispose();
                for (const [name, value] of before) if (Reflect.get(handle, name) !== value) Reflect.set(handle, name, value);
            },
        };
    }

    /** A part that the terrain had before is only let go of. */
    public remove(part: PluginPart): void {
        if (this.owned.includes(part)) this.get(part)!.dispose();
        this._entries[part] = undefined;
    }

    private _pluginOf(part: PluginPart): TerrainPlugin | undefined {
        return this._context.plugins.inUse.find(({ type }) => type.name === PARTS[part].pluginName)?.plugin;
    }
}
