// How a save names the nodes that a layer scatters.
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Node } from "@babylonjs/core/node.js";

/** What distinguishes a node from others that have the same label. */
export interface NodeMark {
    shape: string;
    /** Its index, oldest first, among the scene's nodes of the same label and shape, and the number of those nodes. */
    twin: [place: number, count: number];
    /** The other shapes that nodes of that label had. */
    others: string[];
    /** What makes the node again, if it is one of the library's trees or rocks. */
    recipe?: object;
}

/** The meshes of the library's trees and rocks. `release` is called whenever a layer that scatters one is disposed. */
export const generatedNodes = new WeakMap<Node, { getRecipe(): object | undefined; release?(): void }>();

/**
 * Labels and shapes are recorded here, since a layer may outlive its node, and a disposed node has no descendants or vertices.
 */
const noted = new WeakMap<Node, { label: string; shape: string }>();
const notedIfGone = (node: Node): { label: string; shape: string } | undefined =>
    node.isDisposed() ? noted.get(node) : undefined;
const firstPartsOf = (node: Node): Node[] => [node, ...node.getDescendants().slice(0, 3)];

export function noteLabel(node: Node): void {
    noted.set(node, { label: labelOf(node), shape: shapeOf(node) });
}

/** Joins the names of a node and its first descendants. One name is not enough: the root of every glTF has the same one. */
export function labelOf(node: Node): string {
    return (
        notedIfGone(node)?.label ??
        firstPartsOf(node)
            .map(({ name }) => name)
            .join("/")
    );
}

/** A fingerprint of a node's first meshes: the vertex count, size and material name of each. */
function shapeOf(node: Node): string {
    const meshes = (firstPartsOf(node) as AbstractMesh[]).filter((part) => part.getTotalVertices?.() > 0);
    const describeMesh = (mesh: AbstractMesh): string => {
        const size = mesh.getBoundingInfo().boundingBox.extendSize.multiply(mesh.scaling).asArray();
        return [mesh.getTotalVertices(), ...size.map((length) => Number(length.toPrecision(3))), mesh.material?.name].join();
    };
    return notedIfGone(node)?.shape ?? meshes.map(describeMesh).join("/");
}

/** Returns the nodes that have this label, the oldest first. */
export function withLabel(label: string, nodes: readonly Node[]): Node[] {
    const found = nodes.filter((node) => label.startsWith(node.name) && "getPivotMatrix" in node && labelOf(node) === label);
    return [...new Set(found)].sort((a, b) => a.uniqueId - b.uniqueId);
}

export function markOf(node: Node, sceneNodes: readonly Node[]): NodeMark {
    const shape = shapeOf(node);
    const alike = withLabel(labelOf(node), [node, ...sceneNodes]);
    const twins = alike.filter((other) => shapeOf(other) === shape);
    const others = [...new Set(alike.map(shapeOf))].filter((other) => other !== shape);
    return { shape, twin: [twins.indexOf(node), twins.length], others, recipe: generatedNodes.get(node)?.getRecipe() };
}

/**
 * Finds a saved node among those with its label. `rank` was its index among the scattered ones. Version 1 saves have no `mark`.
 */
export function pickNode(alike: Node[], rank: number, mark: NodeMark | undefined): Node | undefined {
    const twins = alike.filter((node) => shapeOf(node) === mark?.shape);
    if (twins.length === mark?.twin[1]) return twins[mark.twin[0]];
    // If no node has the saved shape, the model may have been edited. Accept any whose shape was not another node's when saved.
    const candidates = twins.length > 0 ? twins : alike.filter((node) => !mark?.others.includes(shapeOf(node)));
    return candidates.at(rank) ?? candidates[0];
}
