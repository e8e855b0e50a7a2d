// How a save names the nodes that a layer scatters.
import type { Node } from "@babylonjs/core/node.js";

/** A node loses its descendants when it is disposed, and a layer may outlive it. */
const notedLabels = new WeakMap<Node, string>();

export function noteLabel(node: Node): void {
    notedLabels.set(node, labelOf(node));
}

/** Names alone are often alike, as the root of every glTF is. */
export function labelOf(node: Node): string {
    const noted = node.isDisposed() ? notedLabels.get(node) : undefined;
    return noted ?? [node, ...node.getDescendants().slice(0, 3)].map(({ name }) => name).join("/");
}

/** Those of some nodes that have a label, the oldest first. */
export function withLabel(label: string, nodes: readonly Node[]): Node[] {
    const found = nodes.filter((node) => label.startsWith(node.name) && "getPivotMatrix" in node && labelOf(node) === label);
    return [...new Set(found)].sort((a, b) => a.uniqueId - b.uniqueId);
}
