import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { TerrainError } from "../../core/terrainError.js";
import { MATERIAL_PROPERTIES, type GraphJson } from "../../material/graphJson.js";
import type { MaterialSlot } from "../../material/materialSlot.js";
import type { SavedMaterial } from "./savedTerrain.js";

/** Babylon does some work for each light that a material may have, whether the scene has it or not. */
const MAX_LIGHTS = 256;

export interface MaterialOpening {
    allowGraph: boolean;
    resolve(url: string): string;
    lifetime: AbortSignal;
    onMissing(error: TerrainError): void;
}

/** Gives a terrain its saved material. Resolves to the graph as it was loaded, or to nothing if the built-in one stays. */
export async function openMaterialAsync(
    saved: SavedMaterial,
    slot: MaterialSlot,
    { allowGraph, resolve, lifetime, onMissing }: MaterialOpening,
): Promise<GraphJson | undefined> {
    if (saved.graph !== undefined && allowGraph) {
        try {
            const { checkedGraph, parseGraph } = await import("./readGraph.js");
            lifetime.throwIfAborted();
            const json = checkedGraph(saved.graph, resolve);
            const graph = parseGraph(json, slot.current.graph.getScene());
            setProperties(graph, saved);
            await slot.ownGraphAsync(graph);
            return json;
        } catch (error) {
            lifetime.throwIfAborted();
            onMissing(new TerrainError(`The saved graph could not be used. ${(error as Error).message}`, { cause: error }));
        }
    }
    setProperties(slot.current.graph, saved);
    slot.current.applySettings();
    return undefined;
}

function setProperties(graph: NodeMaterial, saved: SavedMaterial): void {
    for (const [name, usual] of Object.entries(MATERIAL_PROPERTIES)) {
        const value = saved[name as keyof SavedMaterial];
        if (typeof value === typeof usual) Object.assign(graph, { [name]: value });
    }
    graph.maxSimultaneousLights = Math.min(graph.maxSimultaneousLights, MAX_LIGHTS);
}
