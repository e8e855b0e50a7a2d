import { TerrainError } from "../../core/terrainError.js";
import type { GraphJson } from "../../material/graphJson.js";
import type { PluginType, TerrainContext, TerrainPlugin } from "../../terrain/plugin.js";
import type { LazyArray } from "./format/lazyArray.js";
import { toPlainJson } from "./format/plainJson.js";
import { copyFieldsOf, savedFieldsOf } from "./nodeFields.js";
import { readSave, type ReadSave, type ReadOptions } from "./readSave.js";
import type { SuppliedCode } from "./readSource.js";
import { SAVE_VERSION, type SavedNames, type SerializedTerrain } from "./savedTerrain.js";
import { SaveWriter } from "./writeSave.js";

/** A terrain's state at one moment. Its arrays are not packed yet, since that is the slow part. */
interface Snapshot {
    arrays: LazyArray[];
    finish(): Pick<SerializedTerrain, "version" | "terrain">;
}

/** Saves and copies one terrain that has loaded. */
export class TerrainSaver implements TerrainPlugin {
    private readonly _writer: SaveWriter;
    /** Maps each URL that was resolved when the terrain was opened to the URL in its save. */
    private _savedUrls = new Map<string, string>();
    private _savedNames: SavedNames | undefined;

    public constructor(public readonly context: TerrainContext) {
        this._writer = new SaveWriter(context);
    }

    /** The user's generator, as it was when the terrain was made. */
    public get code(): SuppliedCode {
        return this.context.origin.sourceOptions;
    }

    /** Whether its saves hold a graph that was refused, or that could not be used. */
    public get hasUnusedGraph(): boolean {
        return this._writer.material.hasUnusedGraph;
    }

    /** Keeps the parts of the terrain's save that must be written again as they came. */
    public noteOpened(save: ReadSave, loadedGraph: GraphJson | undefined): void {
        this._savedUrls = save.savedUrls;
        this._savedNames = save.names;
        this._writer.fixedSource = save.fixedSource;
        this._writer.openedPlugins = save.plugins;
        if (save.material) this._writer.material.noteOpened(save.material, loadedGraph);
    }

    /** URLs are written as the opened save had them or, with `asLoaded`, as they were resolved. */
    public serialize(into?: object, asLoaded = false): SerializedTerrain {
        return { ...savedFieldsOf(this.context.node, into), ...this._takeSnapshot(asLoaded).finish() };
    }

    /** Edits wait only while the snapshot is taken, and not while it is packed. */
    public async serializeAsync(): Promise<SerializedTerrain> {
        const { node, edits, origin } = this.context;
        const { fields, arrays, finish } = await edits.runAsync(() => ({
            fields: savedFieldsOf(node),
            ...this._takeSnapshot(false),
        }));
        try {
            const { packInWorkerAsync } = await import("./packInWorker.js");
            await packInWorkerAsync(arrays, origin.options.workersUrl);
            return { ...fields, ...finish() };
        } catch (error) {
            throw TerrainError.From(error, "The terrain could not be saved");
        }
    }

    /** Prepares a clone, by saving the terrain and reading that save at once. */
    public readCopy(name: string): ReadSave {
        const { node, origin } = this.context;
        const { soilsFrom } = origin.options;
        const json = { ...copyFieldsOf(node, name), ...this._takeSnapshot(true).finish() };
        const copy = readSave(json, node.getScene(), undefined, this._readOptions(), soilsFrom && [soilsFrom]);
        return { ...copy, savedUrls: new Map(this._savedUrls) };
    }

    /** There is nothing to free. */
    public dispose(): void {}

    private _takeSnapshot(asLoaded: boolean): Snapshot {
        const { soilsFrom } = this.context.origin.options;
        const names = { ...this._savedNames, ...(soilsFrom && { soilsFrom: soilsFrom.name }) };
        const urls = new Map<string, LazyArray | string>([...(asLoaded ? [] : this._savedUrls), ...this._writer.files]);
        try {
            const draft = this._writer.write(names, asLoaded);
            const arrays: LazyArray[] = [];
            toPlainJson(draft, urls, (array) => arrays.push(array));
            return { arrays, finish: () => ({ version: SAVE_VERSION, terrain: toPlainJson(draft, urls) as object }) };
        } catch (error) {
            throw TerrainError.From(error, "The terrain could not be saved");
        }
    }

    /** What a save cannot hold, taken from the terrain itself. */
    private _readOptions(): ReadOptions {
        const { sun, workersUrl } = this.context.origin.options;
        const { inUse } = this.context.plugins;
        const plugins = inUse.map(({ type }) => type);
        const readOptions = { ...this.code, sun, workersUrl, plugins, allowGraph: !this.hasUnusedGraph };
        return Object.assign(readOptions, ...inUse.map(({ plugin }) => plugin.cloneOptions?.()));
    }
}

export const SavingPlugin: PluginType<TerrainSaver> = { name: "terrain.saving", create: (context) => new TerrainSaver(context) };
