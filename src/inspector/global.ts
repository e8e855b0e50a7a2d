// The Inspector as a page's script has it, on the global INSPECTOR. Its React is private, so elements are made by hand.
import type { Scene } from "@babylonjs/core/scene.js";
import { TerrainError } from "../core/terrainError.js";
import type { InspectorModule, InspectorToken, Kit, ServiceDefinition, TerrainInspectorOptions } from "./kit.js";
import { defineService, withService } from "./service.js";

export { toPlaygroundSnippet } from "../plugins/saving/inspector/snippet.js";

interface GlobalInspector extends InspectorModule {
    BoundProperty: { render(props: object, ref: null): { $$typeof: symbol } };
}

const page = globalThis as { INSPECTOR?: GlobalInspector };

/** Those given to `AddTerrainToInspector`, which share one wrapper. */
const scenes = new Set<Scene>();
let wrapping: Record<"original" | "wrapper", GlobalInspector> | undefined;

function kitOf(): Kit {
    const inspector = page.INSPECTOR;
    if (!inspector?.ShowInspector)
        throw new TerrainError("The Inspector is not on this page: load babylonjs-inspector's script first.");
    const { $$typeof } = inspector.BoundProperty.render({ target: {}, propertyKey: "x" }, null);
    return {
        inspector,
        createElement(type, given, ...children) {
            const { key = null, ...props } = { ...given } as { key?: string };
            const content = children.length > 0 && { children: children.length > 1 ? children : children[0] };
            // eslint-disable-next-line babylon/private-members -- `_owner` is a field of every React element.
            return { $$typeof, type, key, ref: null, props: { ...props, ...content }, _owner: null };
        },
        editGraphAsync: (material) => material.edit(),
    };
}

/** Put this among the `serviceDefinitions` of an Inspector that you open yourself. */
export const TerrainInspectorService: ServiceDefinition = defineService(kitOf);

/** Opens Babylon's Inspector with the terrain's sections and tools. Dispose the result to close it. */
export function ShowTerrainInspector(scene: Scene, options?: TerrainInspectorOptions): InspectorToken {
    return kitOf().inspector.ShowInspector(scene, withService(options, TerrainInspectorService));
}

/**
 * Gives the terrain's panes to the Inspector that the Playground's own button opens. That has no way in but the global INSPECTOR,
 * which this replaces until the scene is disposed. Returns false, and does nothing, where there is none.
 */
export function AddTerrainToInspector(scene: Scene): boolean {
    const present = page.INSPECTOR;
    if (!present?.ShowInspector) return false;
    if (present !== wrapping?.wrapper) {
        const ShowInspector: InspectorModule["ShowInspector"] = (shown, options) =>
            present.ShowInspector(shown, scenes.has(shown) ? withService(options, TerrainInspectorService) : options);
        wrapping = { original: present, wrapper: (page.INSPECTOR = { ...present, ShowInspector }) };
    }
    scenes.add(scene);
    scene.onDisposeObservable.addOnce(() => {
        scenes.delete(scene);
        if (scenes.size === 0 && page.INSPECTOR === wrapping!.wrapper) page.INSPECTOR = wrapping!.original;
    });
    return true;
}
