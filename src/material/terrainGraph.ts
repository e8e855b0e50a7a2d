import { AddBlock } from "@babylonjs/core/Materials/Node/Blocks/addBlock.js";
import { ClipPlanesBlock } from "@babylonjs/core/Materials/Node/Blocks/Dual/clipPlanesBlock.js";
import { FogBlock } from "@babylonjs/core/Materials/Node/Blocks/Dual/fogBlock.js";
import { FragCoordBlock } from "@babylonjs/core/Materials/Node/Blocks/Fragment/fragCoordBlock.js";
import { FragmentOutputBlock } from "@babylonjs/core/Materials/Node/Blocks/Fragment/fragmentOutputBlock.js";
import { ImageProcessingBlock } from "@babylonjs/core/Materials/Node/Blocks/Fragment/imageProcessingBlock.js";
import { PrePassOutputBlock } from "@babylonjs/core/Materials/Node/Blocks/Fragment/prePassOutputBlock.js";
import { ReflectionBlock } from "@babylonjs/core/Materials/Node/Blocks/PBR/reflectionBlock.js";
import { PowBlock } from "@babylonjs/core/Materials/Node/Blocks/powBlock.js";
import { ScaleBlock } from "@babylonjs/core/Materials/Node/Blocks/scaleBlock.js";
import { TransformBlock } from "@babylonjs/core/Materials/Node/Blocks/transformBlock.js";
import { VectorSplitterBlock } from "@babylonjs/core/Materials/Node/Blocks/vectorSplitterBlock.js";
import { NodeMaterialBlockTargets } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockTargets.js";
import { NodeMaterialSystemValues as SystemValue } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialSystemValues.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3, Vector4 } from "@babylonjs/core/Maths/math.vector.js";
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
import { addVertexStage, constant, createEmptyGraph, systemInput, wire } from "./wiring.js";

export const LIGHTINGS = ["lambert", "pbr"] as const;
export type Lighting = (typeof LIGHTINGS)[number];

/** A block that transforms a direction, in the fragment stage. */
function transformDirection(name: string, vector: Port, transform: Port): TransformBlock {
    return wire(Object.assign(new TransformBlock(name), { complementW: 0, target: NodeMaterialBlockTargets.Fragment }), {
        vector,
        transform,
    });
}

/** The terrain's graph, not yet built. */
export function createTerrainGraph(name: string, lighting: Lighting, scene: Scene): NodeMaterial {
    const material = createEmptyGraph(name, scene);
    const { position, world, worldPosition } = addVertexStage(material);
    const view = systemInput(SystemValue.View);
    const cameraPosition = systemInput(SystemValue.CameraPosition);

    const surface = wire(new TerrainSurfaceBlock(), { position, worldPosition, cameraPosition });
    const { place, anchor, facing, farColor, nearness, grain, occlusion, toWorld } = surface;
    const { ids, weights, tint } = wire(new SoilPageBlock(), { position });
    const { sampler } = wire(new AtlasMipBlock(), { wrap: new AtlasWrapBlock().wrap });
    const soil = wire(new SoilBlendBlock(), { sampler, place, facing, ids, weights, tint, anchor, farColor, nearness });
    const grained = wire(new TerrainGrainBlock(), { place, facing, grain, albedo: soil.albedo, normal: soil.normal });
    const albedo = grained.grainedAlbedo;
    const normal = transformDirection("World normal", grained.grainedNormal, toWorld);
    const bent = wire(new AddBlock("Towards the sky"), { left: grained.grainedNormal, right: surface.skyDirection }).output;
    const cone = {
        skyDirection: transformDirection("Sky direction", surface.skyDirection, toWorld).xyz,
        aperture: surface.aperture,
    };
    const { sunLight } = wire(new TerrainShadowBlock(), { worldPosition, ...cone });
    const lightInputs = {
        worldPosition,
        cameraPosition,
        view,
        occlusion,
        sunLight,
        ambientNormal: transformDirection("Ambient normal", bent, toWorld).xyz,
    };
    const fogColor = systemInput(SystemValue.FogColor);
    const fogged = (input: Port, into: Port): Port =>
        wire(new FogBlock("Fog"), { worldPosition, view, input, fogColor: into }).output;

    let color: Port;
    if (lighting === "lambert") {
        const lights = wire(new TerrainLightBlock(), { ...lightInputs, worldNormal: normal.output, diffuseColor: albedo });
        color = wire(new ImageProcessingBlock("Image processing"), { color: fogged(lights.diffuseOutput, fogColor) }).rgb;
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
            clearness: fogged(constant("White", Color3.White()), constant("Black", Color3.Black())),
            fogColor,
        });
        color = Object.assign(lights, { useHorizonOcclusion: false }).lighting;
    }
    const shown = wire(new TerrainDebugBlock(), {
        color,
        albedo,
        worldNormal: normal.xyz,
        level: soil.level,
        sunLight,
        occlusion,
    }).output;

    material.addOutputNode(wire(new FragmentOutputBlock("Fragment output"), { rgb: shown }));
    material.addOutputNode(wire(new ClipPlanesBlock("Clip planes"), { worldPosition }));
    material.addOutputNode(geometryOutput(worldPosition, normal.xyz, view));
    return material;
}

/** What screen-space effects read of the ground, encoded as Babylon's own materials do it. */
function geometryOutput(worldPosition: Port, normal: Port, view: Port): PrePassOutputBlock {
    const viewPosition = wire(new TransformBlock("View position"), { vector: worldPosition, transform: view }).output;
    const halved = wire(new ScaleBlock("Half the normal"), { input: normal, factor: constant("Half", 0.5) }).output;
    return wire(new PrePassOutputBlock("Prepass"), {
        viewDepth: wire(new VectorSplitterBlock("View depth"), { xyzw: viewPosition }).z,
        screenDepth: new FragCoordBlock("Screen depth").z,
        worldPosition,
        viewNormal: transformDirection("View normal", normal, view).xyz,
        worldNormal: wire(new AddBlock("Unsigned normal"), {
            left: halved,
            right: constant("Middle", new Vector3(0.5, 0.5, 0.5)),
        }).output,
        // Left open, it is written as zero, which motion blur reads as the greatest speed.
        velocity: constant("At rest", new Vector3(0.5, 0.5, 0)),
    });
}
