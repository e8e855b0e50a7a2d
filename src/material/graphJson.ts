import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { IMAGE_PROCESSING_KEY } from "../babylon/materials.js";

/** What `NodeMaterial.serialize` gives. */
export interface GraphJson extends Record<string, unknown> {
    blocks: ({ id: number; customType: string } & Record<string, unknown>)[];
}

/** The properties of a material that are saved apart from its graph, with their defaults. To change one is not to edit the graph. */
export const MATERIAL_PROPERTIES = {
    maxSimultaneousLights: 4,
    useLogarithmicDepth: false,
    fogEnabled: true,
    backFaceCulling: true,
    zOffset: 0,
    zOffsetUnits: 0,
};
export type MaterialProperties = typeof MATERIAL_PROPERTIES;

/** Fields that belong to this run of the program, and not to the graph. */
const TRANSIENT_FIELDS = ["metadata", "uniqueId", "state", "checkReadyOnlyOnce", "internalTextureLabel"];
/** Fields that change though nobody edits: the editor's layout, and the mip method, which follows a setting. */
const IGNORED_FIELDS = ["editorData", "method"];
const BLOCK_IDS = ["id", "targetBlockId", "entryPoint"];

/** A graph as plain JSON, less the `MATERIAL_PROPERTIES`. */
export function graphJsonOf(graph: NodeMaterial): GraphJson {
    const fields = graph.serialize() as GraphJson;
    for (const name of Object.keys(MATERIAL_PROPERTIES)) delete fields[name];
    // A copy would no longer follow the scene's exposure and tone mapping.
    if (graph.imageProcessingConfiguration === graph.getScene().imageProcessingConfiguration) delete fields[IMAGE_PROCESSING_KEY];
    return JSON.parse(
        JSON.stringify(fields, (key, value: unknown) => (TRANSIENT_FIELDS.includes(key) ? undefined : value)),
    ) as GraphJson;
}

/** Text that is the same for two states of a graph unless it was edited in between. Parsing a graph again, as the editor's undo does, is no edit. */
export function fingerprintOf(json: GraphJson): string {
    const places = new Map<unknown, number>(json.blocks.map(({ id }, index) => [id, index]));
    const outputNodes = (json.outputNodes as number[]).map((id) => places.get(id));
    return JSON.stringify({ ...json, name: undefined, outputNodes }, (key, value: unknown) => {
        if (BLOCK_IDS.includes(key)) return places.get(value);
        // Babylon's parser turns one empty value into another.
        return IGNORED_FIELDS.includes(key) ? undefined : value || undefined;
    });
}
