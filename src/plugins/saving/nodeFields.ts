import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { TerrainError } from "../../core/terrainError.js";
import { layersOf } from "../../scene/layers.js";
import type { TerrainSystem } from "../../terrain/terrainSystem.js";
import type { SerializedTerrain } from "./savedTerrain.js";

/**
 * Serializes a node, and corrects two things: Babylon writes a pivot as a plain offset, and a child of a disabled node as
 * disabled.
 */
export function nodeFieldsOf(node: TransformNode, into?: object): Record<string, unknown> {
    const fields = TransformNode.prototype.serialize.call(node, into) as Record<string, unknown>;
    return {
        ...fields,
        ...(node.isUsingPostMultiplyPivotMatrix() && { localMatrix: undefined, pivotMatrix: fields.localMatrix }),
        isEnabled: node.isEnabled(false),
    };
}

/** An asset container disables a terrain while it is out of the scene. That is temporary, so it is not saved. */
export function isMeantToBeEnabled(terrain: TerrainSystem): boolean {
    return terrain._isSuspended() || terrain.isEnabled(false);
}

function terrainFieldsOf(terrain: TerrainSystem, into?: object): object {
    return { ...nodeFieldsOf(terrain, into), ...layersOf(terrain), isEnabled: isMeantToBeEnabled(terrain) };
}

/** The fields that a save has for the terrain's node, as plain JSON. */
export function savedFieldsOf(terrain: TerrainSystem, into?: object): SerializedTerrain {
    try {
        return JSON.parse(JSON.stringify(terrainFieldsOf(terrain, into))) as SerializedTerrain;
    } catch (error) {
        throw TerrainError.From(error, "A save holds only plain data, and the terrain's metadata is not");
    }
}

/** The fields for a clone's node. Metadata is left out and assigned afterwards, since it need not be plain data. */
export function copyFieldsOf(terrain: TerrainSystem, name: string): object {
    return { ...terrainFieldsOf(terrain), name, id: name, metadata: undefined };
}
