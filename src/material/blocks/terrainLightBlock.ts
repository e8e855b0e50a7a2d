import { LightBlock } from "@babylonjs/core/Materials/Node/Blocks/Dual/lightBlock.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import { RegisterClass } from "@babylonjs/core/Misc/typeStore.js";
import { addLightInputs, buildWithOurLoop } from "./lightLoop.js";

/** Babylon's `LightBlock`, with inputs that dim the sun alone and the sky alone. */
export class TerrainLightBlock extends LightBlock {
    public readonly terrainInputs = addLightInputs(this);

    public constructor(name = "Lambert light") {
        super(name);
    }

    public override getClassName(): string {
        return "TerrainLightBlock";
    }

    protected override _buildBlock(state: NodeMaterialBuildState): this {
        buildWithOurLoop(state, this.terrainInputs, () => super._buildBlock(state));
        return this;
    }
}

RegisterClass("BABYLON.TerrainLightBlock", TerrainLightBlock);
