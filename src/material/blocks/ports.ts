import { NodeMaterialBlockConnectionPointTypes as PortType } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockConnectionPointTypes.js";
import { NodeMaterialBlockTargets } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockTargets.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";

export { PortType };
export type Port = NodeMaterialConnectionPoint;

/** Registers a fragment input and returns it. It must be connected unless `isOptional`. */
export function addInput(block: NodeMaterialBlock, name: string, type: PortType, isOptional = false): Port {
    return block.registerInput(name, type, isOptional, NodeMaterialBlockTargets.Fragment).inputs.at(-1)!;
}

export function addOutput(block: NodeMaterialBlock, name: string, type: PortType): Port {
    return block.registerOutput(name, type).outputs.at(-1)!;
}

/** An input's variable, or `fallback` where nothing is connected. */
export function valueOf(port: Port, fallback = "0.0"): string {
    return port.isConnected ? port.associatedVariableName : fallback;
}

/** The block that feeds one of the ports which carry a function and not a value, if it is of the right class. */
export function blockFeeding<Block>(port: Port, type: new () => Block): Block | undefined {
    const block = port.connectedPoint?.ownerBlock;
    return block instanceof type ? block : undefined;
}
