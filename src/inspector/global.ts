// Uses the Inspector that a script tag has put on the global INSPECTOR. That hides its React, so elements are made by hand.
import type { Scene } from "@babylonjs/core/scene.js";
import { TerrainError } from "../core/terrainError.js";
import type {
    InspectorModule,
    InspectorToken,
    InspectorApi,
    ServiceDefinition,
    TerrainInspectorOptions,
} from "./inspectorApi.js";
import { defineService, withService } from "./service.js";

export { toPlaygroundSnippet } from "../plugins/saving/inspector/snippet.js";

interface GlobalInspector extends InspectorModule {
    BoundProperty: { render(props: object, ref: null): { $$typeof: symbol } };
}

const page = globalThis as { INSPECTOR?: GlobalInspector };

/** The scenes given to `AddTerrainToInspector`. They share one wrapper of the global. */
const scenes = new Set<Scene>();
let wrapping: Record<"original" | "wrapper", GlobalInspector> | undefined;

function getApi(): InspectorApi {
    const inspector = page.INSPECTOR;
    if (!inspector?.ShowInspector)
        throw new TerrainError("The Inspector is not on this page: load babylonjs-inspector's script first.");
    const { $$typeof } = inspector.BoundProperty.render({ target: {}, propertyKey: "x" }, null);
    return {
        inspector,
        createElement(type, given, ...children) {
            const { key = null, ...props } = { ...given } as { key?: string };
            const content = children.length > 0 && { children: children.length > 1 ? children : children[0] };
            return { $$typeof, type, key, ref: null, props: { ...props, ...content }, _owner: null };
        },
        editGraphAsync: (material) => material.edit(),
    };
}

/** Put this among the `serviceDefinitions` of an Inspector that you open yourself. */
export const TerrainInspectorService: ServiceDefinition = defineService(getApi);

/**
 * Opens Babylon's Inspector with the terrain's sections and tools. Dispose the result to close it.
 * @param scene The scene to inspect.
 * @param options The Inspector's own options, which are passed on.
 */
export function ShowTerrainInspector(scene: Scene, options?: TerrainInspectorOptions): InspectorToken {
    return getApi().inspector.ShowInspector(scene, withService(options, TerrainInspectorService));
}

/**
 * Adds the terrain's panes to the Inspector that the Playground's own button opens. The only way to do so is to replace the
 * global INSPECTOR, which is restored when the scene is disposed.
 * @param scene The scene whose Inspector gets the panes.
 * @returns False if the page has no such global, in which case nothing is changed.
 */
export function AddTerrainToInspector(scene: Scene): boolean {
    const present = page.INSPECTOR;
    if (!present?.ShowInspector) return false;
    if (present !== wrapping?.wrapper) {
        const ShowInspector: InspectorModule["ShowInspector"] = (shown, options) =>
            present.ShowInspector(shown, scenes.has(shown) ? withService(options, TerrainInspectorService) : options);
        page.INSPECTOR = { ...present, ShowInspector };
        wrapping = { original: present, wrapper: page.INSPECTOR };
    }
    scenes.add(scene);
    scene.onDisposeObservable.addOnce(() => {
        scenes.delete(scene);
        if (scenes.size === 0 && page.INSPECTOR === wrapping!.wrapper) page.INSPECTOR = wrapping!.original;
    });
    return true;
}
