import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { checkChoice } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import { RegisterTerrainBlocks } from "./blocks/register.js";
import type { TerrainShading } from "./chunkShading.js";
import { fingerprintOf, graphJsonOf } from "./graphJson.js";
import { createTerrainGraph, LIGHTINGS, type Lighting } from "./terrainGraph.js";
import { TerrainMaterial } from "./terrainMaterial.js";

/** The material that a terrain is drawn with. On a change the old one is drawn until the new has compiled, and stays if it does not. */
export class MaterialSlot {
    public current: TerrainMaterial;
    public onSwapped: ((graph: NodeMaterial) => void) | undefined;
    /** The built-in graph's fingerprint before anyone could edit it. Undefined if the graph came from the user or a save. */
    public builtInFingerprint: string | undefined;
    /** The lighting of the built-in graph that is compiling, if one is. */
    private _nextLighting: Lighting | undefined;
    private _change = new AbortController();
    private _changesUnderWay = 0;

    public constructor(
        private readonly _terrain: TransformNode,
        private readonly _shading: TerrainShading,
        public lighting: Lighting,
        private readonly _lifetime: AbortSignal,
    ) {
        RegisterTerrainBlocks();
        this.current = this._watch(this._create(lighting));
    }

    /** Resolves when the first material can be drawn with. */
    public async prepareAsync(): Promise<void> {
        await this.current.prepareAsync(this._lifetime);
        this.builtInFingerprint = fingerprintOf(graphJsonOf(this.current.graph));
    }

    /** Asking for the present lighting leaves the graph as it is, but cancels a change to the other lighting. */
    public async setLightingAsync(lighting: Lighting): Promise<void> {
        checkChoice("lighting", lighting, LIGHTINGS);
        this._lifetime.throwIfAborted();
        if (lighting !== this.lighting) return this._useBuiltInAsync(lighting);
        if (this._nextLighting !== undefined && this._nextLighting !== lighting) this._cancelChange();
    }

    /** For a graph from a save, which is then the terrain's to dispose. */
    public ownGraphAsync(graph: NodeMaterial): Promise<void> {
        return this._swapAsync(() => new TerrainMaterial(graph, this._shading, "copy"));
    }

    public setGraphAsync(graph: NodeMaterial): Promise<void> {
        return this._swapAsync(() =>
            graph === this.current.graph ? this.current : TerrainMaterial.Adopt(graph, this._shading, this._terrain.getScene()),
        );
    }

    public dispose(): void {
        this._change.abort();
        this.current.dispose();
    }

    private _useBuiltInAsync(lighting: Lighting): Promise<void> {
        return this._swapAsync(() => this._create(lighting), lighting);
    }

    private _cancelChange(): void {
        this._change.abort(new TerrainError("Another material was set before this one was ready."));
        this._nextLighting = undefined;
    }

    private _create(lighting: Lighting): TerrainMaterial {
        const graph = createTerrainGraph(`${this._terrain.name} material`, lighting, this._terrain.getScene());
        return new TerrainMaterial(graph, this._shading, "builtIn");
    }

    /** The built-in graph takes the place of one that the host disposes, unless another is already compiling. */
    private _watch(material: TerrainMaterial): TerrainMaterial {
        material.onLost = () => {
            if (this._changesUnderWay === 0) this._useBuiltInAsync(this.lighting).catch(() => {});
        };
        return material;
    }

    /** `lighting` is given if `make` makes a built-in graph. */
    private async _swapAsync(make: () => TerrainMaterial, lighting?: Lighting): Promise<void> {
        this._lifetime.throwIfAborted();
        this._cancelChange();
        this._nextLighting = lighting;
        this._change = new AbortController();
        const { signal } = this._change;
        const material = make();
        if (material === this.current) return material.prepareAsync(signal);
        this._changesUnderWay++;
        try {
            await material.prepareAsync(signal);
        } catch (error) {
            material.dispose();
            throw TerrainError.From(error, "The material could not be used");
        } finally {
            this._changesUnderWay--;
        }
        this.onSwapped?.(material.graph);
        this.current.dispose();
        this.current = this._watch(material);
        this.lighting = lighting ?? this.lighting;
        this.builtInFingerprint = lighting && fingerprintOf(graphJsonOf(material.graph));
    }
}
