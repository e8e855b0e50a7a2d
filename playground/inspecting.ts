import type { Scene } from "@babylonjs/core/scene.js";
import type { InspectorToken } from "../src/inspector/index.js";

let token: InspectorToken | undefined;
let isLoading = false;

export function isInspecting(): boolean {
    return token !== undefined && !token.isDisposed;
}

/** The Inspector is large, and is loaded when it is first opened. */
export async function toggleInspectorAsync(scene: Scene): Promise<void> {
    if (isLoading) return;
    if (isInspecting()) return void token!.dispose();
    isLoading = true;
    const { ShowTerrainInspector } = await import("../src/inspector/index.js").finally(() => {
        isLoading = false;
    });
    token = ShowTerrainInspector(scene, {
        containerElement: document.querySelector("main"),
        layoutMode: "inline",
        disableTeachingMoments: true,
    });
}
