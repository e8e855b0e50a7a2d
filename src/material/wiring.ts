// For building graphs in code.
import { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import { TransformBlock } from "@babylonjs/core/Materials/Node/Blocks/transformBlock.js";
import { VertexOutputBlock } from "@babylonjs/core/Materials/Node/Blocks/Vertex/vertexOutputBlock.js";
import { NodeMaterialSystemValues as SystemValue } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialSystemValues.js";
import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { TerrainError } from "../core/terrainError.js";
import { Subscriptions } from "../babylon/subscriptions.js";
import type { Port, PortType } from "./blocks/ports.js";

/** Connects each port to the block's input of the same name. */
export function wire<Block extends NodeMaterialBlock>(block: Block, inputs: Record<string, Port>): Block {
    for (const [name, port] of Object.entries(inputs)) port.connectTo(block.getInputByName(name)!);
    return block;
}

/** Large-world mode shifts matrices by the name of their uniform, so each input is named after its system value. */
export function systemInput(value: SystemValue): Port {
    return new InputBlock(SystemValue[value]).setAsSystemValue(value).output;
}

export function constant(name: string, value: unknown): Port {
    return Object.assign(new InputBlock(name), { value, isConstant: true }).output;
}

/** Babylon knows the types of its own attributes. */
export function attribute(name: string, type?: PortType): Port {
    return new InputBlock(name, undefined, type).setAsAttribute(name).output;
}

/** A GLSL material on WebGPU would download a compiler. */
export function createEmptyGraph(name: string, scene: Scene): NodeMaterial {
    return new NodeMaterial(name, scene, {
        shaderLanguage: scene.getEngine().isWebGPU ? ShaderLanguage.WGSL : ShaderLanguage.GLSL,
    });
}

/** Gives a graph the vertex stage of an ordinary mesh. */
export function addVertexStage(material: NodeMaterial): { position: Port; world: Port; worldPosition: Port } {
    const position = attribute("position");
    const world = systemInput(SystemValue.World);
    const worldPosition = wire(new TransformBlock("World position"), { vector: position, transform: world }).output;
    const transform = systemInput(SystemValue.ViewProjection);
    const clipPosition = wire(new TransformBlock("Clip position"), { vector: worldPosition, transform }).output;
    material.addOutputNode(wire(new VertexOutputBlock("Vertex output"), { vector: clipPosition }));
    return { position, world, worldPosition };
}

/** Babylon's `build` ends later than it returns, because stock blocks import their shader code. */
export function buildAsync(graph: NodeMaterial): Promise<void> {
    const subscriptions = new Subscriptions();
    return new Promise<void>((resolve, reject) => {
        subscriptions.add(graph.onBuildObservable, () => resolve());
        subscriptions.add(graph.onBuildErrorObservable, (reason) =>
            reject(new TerrainError(`The material could not be built: ${reason}`)),
        );
        subscriptions.add(graph.onDisposeObservable, () =>
            reject(new TerrainError("The material was disposed before it was built.")),
        );
        graph.build();
    }).finally(() => subscriptions.dispose());
}
