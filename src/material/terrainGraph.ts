import { ClipPlanesBlock } from "@babylonjs/core/Materials/Node/Blocks/Dual/clipPlanesBlock.js";
import { FogBlock } from "@babylonjs/core/Materials/Node/Blocks/Dual/fogBlock.js";
import { LightBlock } from "@babylonjs/core/Materials/Node/Blocks/Dual/lightBlock.js";
import { FragmentOutputBlock } from "@babylonjs/core/Materials/Node/Blocks/Fragment/fragmentOutputBlock.js";
import { ImageProcessingBlock } from "@babylonjs/core/Materials/Node/Blocks/Fragment/imageProcessingBlock.js";
import { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import { TransformBlock } from "@babylonjs/core/Materials/Node/Blocks/transformBlock.js";
import { VertexOutputBlock } from "@babylonjs/core/Materials/Node/Blocks/Vertex/vertexOutputBlock.js";
import { NodeMaterialSystemValues as SystemValue } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialSystemValues.js";
import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialConnectionPoint as Port } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { TerrainError } from "../core/terrainError.js";
import { TerrainSurfaceBlock } from "./blocks/terrainSurfaceBlock.js";

/** Large-world mode shifts matrices by the name of their uniform, so each input is named after its system value. */
function systemInput(value: SystemValue): Port {
    return new InputBlock(SystemValue[value]).setAsSystemValue(value).output;
}

function transformed(name: string, vector: Port, matrix: Port): Port {
    const block = new TransformBlock(name);
    vector.connectTo(block.vector);
    matrix.connectTo(block.transform);
    return block.output;
}

/** The terrain's graph, not yet built. */
export function createTerrainGraph(name: string, scene: Scene): NodeMaterial {
    // A GLSL material on WebGPU would download a compiler.
    const shaderLanguage = scene.getEngine().isWebGPU ? ShaderLanguage.WGSL : ShaderLanguage.GLSL;
    const material = new NodeMaterial(name, scene, { shaderLanguage });
    const position = new InputBlock("position").setAsAttribute("position").output;
    const view = systemInput(SystemValue.View);
    const worldPosition = transformed("World position", position, systemInput(SystemValue.World));
    const vertexOutput = new VertexOutputBlock("Vertex output");
    transformed("Clip position", worldPosition, systemInput(SystemValue.ViewProjection)).connectTo(vertexOutput.vector);
    material.addOutputNode(vertexOutput);

    const surface = new TerrainSurfaceBlock();
    position.connectTo(surface.position);
    const lights = new LightBlock("Lights");
    worldPosition.connectTo(lights.worldPosition);
    surface.worldNormal.connectTo(lights.worldNormal);
    surface.color.connectTo(lights.diffuseColor);
    systemInput(SystemValue.CameraPosition).connectTo(lights.cameraPosition);
    view.connectTo(lights.view);

    const fog = new FogBlock("Fog");
    worldPosition.connectTo(fog.worldPosition);
    view.connectTo(fog.view);
    lights.diffuseOutput.connectTo(fog.input);
    systemInput(SystemValue.FogColor).connectTo(fog.fogColor);
    const imageProcessing = new ImageProcessingBlock("Image processing");
    fog.output.connectTo(imageProcessing.color);
    const fragmentOutput = new FragmentOutputBlock("Fragment output");
    imageProcessing.rgb.connectTo(fragmentOutput.rgb);
    material.addOutputNode(fragmentOutput);

    const clipPlanes = new ClipPlanesBlock("Clip planes");
    worldPosition.connectTo(clipPlanes.worldPosition);
    material.addOutputNode(clipPlanes);
    return material;
}

/** Builds a graph. Stock blocks load their shader code on demand, so this takes a moment. */
export function buildGraphAsync(material: NodeMaterial): Promise<void> {
    return new Promise((resolve, reject) => {
        material.onBuildObservable.addOnce(() => resolve());
        material.onBuildErrorObservable.addOnce((reason) =>
            reject(new TerrainError(`The material could not be built: ${reason}`)),
        );
        material.build();
    });
}
