import { generatedNodes } from "../scatter/nodeLabels.js";
import { scatteredPartsOf } from "../scatter/scatteredParts.js";
import type { GeneratedModel } from "./modelOptions.js";

/**
 * Makes a model go with the last layer that scatters it. It is for models that the user did not make and cannot be asked to
 * dispose, which the saved layers of other terrains may come to share.
 * @returns A call that disposes the model now, unless a layer still scatters it.
 */
export function releaseWithLastLayer({ mesh, lods }: GeneratedModel): () => void {
    const meshes = [mesh, ...lods.map((lod) => lod.mesh)];
    const release = (): void => {
        const isScattered = meshes.some((level) => scatteredPartsOf(level).size > 0);
        if (!isScattered && !mesh.isDisposed()) mesh.dispose(false, true);
    };
    for (const level of meshes) generatedNodes.get(level)!.release = release;
    return release;
}
