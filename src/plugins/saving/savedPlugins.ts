// The plugins' part of a save.
import { copyData } from "../../core/copyData.js";
import { describe } from "../../core/settings.js";
import { TerrainError } from "../../core/terrainError.js";
import type { PluginPhase, PluginReading, PluginType, TerrainContext } from "../../terrain/plugin.js";
import type { PluginHost } from "../../terrain/pluginHost.js";
import { findRegistered, isLazy, type LazyPluginType } from "../../terrain/pluginRegistry.js";
import type { ReadLayer } from "../scatter/savedScatter.js";
import { toDraft } from "./format/plainJson.js";
import type { SavedPlugin, SavedTerrain } from "./savedTerrain.js";

/** The scatter plugin's data is not under `plugins`, but in a field of its own. */
const SCATTER = "terrain.scatter";

type PluginFields = Pick<SavedTerrain, "scatter" | "plugins">;

/**
 * The plugins that one save holds. The data of known plugins is read at once, and if one refuses its data the save does not open.
 */
export class SavedPlugins {
    public readonly entries: Map<string, SavedPlugin>;
    private readonly _known = new Map<string, { type: PluginType; data: unknown }>();
    private readonly _lazy: LazyPluginType[] = [];
    /** Why each scene plugin that could not be downloaded is missing. */
    private readonly _failures = new Map<string, TerrainError>();

    /** `given` are the caller's own plugins, which take precedence over registered ones. */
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
            if (!type) continue;
            if (isLazy(type)) this._lazy.push(type);
            else this._known.set(name, { type, data: this._read(name, type) });
        }
    }

    /** Downloads the plugins that were registered to load on demand. */
    public async loadAsync(): Promise<void> {
        await Promise.all(this._lazy.map((lazy) => this._loadOneAsync(lazy)));
    }

    /** Makes the library's trees and rocks that the saved layers scatter, where the scene lacks them. */
    public async remakeModelsAsync(context: TerrainContext): Promise<void> {
        const layers = (this._known.get(SCATTER)?.data ?? []) as ReadLayer[];
        const hasRecipes = layers.some(({ saved }) =>
            saved.levels.some(({ marks }) => Object.values(marks ?? []).some((mark) => mark?.recipe)),
        );
        if (!hasRecipes) return;
        const code = await import("./remakeModels.js").catch((error: unknown) =>
            context.onMissing(TerrainError.From(error, "A saved model could not be made")),
        );
        await code?.remakeModelsAsync(layers, context);
    }

    /** Creates the plugins of one phase. The data of a scene plugin that is unknown, or fails, waits for a later `use`. */
    public restore(context: TerrainContext, phase: PluginPhase): void {
        const { plugins, onMissing } = context;
        if (phase === "ground") {
            for (const name of this.entries.keys()) {
                const known = this._known.get(name);
                plugins.savedData.set(name, (type) => (type === known?.type ? known.data : this._read(name, type)));
            }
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
            if (this._known.has(name)) continue;
            // A game may call `use` as soon as it has the terrain, and then nothing is missing.
            setTimeout(() => plugins.savedData.has(name) && onMissing(this._failures.get(name) ?? unknownPlugin(name)));
        }
    }

    private async _loadOneAsync(lazy: LazyPluginType): Promise<void> {
        const { name } = lazy;
        let type: PluginType;
        try {
            type = await lazy.loadAsync();
            if (type?.name !== name) throw new Error("loadAsync must resolve to the plugin");
        } catch (cause) {
            const error = TerrainError.From(cause, `The plugin ${describe(name)} could not be loaded`);
            if (this.entries.get(name)?.phase !== "scene") throw error;
            this._failures.set(name, error);
            return;
        }
        this._known.set(name, { type, data: this._read(name, type) });
    }

    private _read(name: string, type: PluginType): unknown {
        const { version, data } = this.entries.get(name)!;
        const newest = type.version ?? 1;
        if (!(version <= newest)) {
            throw new TerrainError(
                `The save has version ${describe(version)} of the plugin ${describe(name)}, and this one reads up to version ${newest}.`,
            );
        }
        // The entry is saved again if the plugin fails, so the plugin gets a copy.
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

/** Collects the data of the plugins in use, and any data from the opened save that no plugin has taken yet. */
export function savePlugins(host: PluginHost, opened: SavedPlugins | undefined): PluginFields {
    const entries = new Map([...(opened?.entries ?? [])].filter(([name]) => host.savedData.has(name)));
    for (const { type, plugin } of host.inUse) {
        try {
            const data = plugin.save?.();
            if (data !== undefined)
                entries.set(type.name, {
                    version: type.version ?? 1,
                    phase: type.phase ?? "scene",
                    data: toDraft(data, type.hasFixedArrays),
                });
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
