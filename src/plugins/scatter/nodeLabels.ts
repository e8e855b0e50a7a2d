// How a save names the nodes that a layer scatters.
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Node } from "@babylonjs/core/node.js";

/** What tells a node from the others of its label. */
export interface NodeMark {
    shape: string;
    /** Its place by age among the scene's nodes of that label and shape, and how many those are. */
    twin: [place: number, count: number];
    /** The other shapes that nodes of that label had. */
    others: string[];
}

/** A node loses its descendants and its vertices when it is disposed, and a layer may outlive it. */
const noted = new WeakMap<Node, { label: string; shape: string }>();
const notedIfGone = (node: Node): { label: string; shape: string } | undefined =>
    node.isDisposed() ? noted.get(node) : undefined;
const firstPartsOf = (node: Node): Node[] => [node, ...node.getDescendants().slice(0, 3)];

export function noteLabel(node: Node): void {
    noted.set(node, { label: labelOf(node), shape: shapeOf(node) });
}

/** Names alone are often alike, as the root of every glTF is. */
export function labelOf(node: Node): string {
    return (
        notedIfGone(node)?.label ??
        firstPartsOf(node)
            .map(({ name }) => name)
            .join("/")
    );
}

/** For each of its first parts that has vertices: how many, its size, and its material's name. */
function shapeOf(node: Node): string {
    const meshes = (firstPartsOf(node) as AbstractMesh[]).filter((part) => part.getTotalVertices?.() > 0);
    const describeMesh = (mesh: AbstractMesh): string => {
        const size = mesh.getBoundingInfo().boundingBox.extendSize.multiply(mesh.scaling).asArray();
        return [mesh.getTotalVertices(), ...size.map((length) => Number(length.toPrecision(3))), mesh.material?.name].join();
    };
    return notedIfGone(node)?.shape ?? meshes.map(describeMesh).join("/");
}

/** Those of some nodes that have a label, the oldest first. */
export function withLabel(label: string, nodes: readonly Node[]): Node[] {
    const found = nodes.filter((node) => label.startsWith(node.name) && "getPivotMatrix" in node && labelOf(node) === label);
    return [...new Set(found)].sort((a, b) => a.uniqueId - b.uniqueId);
}

export function markOf(node: Node, sceneNodes: readonly Node[]): NodeMark {
    const [shape, alike] = [shapeOf(node), withLabel(labelOf(node), [node, ...sceneNodes])];
    const twins = alike.filter((other) => shapeOf(other) === shape);
    const others = [...new Set(alike.map(shapeOf))].filter((other) => other !== shape);
    return { shape, twin: [twins.indexOf(node), twins.length], others };
}

/** Picks a saved node from those that have its label. `rank` was its place among the scattered ones. Version 1 saved no mark. */
export function pickNode(alike: Node[], rank: number, mark: NodeMark | undefined): Node | undefined {
    const twins = alike.filter((node) => shapeOf(node) === mark?.shape);
    if (twins.length === mark?.twin[1]) return twins[mark.twin[0]];
    // With no node of its shape, the model may have been changed since. A node that was known to be another is never taken for it.
    const candidates = twins.length > 0 ? twins : alike.filter((node) => !mark?.others.includes(shapeOf(node)));
    return candidates.at(rank) ?? candidates[0];
}
