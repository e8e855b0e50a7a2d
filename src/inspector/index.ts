// The entry point "babylon-terrain-system/inspector".
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { Scene } from "@babylonjs/core/scene.js";
// eslint-disable-next-line no-restricted-imports -- It is one module.
import * as inspector from "@babylonjs/inspector";
import { createElement } from "react";
import type { InspectorModule, InspectorToken, Kit, ServiceDefinition, TerrainInspectorOptions } from "./kit.js";
import { defineService, withService } from "./service.js";

export type { InspectorToken, TerrainInspectorOptions } from "./kit.js";
export { toPlaygroundSnippet } from "../plugins/saving/inspector/snippet.js";

const kit: Kit = {
    inspector: inspector as unknown as InspectorModule,
    createElement: createElement as Kit["createElement"],
    async editGraphAsync(material) {
        const { NodeEditor } = await import("@babylonjs/node-editor");
        NodeEditor.Show({ nodeMaterial: material as NodeMaterial });
    },
};

/** Put this among the `serviceDefinitions` of an Inspector that you open yourself. */
export const TerrainInspectorService: ServiceDefinition = defineService(() => kit);

/** Opens Babylon's Inspector with the terrain's sections and tools. Dispose the result to close it. */
export function ShowTerrainInspector(scene: Scene, options?: TerrainInspectorOptions): InspectorToken {
    return kit.inspector.ShowInspector(scene, withService(options, TerrainInspectorService));
}
