// The entry point "babylon-terrain-system/inspector".
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { Scene } from "@babylonjs/core/scene.js";
// eslint-disable-next-line no-restricted-imports -- It is one module.
import * as inspector from "@babylonjs/inspector";
import { createElement } from "react";
import type {
    InspectorModule,
    InspectorToken,
    InspectorApi,
    ServiceDefinition,
    TerrainInspectorOptions,
} from "./inspectorApi.js";
import { defineService, withService } from "./service.js";

export type { InspectorToken, TerrainInspectorOptions } from "./inspectorApi.js";
export { toPlaygroundSnippet } from "../plugins/saving/inspector/snippet.js";

const api: InspectorApi = {
    inspector: inspector as unknown as InspectorModule,
    createElement: createElement as InspectorApi["createElement"],
    async editGraphAsync(material) {
        const { NodeEditor } = await import("@babylonjs/node-editor");
        NodeEditor.Show({ nodeMaterial: material as NodeMaterial });
    },
};

/** Put this among the `serviceDefinitions` of an Inspector that you open yourself. */
export const TerrainInspectorService: ServiceDefinition = defineService(() => api);

/**
 * Opens Babylon's Inspector with the terrain's sections and tools. Dispose the result to close it.
 * @param scene The scene to inspect.
 * @param options The Inspector's own options, which are passed on.
 */
export function ShowTerrainInspector(scene: Scene, options?: TerrainInspectorOptions): InspectorToken {
    return api.inspector.ShowInspector(scene, withService(options, TerrainInspectorService));
}
