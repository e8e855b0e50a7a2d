import { AddBlock } from "@babylonjs/core/Materials/Node/Blocks/addBlock.js";
import { ClipPlanesBlock } from "@babylonjs/core/Materials/Node/Blocks/Dual/clipPlanesBlock.js";
import { FogBlock } from "@babylonjs/core/Materials/Node/Blocks/Dual/fogBlock.js";
import { FragmentOutputBlock } from "@babylonjs/core/Materials/Node/Blocks/Fragment/fragmentOutputBlock.js";
import { ImageProcessingBlock } from "@babylonjs/core/Materials/Node/Blocks/Fragment/imageProcessingBlock.js";
import { PrePassOutputBlock } from "@babylonjs/core/Materials/Node/Blocks/Fragment/prePassOutputBlock.js";
import { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import { ReflectionBlock } from "@babylonjs/core/Materials/Node/Blocks/PBR/reflectionBlock.js";
import { PowBlock } from "@babylonjs/core/Materials/Node/Blocks/powBlock.js";
import { TransformBlock } from "@babylonjs/core/Materials/Node/Blocks/transformBlock.js";
import { VectorSplitterBlock } from "@babylonjs/core/Materials/Node/Blocks/vectorSplitterBlock.js";
import { VertexOutputBlock } from "@babylonjs/core/Materials/Node/Blocks/Vertex/vertexOutputBlock.js";
import { NodeMaterialBlockTargets } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockTargets.js";
import { NodeMaterialSystemValues as SystemValue } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialSystemValues.js";
import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { AtlasMipBlock } from "./blocks/atlasMipBlock.js";
import { AtlasWrapBlock } from "./blocks/atlasWrapBlock.js";
import type { Port } from "./blocks/ports.js";
import { SoilBlendBlock } from "./blocks/soilBlendBlock.js";
import { SoilPageBlock } from "./blocks/soilPageBlock.js";
import { TerrainDebugBlock } from "./blocks/terrainDebugBlock.js";
import { TerrainGrainBlock } from "./blocks/terrainGrainBlock.js";
import { TerrainLightBlock } from "./blocks/terrainLightBlock.js";
import { TerrainPbrBlock } from "./blocks/terrainPbrBlock.js";
import { TerrainShadowBlock } from "./blocks/terrainShadowBlock.js";
import { TerrainSurfaceBlock } from "./blocks/terrainSurfaceBlock.js";

export const LIGHTINGS = ["lambert", "pbr"] as const;
export type Lighting = (typeof LIGHTINGS)[number];

/** Connects each port to the block's input of the same name. */
function wire<Block extends NodeMaterialBlock>(block: Block, inputs: Record<string, Port>): Block {
    for (const [name, port] of Object.entries(inputs)) port.connectTo(block.getInputByName(name)!);
    return block;
}

/** Large-world mode shifts matrices by the name of their uniform, so each input is named after its system value. */
function systemInput(value: SystemValue): Port {
    return new InputBlock(SystemValue[value]).setAsSystemValue(value).output;
}

function constant(name: string, value: unknown): Port {
    return Object.assign(new InputBlock(name), { value, isConstant: true }).output;
}

function turned(name: string, vector: Port, transform: Port): TransformBlock {
    return wire(Object.assign(new TransformBlock(name), { complementW: 0, target: NodeMaterialBlockTargets.Fragment }), {
        vector,
        transform,
    });
}

/** A GLSL material on WebGPU would download a compiler. */
export function createEmptyGraph(name: string, scene: Scene): NodeMaterial {
    return new NodeMaterial(name, scene, {
        shaderLanguage: scene.getEngine().isWebGPU ? ShaderLanguage.WGSL : ShaderLanguage.GLSL,
    });
}

/** The terrain's graph, not yet built. */
export function createTerrainGraph(name: string, lighting: Lighting, scene: Scene): NodeMaterial {
    const position = new InputBlock("position").setAsAttribute("position").output;
    const [world, view, viewProjection, cameraPosition] = [
        SystemValue.World,
        SystemValue.View,
        SystemValue.ViewProjection,
        SystemValue.CameraPosition,
    ].map(systemInput);
    const worldPosition = wire(new TransformBlock("World position"), { vector: position, transform: world }).output;
    const clipPosition = wire(new TransformBlock("Clip position"), { vector: worldPosition, transform: viewProjection }).output;

    const surface = wire(new TerrainSurfaceBlock(), { position, worldPosition, cameraPosition });
    const { place, anchor, facing, farColor, nearness, grain, occlusion, toWorld } = surface;
    const { ids, weights, tint } = wire(new SoilPageBlock(), { position });
    const { sampler } = wire(new AtlasMipBlock(), { wrap: new AtlasWrapBlock().wrap });
    const soil = wire(new SoilBlendBlock(), { sampler, place, facing, ids, weights, tint, anchor, farColor, nearness });
    const grained = wire(new TerrainGrainBlock(), { place, facing, grain, albedo: soil.albedo, normal: soil.normal });
    const albedo = grained.grainedAlbedo;
    const normal = turned("World normal", grained.grainedNormal, toWorld);
    const bent = wire(new AddBlock("Towards the sky"), { left: grained.grainedNormal, right: surface.skyDirection }).output;
    const cone = { skyDirection: turned("Sky direction", surface.skyDirection, toWorld).xyz, aperture: surface.aperture };
    const { sunLight } = wire(new TerrainShadowBlock(), { worldPosition, ...cone });
    const lightInputs = {
        worldPosition,
        cameraPosition,
        view,
        occlusion,
        sunLight,
        ambientNormal: turned("Ambient normal", bent, toWorld).xyz,
    };
    const fogged = (input: Port): Port =>
        wire(new FogBlock("Fog"), { worldPosition, view, input, fogColor: systemInput(SystemValue.FogColor) }).output;

    let color: Port;
    if (lighting === "lambert") {
        const lights = wire(new TerrainLightBlock(), { ...lightInputs, worldNormal: normal.output, diffuseColor: albedo });
        color = wire(new ImageProcessingBlock("Image processing"), { color: fogged(lights.diffuseOutput) }).rgb;
    } else {
        const environment = wire(Object.assign(new ReflectionBlock("Environment"), { forceIrradianceInFragment: true }), {
            position,
            world,
        });
        const lights = wire(new TerrainPbrBlock(), {
            ...lightInputs,
            // The vertices have no normals, and the block wants one at that stage.
            worldNormal: constant("Up", new Vector4(0, 1, 0, 0)),
            perturbedNormal: normal.output,
            baseColor: wire(new PowBlock("Linear albedo"), { value: albedo, power: constant("Gamma", new Color3(2.2, 2.2, 2.2)) })
                .output,
            metallic: constant("Metallic", 0),
            roughness: soil.roughness,
            ambientOcc: occlusion,
            reflection: environment.reflection,
        });
        color = fogged(Object.assign(lights, { useHorizonOcclusion: false }).lighting);
    }
    const shown = wire(new TerrainDebugBlock(), {
        color,
        albedo,
        worldNormal: normal.xyz,
        level: soil.level,
        sunLight,
        occlusion,
    }).output;

    const viewPosition = wire(new TransformBlock("View position"), { vector: worldPosition, transform: view }).output;
    const viewDepth = wire(new VectorSplitterBlock("View depth"), { xyzw: viewPosition }).z;
    const material = createEmptyGraph(name, scene);
    material.addOutputNode(wire(new VertexOutputBlock("Vertex output"), { vector: clipPosition }));
    material.addOutputNode(wire(new FragmentOutputBlock("Fragment output"), { rgb: shown }));
    material.addOutputNode(wire(new ClipPlanesBlock("Clip planes"), { worldPosition }));
    material.addOutputNode(
        wire(new PrePassOutputBlock("Prepass"), { viewDepth, viewNormal: turned("View normal", normal.xyz, view).xyz }),
    );
    return material;
}
