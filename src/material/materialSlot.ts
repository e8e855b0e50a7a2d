import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { checkChoice } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import type { TerrainShading } from "./chunkShading.js";
import { createTerrainGraph, LIGHTINGS, type Lighting } from "./terrainGraph.js";
import { TerrainMaterial } from "./terrainMaterial.js";

/** The material that a terrain is drawn with. On a change the old one is drawn until the new has compiled, and stays if it does not. */
export class MaterialSlot {
    public current: TerrainMaterial;
    public onSwapped: ((graph: NodeMaterial) => void) | undefined;
    private _change = new AbortController();
    private _changesUnderWay = 0;

    public constructor(
        private readonly _terrain: TransformNode,
        private readonly _shading: TerrainShading,
        private _lighting: Lighting,
        private readonly _lifetime: AbortSignal,
    ) {
        this.current = this._watch(this._create(_lighting));
    }

    public async setLightingAsync(lighting: Lighting): Promise<void> {
        checkChoice("lighting", lighting, LIGHTINGS);
        await this._swapAsync(() => this._create(lighting));
        this._lighting = lighting;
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

    private _create(lighting: Lighting): TerrainMaterial {
        const graph = createTerrainGraph(`${this._terrain.name} material`, lighting, this._terrain.getScene());
        return new TerrainMaterial(graph, this._shading, true);
    }

    /** The built-in graph takes the place of one that the host disposes, unless another is on its way. */
    private _watch(material: TerrainMaterial): TerrainMaterial {
        material.onLost = () => {
            if (this._changesUnderWay === 0) this.setLightingAsync(this._lighting).catch(() => {});
        };
        return material;
    }

    private async _swapAsync(make: () => TerrainMaterial): Promise<void> {
        this._lifetime.throwIfAborted();
        this._change.abort(new TerrainError("Another material was set before this one was ready."));
        const { signal } = (this._change = new AbortController());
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
    }
}
