import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Node } from "@babylonjs/core/node.js";
import { TerrainError } from "../core/terrainError.js";
import { layersOf } from "../rendering/layers.js";
import type { ProceduralSource } from "../sources/proceduralSource.js";
import type { TerrainNode } from "../terrainNode.js";
import type { TerrainRuntime } from "../terrainRuntime.js";
import { TERRAIN_SETTINGS, type TerrainSettings } from "../terrainSettings.js";
import { readSave, type ReadSave, type Supplies } from "./readSave.js";
import { SAVE_VERSION, type SavedNames, type SerializedTerrain } from "./savedTerrain.js";
import { followSceneMembership } from "./sceneFiles.js";
import { changedSettings, writeSave } from "./writeSave.js";

/** Saves and copies one terrain. While it is still loading from a save, that save stands for it. */
export class TerrainSaver {
    private readonly _savedUrls: Map<string, string> | undefined;
    private readonly _savedNames: SavedNames | undefined;
    private readonly _isSuspended: () => boolean;

    /** `_lender` is the terrain whose soils it shares, and `_opening` the save that it starts to load from. */
    public constructor(
        private readonly _node: TerrainNode & TerrainSettings,
        private readonly _lender: Node | undefined,
        lifetime: AbortSignal,
        private _opening: ReadSave | undefined,
    ) {
        this._savedUrls = _opening?.savedUrls;
        this._savedNames = _opening?.names;
        _opening?.place(_node);
        this._isSuspended = followSceneMembership(_node, lifetime);
    }

    public finishOpening(runtime: TerrainRuntime): void {
        this._opening?.finish(runtime);
        this._opening = undefined;
    }

    /** Files keep the names that an earlier save gave them. */
    public save(into?: object): SerializedTerrain {
        return this._write(into, this._savedUrls);
    }

    /** Files are named as they were loaded. */
    public saveAsLoaded(): SerializedTerrain {
        return this._write(undefined, undefined);
    }

    /** A copy is a save that is read at once. It shares the metadata, as Babylon's copies do. */
    public readCopy(name: string): ReadSave {
        const json = { ...this._nodeFields(undefined), ...this._ownFields(undefined), name, id: name };
        const copy =
            this._opening?.readAlike(json) ??
            readSave(json, this._node.getScene(), undefined, suppliesOf(this._node._runtime), this._lender && [this._lender]);
        return { ...copy, savedUrls: new Map(this._savedUrls) };
    }

    private _write(into: object | undefined, savedUrls: Map<string, string> | undefined): SerializedTerrain {
        let fields: SerializedTerrain;
        try {
            fields = JSON.parse(JSON.stringify(this._nodeFields(into))) as SerializedTerrain;
        } catch (error) {
            throw TerrainError.From(error, "A save holds only plain data, and the terrain's metadata is not");
        }
        return { ...fields, ...this._ownFields(savedUrls) };
    }

    /** Babylon writes a pivot as a plain offset, and a node under a disabled parent as disabled itself. */
    private _nodeFields(into: object | undefined): object {
        const node = this._node;
        const fields = TransformNode.prototype.serialize.call(node, into) as SerializedTerrain;
        return {
            ...fields,
            ...layersOf(node),
            ...(node.isUsingPostMultiplyPivotMatrix() && { localMatrix: undefined, pivotMatrix: fields.localMatrix }),
            isEnabled: this._isSuspended() || node.isEnabled(false),
        };
    }

    private _ownFields(savedUrls: Map<string, string> | undefined): Pick<SerializedTerrain, "version" | "terrain"> {
        const names = { ...this._savedNames, ...(this._lender && { soilsFrom: this._lender.name }) };
        const terrain = this._opening
            ? { ...this._opening.terrain, settings: changedSettings(TERRAIN_SETTINGS, this._node) }
            : writeSave(this._node._runtime, names, savedUrls);
        return { version: SAVE_VERSION, terrain };
    }
}

/** A terrain's own objects, which need not be in the scene nor have names of their own. */
function suppliesOf({ options: { source, sun, workersUrl }, scatter }: TerrainRuntime): Supplies {
    const scatterMesh: Supplies["scatterMesh"] = (_name, layer, level) => {
        const { mesh, lods = [] } = scatter.layers[layer]._options;
        return lods[level - 1]?.mesh ?? mesh;
    };
    return { ...(source as ProceduralSource<never>).options, sun, workersUrl, scatterMesh };
}
