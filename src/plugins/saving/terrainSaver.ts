import type { Node } from "@babylonjs/core/node.js";
import { copyData } from "../../core/copyData.js";
import type { LazyArray } from "./format/lazyArray.js";
import { toPlainJson } from "./format/plainJson.js";
import { TerrainError } from "../../core/terrainError.js";
import { layersOf } from "../../scene/layers.js";
import type { ProceduralSource } from "../../sources/proceduralSource.js";
import type { TerrainSource } from "../../sources/terrainSource.js";
import type { TerrainNode } from "../../terrain/terrainNode.js";
import type { TerrainRuntime } from "../../terrain/terrainRuntime.js";
import { TERRAIN_SETTINGS, type TerrainSettings } from "../../core/terrainSettings.js";
import { nodeFieldsOf } from "./nodeFields.js";
import { readSave, type ReadSave, type Supplies } from "./readSave.js";
import type { SuppliedCode } from "./readSource.js";
import { levelsOf, withMissing } from "./savedScatter.js";
import { SAVE_VERSION, type SavedNames, type SerializedTerrain } from "./savedTerrain.js";
import { followSceneMembership, leaveStandIn } from "./sceneFiles.js";
import { changedSettings, SaveWriter } from "./writeSave.js";

type OwnFields = Pick<SerializedTerrain, "version" | "terrain">;

/** A terrain as it was at one moment. The slow work, which is to pack its arrays, is still to do. */
interface Snapshot {
    arrays: LazyArray[];
    finish(): OwnFields;
}

/** Saves and copies one terrain. While it is still loading from a save, that save stands for it. */
export class TerrainSaver {
    /** The user's generator, as it was when the terrain was made. */
    public readonly code: SuppliedCode;
    private readonly _savedUrls: Map<string, string> | undefined;
    private readonly _savedNames: SavedNames | undefined;
    private readonly _isSuspended: () => boolean;
    private _writer: SaveWriter | undefined;

    /** `_lender` is the terrain whose soils it shares, and `_opening` the save that it starts to load from. */
    public constructor(
        private readonly _node: TerrainNode & TerrainSettings & { source: TerrainSource },
        private readonly _lender: Node | undefined,
        private readonly _lifetime: AbortSignal,
        private _opening: ReadSave | undefined,
    ) {
        this.code = { ...(_node.source as ProceduralSource<never>).options };
        this._savedUrls = _opening?.savedUrls;
        this._savedNames = _opening?.names;
        _opening?.place(_node);
        this._isSuspended = followSceneMembership(_node, _lifetime);
    }

    /** Whether its saves hold a graph that was refused, or that could not be used. */
    public get hasUnusedGraph(): boolean {
        return this._writer?.material.hasUnusedGraph ?? this._opening?.allowGraph === false;
    }

    /** `onMissing` is told of each part of the save that the terrain must do without. */
    public async finishOpeningAsync(runtime: TerrainRuntime, onMissing: (error: TerrainError) => void): Promise<void> {
        const writer = new SaveWriter(runtime);
        await this._opening?.finishAsync(writer, this._lifetime, onMissing);
        this._lifetime.throwIfAborted();
        this._writer = writer;
        this._opening = undefined;
    }

    /** Call it before disposing a terrain that failed to load. One from a scene file leaves a node that holds its save. */
    public leaveStandIn(): void {
        const file = this._opening?.sceneEntry;
        if (!file || this._lifetime.aborted) return;
        leaveStandIn(this._node, file).setEnabled(this._isEnabled);
    }

    /** Files keep the names that an earlier save gave them. */
    public save(into?: object): SerializedTerrain {
        return { ...this._plainNodeFields(into), ...this._takeSnapshot(false).finish() };
    }

    /** Files are named as they were loaded. */
    public saveAsLoaded(): SerializedTerrain {
        return { ...this._plainNodeFields(undefined), ...this._takeSnapshot(true).finish() };
    }

    /** Edits wait only while the snapshot is taken, and not while it is packed. */
    public async saveAsync(): Promise<SerializedTerrain> {
        if (!this._writer) return this.save();
        const { editor, options } = this._writer.runtime;
        const [fields, { arrays, finish }] = await editor.queue.runAsync(
            () => [this._plainNodeFields(undefined), this._takeSnapshot(false)] as const,
        );
        try {
            const { packInWorkerAsync } = await import("./packInWorker.js");
            await packInWorkerAsync(arrays, options.workersUrl);
            return { ...fields, ...finish() };
        } catch (error) {
            throw TerrainError.From(error, "The terrain could not be saved");
        }
    }

    /** A copy is a save that is read at once. It shares the metadata, as Babylon's copies do. */
    public readCopy(name: string): ReadSave {
        const { metadata } = this._node;
        const json = {
            ...this._nodeFields(undefined),
            ...this._takeSnapshot(true).finish(),
            name,
            id: name,
            metadata: undefined,
        };
        const copy =
            this._opening?.readAlike(json) ??
            readSave(json, this._node.getScene(), undefined, this._supplies(), this._lender && [this._lender]);
        return {
            ...copy,
            savedUrls: this._opening ? copy.savedUrls : new Map(this._savedUrls),
            sceneEntry: this._opening?.sceneEntry && json,
            place(node) {
                copy.place(node);
                node.metadata = metadata;
            },
        };
    }

    private get _isEnabled(): boolean {
        return this._isSuspended() || this._node.isEnabled(false);
    }

    private _nodeFields(into: object | undefined): object {
        return { ...nodeFieldsOf(this._node, into), ...layersOf(this._node), isEnabled: this._isEnabled };
    }

    private _plainNodeFields(into: object | undefined): SerializedTerrain {
        try {
            return JSON.parse(JSON.stringify(this._nodeFields(into))) as SerializedTerrain;
        } catch (error) {
            throw TerrainError.From(error, "A save holds only plain data, and the terrain's metadata is not");
        }
    }

    private _takeSnapshot(asLoaded: boolean): Snapshot {
        if (this._opening) {
            const { version, terrain } = copyData(this._opening.file);
            const settings = changedSettings(TERRAIN_SETTINGS, this._node);
            return { arrays: [], finish: () => ({ version, terrain: { ...terrain, settings } }) };
        }
        const writer = this._loadedWriter();
        const names = { ...this._savedNames, ...(this._lender && { soilsFrom: this._lender.name }) };
        const urls = new Map<string, LazyArray | string>([...((!asLoaded && this._savedUrls) || []), ...writer.files]);
        try {
            const draft = writer.write(names, asLoaded);
            const arrays: LazyArray[] = [];
            toPlainJson(draft, urls, (array) => arrays.push(array));
            return { arrays, finish: () => ({ version: SAVE_VERSION, terrain: toPlainJson(draft, urls) as object }) };
        } catch (error) {
            throw TerrainError.From(error, "The terrain could not be saved");
        }
    }

    private _loadedWriter(): SaveWriter {
        if (this._writer) return this._writer;
        throw new TerrainError("The terrain has not loaded: await its whenLoadedAsync().");
    }

    /** A terrain's own objects, which need not be in the scene nor have names of their own. */
    private _supplies(): Supplies {
        const { runtime, missingLayers } = this._loadedWriter();
        const { sun, workersUrl } = runtime.options;
        const layers = withMissing(runtime.scatter.layers, missingLayers);
        const scatterMesh: Supplies["scatterMesh"] = (_name, index, level) => {
            const layer = layers[index];
            return "levels" in layer ? undefined : levelsOf(layer)[level].nodes;
        };
        return { ...this.code, sun, workersUrl, scatterMesh, allowGraph: !this.hasUnusedGraph };
    }
}
