import type { Scene } from "@babylonjs/core/scene.js";
import { copyData } from "../../core/copyData.js";
import type { Ground } from "../../core/ground/ground.js";
import { TERRAIN_SETTINGS } from "../../core/terrainSettings.js";
import type { GraphJson } from "../../material/graphJson.js";
import type { TerrainSoils } from "../../material/terrainSoils.js";
import type { PluginPhase, TerrainContext } from "../../terrain/plugin.js";
import type { SaveOpening } from "../../terrain/saveOpening.js";
import type { LoadingOptions } from "../../terrain/terrainLoading.js";
import { TerrainSystem } from "../../terrain/terrainSystem.js";
import { loadEdits, loadSculptingAsync } from "./format/savedEdits.js";
import { copyFieldsOf, isMeantToBeEnabled, savedFieldsOf } from "./nodeFields.js";
import type { ReadSave } from "./readSave.js";
import type { SerializedTerrain } from "./savedTerrain.js";
import { leavePlaceholder } from "./sceneFiles.js";
import { SavingPlugin, type TerrainSaver } from "./terrainSaver.js";
import { changedSettings } from "./writeSave.js";

const openings = new WeakMap<TerrainSystem, Opening>();

/** Returns a terrain that has begun to load from a save. */
export function openSave(save: ReadSave, scene: Scene, { signal, onProgress }: LoadingOptions = {}): TerrainSystem {
    const shared = save.soilOwner && { soilsFrom: save.soilOwner as TerrainSystem, soils: undefined };
    return TerrainSystem._Open(save.name, { ...save.options, ...shared, signal, onProgress }, scene, new Opening(save));
}

/** Returns what saves a terrain. For one that is still loading from a save, that is the save itself. */
export function saverOf(terrain: TerrainSystem): Pick<TerrainSaver, "serialize" | "serializeAsync" | "readCopy"> {
    return openings.get(terrain) ?? terrain.use(SavingPlugin);
}

class Opening implements SaveOpening {
    public readonly hasDefaultRules: boolean;
    public readonly rulesFor: SaveOpening["rulesFor"];
    private _terrain!: TerrainSystem;
    private _loadedGraph: GraphJson | undefined;

    public constructor(private readonly _save: ReadSave) {
        this.hasDefaultRules = _save.hasDefaultRules;
        this.rulesFor = _save.rulesFor;
    }

    public begin(terrain: TerrainSystem): void {
        this._terrain = terrain;
        this._save.place(terrain);
        openings.set(terrain, this);
    }

    public async restoreEditsAsync(ground: Ground, soils: TerrainSoils): Promise<void> {
        loadEdits(this._save.edits, ground, soils, soils.names.length);
        await loadSculptingAsync(this._save.edits, ground);
        await this._save.plugins.loadAsync();
    }

    public restorePlugins(context: TerrainContext, phase: PluginPhase): void {
        if (phase === "scene") {
            context.node.checkCollisions = this._save.checkCollisions;
            context.use(SavingPlugin).noteOpened(this._save, this._loadedGraph);
            openings.delete(context.node);
        }
        this._save.plugins.restore(context, phase);
    }

    public async restoreLookAsync(context: TerrainContext): Promise<void> {
        this._loadedGraph = await this._save.restoreLookAsync(context);
        await this._save.plugins.remakeModelsAsync(context);
    }

    /** A terrain from a scene file is replaced by a plain node that keeps its save, so that saving the scene loses nothing. */
    public fail(terrain: TerrainSystem): void {
        const { sceneEntry } = this._save;
        if (sceneEntry) leavePlaceholder(terrain, sceneEntry).setEnabled(isMeantToBeEnabled(terrain));
    }

    public serialize(into?: object): SerializedTerrain {
        return { ...savedFieldsOf(this._terrain, into), ...this._copyFile() };
    }

    public async serializeAsync(): Promise<SerializedTerrain> {
        return this.serialize();
    }

    public readCopy(name: string): ReadSave {
        const json = { ...copyFieldsOf(this._terrain, name), ...this._copyFile() };
        return { ...this._save.readAlike(json), sceneEntry: this._save.sceneEntry && json };
    }

    /** Copies the save, with the present settings, since those can be changed while the terrain loads. */
    private _copyFile(): ReadSave["file"] {
        const { version, terrain } = copyData(this._save.file);
        return { version, terrain: { ...terrain, settings: changedSettings(TERRAIN_SETTINGS, this._terrain) } };
    }
}
