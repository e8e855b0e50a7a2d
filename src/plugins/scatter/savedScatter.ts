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

/** A saved layer, with the nodes that were found for each of its levels. */
export interface ReadLayer {
    saved: SavedLayer;
    found: (TransformNode | undefined)[][];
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
export function readLayer(saved: SavedLayer, layer: number, { scatterMesh }: ScatterParseOptions, groups: Node[][]): ReadLayer {
    const found = saved.levels.map(({ nodes: labels, ranks, marks }, level) => {
        const find = (label: string, index: number): Node | undefined =>
            groups.map((nodes) => pickNode(withLabel(label, nodes), ranks?.[index] ?? 0, marks?.[index])).find(Boolean);
        return [scatterMesh?.(nameOf(labels), layer, level) ?? labels.map(find)].flat() as TransformNode[];
    });
    return { saved, found };
}

/** The options that add a saved layer. It throws if a mesh is missing. */
export function optionsOf({ saved, found }: ReadLayer): ScatterOptions {
    const [first, ...lods] = saved.levels.map(({ distance, nodes }, level) => {
        if (found[level].some((node) => !node || node.isDisposed?.())) {
            throw new TerrainError(
                `The saved terrain scatters the mesh ${describe(nameOf(nodes))}, which is not in the scene: add it first, or supply scatterMesh.`,
            );
        }
        return { distance, mesh: found[level] as TransformNode[] };
    });
    return { ...saved.options, mesh: first.mesh, lods };
}

function nameOf(labels: string[]): string {
    return labels[0].split("/")[0];
}
