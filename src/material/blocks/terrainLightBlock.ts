import { LightBlock } from "@babylonjs/core/Materials/Node/Blocks/Dual/lightBlock.js";
import type { NodeMaterial, NodeMaterialDefines } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { wrapBuild } from "../../babylon/shaderBlock.js";
import { addLightInputs, buildLights, overruleDefines } from "./lightLoop.js";

/** Babylon's `LightBlock`, with inputs that dim the sun alone and the sky alone. */
export class TerrainLightBlock extends LightBlock {
    public readonly terrainInputs = addLightInputs(this);

    /**
     * @param name The block's name in the graph.
     */
    public constructor(name = "Lambert light") {
        super(name);
        wrapBuild(this, (state, buildStock) => buildLights(this, state, buildStock));
    }

    public override getClassName(): string {
        return "TerrainLightBlock";
    }

    public override prepareDefines(defines: NodeMaterialDefines, material: NodeMaterial, mesh?: AbstractMesh): void {
        super.prepareDefines(defines, material, mesh);
        overruleDefines(defines, material, mesh);
    }
}
