import { PBRMetallicRoughnessBlock } from "@babylonjs/core/Materials/Node/Blocks/PBR/pbrMetallicRoughnessBlock.js";
import { NodeMaterialBlockTargets } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockTargets.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import type { NodeMaterial, NodeMaterialDefines } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { wrapBuild } from "../../babylon/shaderBlock.js";
import { ShaderWriter } from "../../babylon/shaderWriter.js";
import { addLightInputs, buildLights, overruleDefines } from "./lightLoop.js";
import { addInput, PortType, valueOf } from "./ports.js";

/** The first line of the stock block's last step. */
export const IMAGE_PROCESSING = "#if defined(IMAGEPROCESSINGPOSTPROCESS) || defined(SS_SCATTERING)";

/** Babylon's `PBRMetallicRoughnessBlock`, with inputs that dim the sun alone and the sky alone, and with fog. */
export class TerrainPbrBlock extends PBRMetallicRoughnessBlock {
    public readonly terrainInputs = addLightInputs(this);
    /**
     * The share of the ground that shows through the fog, and the fog's colour. PBR mixes them in linear light, before tone
     * mapping.
     */
    public readonly clearness = addInput(this, "clearness", PortType.Color3, true);
    public readonly fogColor = addInput(this, "fogColor", PortType.Color3, true);

    /**
     * @param name The block's name in the graph.
     */
    public constructor(name = "PBR light") {
        super(name);
        wrapBuild(this, (state, buildStock) => this._buildWithFog(state, buildStock));
    }

    public override getClassName(): string {
        return "TerrainPbrBlock";
    }

    public override prepareDefines(defines: NodeMaterialDefines, material: NodeMaterial, mesh?: AbstractMesh): void {
        super.prepareDefines(defines, material, mesh);
        overruleDefines(defines, material, mesh);
    }

    private _buildWithFog(state: NodeMaterialBuildState, buildStock: () => void): void {
        buildLights(this, state, buildStock);
        if (state.target !== NodeMaterialBlockTargets.Fragment || !this.clearness.isConnected) return;
        const fog = `pow(${valueOf(this.fogColor, "vec3(0.0)")}, vec3(2.2))`;
        const clearness = `pow(${valueOf(this.clearness)}, vec3(2.2))`;
        const code = `#ifdef FOG\nfinalColor = vec4(mix(${fog}, finalColor.rgb, ${clearness}), finalColor.a);\n#endif`;
        new ShaderWriter(state).codeBefore(IMAGE_PROCESSING, code);
    }
}
