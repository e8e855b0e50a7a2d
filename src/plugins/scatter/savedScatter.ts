import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Node } from "@babylonjs/core/node.js";
import { describe } from "../../core/settings.js";
import { TerrainError } from "../../core/terrainError.js";
import { labelOf, markOf, pickNode, withLabel, type NodeMark } from "./nodeLabels.js";
import type { ScatterLayer } from "./scatterLayer.js";
import type { ScatterMesh, ScatterOptions } from "./scatterOptions.js";

export interface SavedLayer {
    options: Omit<ScatterOptions, "mesh" | "lods">;
    /**
     * The levels of detail, nearest first. `nodes` are labels, and `ranks` give each node's index, oldest first, among the
     * scattered nodes of its label.
     */
    levels: { distance: number; nodes: string[]; ranks?: number[]; marks?: NodeMark[] }[];
    isVisible: boolean;
}

/** The saved layers whose mesh was not found, by their index in the save. Later saves keep them unchanged. */
export type MissingLayers = ReadonlyMap<number, SavedLayer>;

export interface ScatterParseOptions {
    /**
     * The model for one level of a scatter layer. Default: the scene's nodes of the saved names.
     * @param name The saved name of the mesh.
     * @param layer The layer's index.
     * @param level The level of detail, from 0 for the nearest.
     */
    scatterMesh?(name: string, layer: number, level: number): ScatterMesh | undefined;
}

/** A saved layer, with either the options that add it or an error that names its missing mesh. */
export interface ReadLayer {
    saved: SavedLayer;
    options: ScatterOptions | TerrainError;
}

/** The live layers, with the missing ones back in their places. */
export function withMissing(layers: readonly ScatterLayer[], missing: MissingLayers): (ScatterLayer | SavedLayer)[] {
    const all: (ScatterLayer | SavedLayer)[] = [...layers];
    for (const [place, layer] of missing) all.splice(place, 0, layer);
    return all;
}

export function levelsOf(layer: ScatterLayer): { distance: number; nodes: TransformNode[] }[] {
    const { mesh, lods = [] } = layer._options;
    return [{ distance: 0, mesh }, ...lods].map(({ distance, mesh }) => ({ distance, nodes: [mesh].flat() }));
}

export function saveLayers(layers: readonly ScatterLayer[], missing: MissingLayers, sceneNodes: Node[]): SavedLayer[] {
    const scattered = layers.flatMap(levelsOf).flatMap(({ nodes }) => nodes);
    return withMissing(layers, missing).map((layer) => {
        if ("levels" in layer) return layer;
        const { _options: options, seed, castShadows, isVisible } = layer;
        const levels = levelsOf(layer).map(({ distance, nodes }) => {
            const ranks = nodes.map((node) => withLabel(labelOf(node), scattered).indexOf(node));
            const marks = nodes.map((node) => markOf(node, sceneNodes));
            return { distance, nodes: nodes.map(labelOf), ranks: ranks.some((rank) => rank > 0) ? ranks : undefined, marks };
        });
        return { options: { ...options, mesh: undefined, lods: undefined, seed, castShadows }, levels, isVisible };
    });
}

/** Finds the meshes of a saved layer, whose index is `layer`. `groups` are searched in turn. */
export function readLayer(
    { options, levels }: SavedLayer,
    layer: number,
    { scatterMesh }: ScatterParseOptions,
    groups: Node[][],
): ScatterOptions | TerrainError {
    const found = levels.map(({ distance, nodes: labels, ranks, marks }, level) => {
        const name = labels[0].split("/")[0];
        const find = (label: string, index: number): Node | undefined =>
            groups.map((nodes) => pickNode(withLabel(label, nodes), ranks?.[index] ?? 0, marks?.[index])).find(Boolean);
        return { name, distance, mesh: scatterMesh?.(name, layer, level) ?? (labels.map(find) as TransformNode[]) };
    });
    const lacking = found.find(({ mesh }) => [mesh].flat().some((node) => !node || node.isDisposed?.()));
    if (lacking) {
        return new TerrainError(
            `The saved terrain scatters the mesh ${describe(lacking.name)}, which is not in the scene: add it first, or supply scatterMesh.`,
        );
    }
    const [first, ...lods] = found.map(({ distance, mesh }) => ({ distance, mesh }));
    return { ...options, mesh: first.mesh, lods };
}
