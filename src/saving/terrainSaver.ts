import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Node } from "@babylonjs/core/node.js";
import type { ProceduralSource } from "../sources/proceduralSource.js";
import type { TerrainNode } from "../terrainNode.js";
import type { TerrainRuntime } from "../terrainRuntime.js";
import { readSave, type ReadSave, type Supplies } from "./readSave.js";
import { SAVE_VERSION, type SerializedTerrain } from "./savedTerrain.js";
import { followSceneMembership } from "./sceneFiles.js";
import { writeSave } from "./writeSave.js";

/** Saves and copies one terrain. While it is still loading from a save, that save stands for it. */
export class TerrainSaver {
    private readonly _savedUrls: Map<string, string> | undefined;
    private readonly _isSuspended: () => boolean;

    /** `_lender` is the terrain whose soils it shares, and `_opening` the save that it starts to load from. */
    public constructor(
        private readonly _node: TerrainNode,
        private readonly _lender: Node | undefined,
        lifetime: AbortSignal,
        private _opening: ReadSave | undefined,
    ) {
        this._savedUrls = _opening?.savedUrls;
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

    /** A copy is a save that is read at once. */
    public readCopy(name: string): ReadSave {
        const json = { ...this.saveAsLoaded(), name, id: name };
        const copy =
            this._opening?.readAlike(json) ??
            readSave(json, this._node.getScene(), undefined, suppliesOf(this._node._runtime), this._lender && [this._lender]);
        return { ...copy, savedUrls: new Map(this._savedUrls) };
    }

    private _write(into: object | undefined, savedUrls: Map<string, string> | undefined): SerializedTerrain {
        const terrain = this._opening?.terrain ?? writeSave(this._node._runtime, this._lender?.name, savedUrls);
        return {
            ...JSON.parse(JSON.stringify(TransformNode.prototype.serialize.call(this._node, into))),
            ...(this._isSuspended() && { isEnabled: true }),
            version: SAVE_VERSION,
            terrain,
        } as SerializedTerrain;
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
