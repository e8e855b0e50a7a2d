import { PBRMetallicRoughnessBlock } from "@babylonjs/core/Materials/Node/Blocks/PBR/pbrMetallicRoughnessBlock.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import type { NodeMaterial, NodeMaterialDefines } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { RegisterClass } from "@babylonjs/core/Misc/typeStore.js";
import { addLightInputs, buildWithOurLoop, overruleDefines } from "./lightLoop.js";

/** Babylon's `PBRMetallicRoughnessBlock`, with inputs that dim the sun alone and the sky alone. */
export class TerrainPbrBlock extends PBRMetallicRoughnessBlock {
    public readonly terrainInputs = addLightInputs(this);

    public constructor(name = "PBR light") {
        super(name);
    }

    public override getClassName(): string {
        return "TerrainPbrBlock";
    }

    public override prepareDefines(defines: NodeMaterialDefines, material: NodeMaterial, mesh?: AbstractMesh): void {
        super.prepareDefines(defines, material, mesh);
        overruleDefines(defines, material, mesh);
    }

    protected override _buildBlock(state: NodeMaterialBuildState): this {
        buildWithOurLoop(state, this.terrainInputs, () => super._buildBlock(state));
        return this;
    }
}

RegisterClass("BABYLON.TerrainPbrBlock", TerrainPbrBlock);
