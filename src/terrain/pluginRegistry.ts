// The plugins that a save may name. A save holds only their names, so opening one can never load any other code.
import { checkChoice, checkNumber, describe } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import type { PluginType } from "./plugin.js";

/** A plugin whose code is downloaded only when a save names it. */
export interface LazyPluginType {
    readonly name: string;
    /** Downloads the plugin, which must have the same `name`. */
    loadAsync(): Promise<PluginType>;
}

const registered = new Map<string, PluginType | LazyPluginType>();

/**
 * Lets every save and scene file that holds a plugin's data be opened with that plugin.
 * @param type The plugin, or `{ name, loadAsync }`. It replaces any that was registered under the same name.
 */
export function RegisterTerrainPlugin(type: PluginType | LazyPluginType): void {
    if (!isLazy(type)) checkPluginType(type);
    registered.set(type.name, type);
}

export function findRegistered(name: string): PluginType | LazyPluginType | undefined {
    return registered.get(name);
}

export function isLazy(type: PluginType | LazyPluginType): type is LazyPluginType {
    return typeof (type as LazyPluginType | undefined)?.loadAsync === "function";
}

export function checkPluginType(type: PluginType): void {
    if (typeof type?.name !== "string" || type.name === "" || typeof type.create !== "function")
        throw new TerrainError(`A plugin must have a name and a create method; got ${describe(type)}.`);
    checkChoice("A plugin's phase", type.phase ?? "scene", ["ground", "scene"]);
    checkNumber("A plugin's version", type.version ?? 1, 0, Number.MAX_SAFE_INTEGER);
}
