import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Node } from "@babylonjs/core/node.js";
import type { ScatterLayer } from "../plugins/scatter/scatterLayer.js";
import type { TerrainSystem } from "../terrain/terrainSystem.js";
import { DebugAids } from "./debugAids.js";

/** Stands for a soil or a scatter layer under its terrain in the Scene Explorer. */
export class PartNode extends Node {
    public constructor(
        name: string,
        parent: Node,
        public readonly terrain: TerrainSystem,
        /** A soil's index, or a layer. A group has neither. */
        public readonly part?: number | ScatterLayer,
    ) {
        super(name, parent.getScene());
        this.parent = parent;
        this.doNotSerialize = true;
    }
}

/** What the Inspector adds to one terrain. */
export class TerrainEntry {
    public readonly aids: DebugAids;
    private readonly _soilGroup: PartNode;
    private _scatterGroup: PartNode | undefined;
    private _layers: readonly ScatterLayer[] | undefined;

    public constructor(public readonly terrain: TerrainSystem) {
        this.aids = new DebugAids(terrain);
        this._soilGroup = new PartNode("Soils", terrain, terrain);
        terrain.atlas.soils.forEach(({ name }, index) => new PartNode(name, this._soilGroup, terrain, index));
    }

    public update(): void {
        const { terrain } = this;
        this.aids.update();
        if (this._layers === terrain.scatterLayers) return;
        this._layers = terrain.scatterLayers;
        this._scatterGroup?.dispose();
        this._scatterGroup = this._layers.length > 0 ? new PartNode("Scatter", terrain, terrain) : undefined;
        for (const layer of this._layers) new PartNode([layer._options.mesh].flat()[0].name, this._scatterGroup!, terrain, layer);
        // The Explorer reads the nodes again only when one of the scene's own comes or goes.
        new TransformNode("", terrain.getScene()).dispose();
    }

    public dispose(): void {
        for (const part of [this.aids, this._soilGroup, this._scatterGroup]) part?.dispose();
    }
}
