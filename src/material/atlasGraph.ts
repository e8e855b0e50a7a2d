import { FragmentOutputBlock } from "@babylonjs/core/Materials/Node/Blocks/Fragment/fragmentOutputBlock.js";
import { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import { ScaleBlock } from "@babylonjs/core/Materials/Node/Blocks/scaleBlock.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { AtlasMipBlock } from "./blocks/atlasMipBlock.js";
import { AtlasWrapBlock } from "./blocks/atlasWrapBlock.js";
import type { Port } from "./blocks/ports.js";
import { addVertexStage, attribute, createEmptyGraph, wire } from "./wiring.js";

/** The starter graph, not yet built: one soil of an atlas, repeated over an ordinary mesh, unlit. */
export function createAtlasGraph(name: string, scene: Scene): NodeMaterial {
    const uniform = (label: string, value: number): Port => Object.assign(new InputBlock(label), { value }).output;
    const material = createEmptyGraph(name, scene);
    addVertexStage(material);
    const uv = wire(new ScaleBlock("Repeated uv"), { input: attribute("uv"), factor: uniform("Repeats", 10) }).output;
    const { wrap } = wire(new AtlasWrapBlock(), { uv, tile: uniform("Tile", 0) });
    material.addOutputNode(wire(new FragmentOutputBlock("Fragment output"), { rgb: wire(new AtlasMipBlock(), { wrap }).albedo }));
    return material;
}
