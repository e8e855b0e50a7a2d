// The plugins' part of a save.
import { copyData } from "../../core/copyData.js";
import { describe } from "../../core/settings.js";
import { TerrainError } from "../../core/terrainError.js";
import type { PluginPhase, PluginReading, PluginType, TerrainContext } from "../../terrain/plugin.js";
import type { PluginHost } from "../../terrain/pluginHost.js";
import { findRegistered, isLazy } from "../../terrain/pluginRegistry.js";
import { toDraft } from "./format/plainJson.js";
import type { SavedPlugin, SavedTerrain } from "./savedTerrain.js";

/** This plugin's data has a field of its own in the format. */
const SCATTER = "terrain.scatter";

type PluginFields = Pick<SavedTerrain, "scatter" | "plugins">;

/** The plugins that one save holds. Those that are known are read at once, and a save that one of them refuses does not open. */
export class SavedPlugins {
    public readonly entries: Map<string, SavedPlugin>;
    private readonly _known = new Map<string, { type: PluginType; data: unknown }>();

    /** `given` are the caller's own plugins, which come before the registered ones. */
    public constructor(
        { scatter, plugins = {} }: PluginFields,
        given: readonly PluginType[],
        private readonly _reading: Omit<PluginReading, "version">,
    ) {
        this.entries = new Map(Object.entries(plugins));
        if (scatter.length !== 0) this.entries.set(SCATTER, { version: 1, phase: "scene", data: scatter });
        for (const [name, entry] of this.entries) {
            const type = given.find((other) => other.name === name) ?? findRegistered(name);
            if (!type && entry?.phase !== "scene") throw unknownPlugin(name);
            if (type && !isLazy(type)) this._known.set(name, { type, data: this._read(name, type) });
        }
    }

    /** Downloads the plugins that were registered to load on demand. */
    public async loadAsync(): Promise<void> {
        const loadOneAsync = async (name: string): Promise<void> => {
            const lazy = findRegistered(name);
            if (this._known.has(name) || !lazy || !isLazy(lazy)) return;
            const type = await lazy.loadAsync();
            this._known.set(name, { type, data: this._read(name, type) });
        };
        await Promise.all([...this.entries.keys()].map(loadOneAsync));
    }

    /** Creates the plugins of one phase. The data of a scene plugin that is unknown, or fails, waits for a later `use`. */
    public restore(context: TerrainContext, phase: PluginPhase): void {
        const { plugins, onMissing } = context;
        for (const name of phase === "ground" ? this.entries.keys() : []) {
            const known = this._known.get(name);
            plugins.savedData.set(name, (type) => (type === known?.type ? known.data : this._read(name, type)));
        }
        for (const { type } of this._known.values()) {
            try {
                if ((type.phase ?? "scene") === phase) plugins.use(type);
            } catch (error) {
                if (phase === "ground") throw error;
                onMissing(error as TerrainError);
            }
        }
        if (phase === "ground") return;
        for (const name of this.entries.keys()) {
            // A game may call `use` as soon as it has the terrain, and then nothing is missing.
            if (!this._known.has(name)) setTimeout(() => plugins.savedData.has(name) && onMissing(unknownPlugin(name)));
        }
    }

    private _read(name: string, type: PluginType): unknown {
        const { version, data } = this.entries.get(name)!;
        const newest = type.version ?? 1;
        if (!(version <= newest)) {
            throw new TerrainError(
                `The save has version ${describe(version)} of the plugin ${describe(name)}, and this one reads up to version ${newest}.`,
            );
        }
        // The entry is saved again if the plugin fails, so the plugin must not change it.
        const copy = copyData(data);
        return type.read ? type.read(copy, { ...this._reading, version }) : copy;
    }
}

function unknownPlugin(name: string): TerrainError {
    const advice =
        name === SCATTER
            ? 'import "babylon-terrain-system/plugins/scatter"'
            : "import it, and give it to RegisterTerrainPlugin or in the plugins option of ParseAsync";
    return new TerrainError(`The save needs the plugin ${describe(name)}: ${advice}.`);
}

/** The data of the plugins in use, and any that came in a save and has found no plugin yet. */
export function savePlugins(host: PluginHost, opened: SavedPlugins | undefined): PluginFields {
    const entries = new Map([...(opened?.entries ?? [])].filter(([name]) => host.savedData.has(name)));
    for (const { type, plugin } of host.inUse) {
        try {
            const data = plugin.save?.();
            if (data !== undefined)
                entries.set(type.name, { version: type.version ?? 1, phase: type.phase ?? "scene", data: toDraft(data) });
        } catch (error) {
            throw new TerrainError(`The plugin ${describe(type.name)} could not be saved: ${(error as Error).message}`, {
                cause: error,
            });
        }
    }
    const scatter = (entries.get(SCATTER)?.data ?? []) as unknown[];
    entries.delete(SCATTER);
    return { scatter, plugins: entries.size > 0 ? Object.fromEntries(entries) : undefined };
}
