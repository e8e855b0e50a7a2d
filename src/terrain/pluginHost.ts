import { describe } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import type { PluginType, TerrainContext, TerrainPlugin } from "./plugin.js";
import { checkPluginType } from "./pluginRegistry.js";

export interface PluginInUse {
    readonly type: PluginType;
    readonly plugin: TerrainPlugin;
}

/** The plugins of one terrain. */
export class PluginHost {
    /** Saved data that no plugin has taken yet, by the plugin's name. Each function returns the data to give to `create`. */
    public readonly savedData = new Map<string, (type: PluginType) => unknown>();
    /**
     * Ground plugins come first, and each phase is in order of creation. The array is replaced and never changed, so a hook may
     * add or remove plugins while a loop runs over it.
     */
    private _inUse: readonly PluginInUse[] = [];
    private readonly _beingCreated = new Set<PluginType>();

    public constructor(private readonly _context: TerrainContext) {}

    public get inUse(): readonly PluginInUse[] {
        return this._inUse;
    }

    public find<Plugin extends TerrainPlugin, Saved>(type: PluginType<Plugin, Saved>): Plugin | undefined {
        return this._inUse.find((entry) => entry.type === type)?.plugin as Plugin | undefined;
    }

    public use<Plugin extends TerrainPlugin, Saved>(type: PluginType<Plugin, Saved>): Plugin {
        return this.find(type) ?? (this._create(type) as Plugin);
    }

    public remove(type: PluginType): void {
        const entry = this._inUse.find((other) => other.type === type);
        if (!entry) return;
        this._inUse = this._inUse.filter((other) => other !== entry);
        this._call(entry, () => entry.plugin.dispose());
    }

    /** Adds up one field over all plugins. */
    public sum(field: "pending" | "bytes"): number {
        let sum = 0;
        // The field may be a getter, which can throw as a hook can.
        this.callAll((plugin) => {
            sum += plugin[field] ?? 0;
        });
        return sum;
    }

    /** Calls a hook of every plugin. An error is reported, and does not stop the others. */
    public callAll(hook: (plugin: TerrainPlugin) => void): void {
        // A hook may remove a later plugin, or dispose the terrain.
        for (const entry of this._inUse) if (this._inUse.includes(entry)) this._call(entry, hook);
    }

    /** Disposes in the reverse of the order of updates, since a later plugin may depend on an earlier one. */
    public dispose(): void {
        for (const { type } of this._inUse.toReversed()) this.remove(type);
    }

    private _create(type: PluginType): TerrainPlugin {
        checkPluginType(type);
        this._context.lifetime.throwIfAborted();
        const name = describe(type.name);
        if (this._beingCreated.has(type)) throw new TerrainError(`The plugin ${name} needs itself in order to be created.`);
        if (this._inUse.some((entry) => entry.type.name === type.name))
            throw new TerrainError(`The terrain already has another plugin named ${name}.`);

        let plugin: TerrainPlugin;
        this._beingCreated.add(type);
        try {
            plugin = type.create(this._context, this.savedData.get(type.name)?.(type));
        } catch (error) {
            throw TerrainError.From(error, `The plugin ${name} could not be created`);
        } finally {
            this._beingCreated.delete(type);
        }
        if (typeof plugin?.dispose !== "function")
            throw new TerrainError(`The create of the plugin ${name} must return, at once, an object with a dispose method.`);

        this.savedData.delete(type.name);
        const rankOf = (entry: PluginInUse): number => (entry.type.phase === "ground" ? 0 : 1);
        this._inUse = [...this._inUse, { type, plugin }].sort((a, b) => rankOf(a) - rankOf(b));
        // Its `create` may have disposed the terrain.
        if (this._context.lifetime.aborted) this.remove(type);
        return plugin;
    }

    private _call({ type, plugin }: PluginInUse, hook: (plugin: TerrainPlugin) => void): void {
        try {
            hook(plugin);
        } catch (error) {
            this._context.onError(TerrainError.From(error, `The plugin ${describe(type.name)} failed`));
        }
    }
}
