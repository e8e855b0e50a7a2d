import { PBRMetallicRoughnessBlock } from "@babylonjs/core/Materials/Node/Blocks/PBR/pbrMetallicRoughnessBlock.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import { RegisterClass } from "@babylonjs/core/Misc/typeStore.js";
import { addLightInputs, buildWithOurLoop } from "./lightLoop.js";

/** Babylon's `PBRMetallicRoughnessBlock`, with inputs that dim the sun alone and the sky alone. */
export class TerrainPbrBlock extends PBRMetallicRoughnessBlock {
    public readonly terrainInputs = addLightInputs(this);

    public constructor(name = "PBR light") {
        super(name);
    }

    public override getClassName(): string {
        return "TerrainPbrBlock";
    }

    protected override _buildBlock(state: NodeMaterialBuildState): this {
        buildWithOurLoop(state, this.terrainInputs, () => super._buildBlock(state));
        return this;
    }
}

RegisterClass("BABYLON.TerrainPbrBlock", TerrainPbrBlock);
