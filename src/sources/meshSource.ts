import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Node } from "@babylonjs/core/node.js";
import type { Ground } from "../core/ground/ground.js";
import { checkOptionNames } from "../core/optionNames.js";
import type { VertexLayout } from "../core/tree/chunkData.js";
import { CopiedMeshSource, copyMeshOptions } from "./copiedMeshSource.js";
import { copyMeshesAsync, meshesUnder } from "./copyMeshes.js";
import type { MeshOptions } from "./rawMeshGround.js";
import { MESH_OPTION_NAMES } from "./sourceOptionNames.js";
import { TerrainSource, type SourceContext } from "./terrainSource.js";

/** Ground from an artist's meshes, with overhangs and caves. It is held in memory whole, and is exact everywhere. */
export class MeshSource extends TerrainSource {
    /**
     * Uses meshes as they stand when a terrain is created. They are disabled until that terrain is disposed.
     * @param meshes The meshes. Their descendants are included.
     * @param options How the meshes are simplified and given soils.
     */
    public constructor(
        public readonly meshes: Node | readonly Node[],
        public readonly options: MeshOptions = {},
    ) {
        super();
    }

    /** @internal */
    public override get _layout(): VertexLayout {
        return "mesh";
    }

    /** @internal */
    public override async _openAsync(context: SourceContext): Promise<Ground> {
        checkOptionNames("MeshSource", this.options, MESH_OPTION_NAMES);
        const options = copyMeshOptions(this.options);
        const originals = meshesUnder(this.meshes);
        const { copies, origin } = await copyMeshesAsync(originals, context.signal);
        context.onCreated(() => hideUntil(originals, context.signal));
        return new CopiedMeshSource(copies, options, origin)._openAsync(context);
    }
}

/** For each mesh that was disabled here, the number of terrains that replace it. */
const terrainCounts = new WeakMap<AbstractMesh, number>();

function hideUntil(originals: AbstractMesh[], lifetime: AbortSignal): void {
    const hidden = originals.filter((mesh) => mesh.isEnabled(false) || terrainCounts.get(mesh));
    const count = (change: number): void => {
        for (const mesh of hidden) {
            terrainCounts.set(mesh, (terrainCounts.get(mesh) ?? 0) + change);
            if (!mesh.isDisposed()) mesh.setEnabled(terrainCounts.get(mesh) === 0);
        }
    };
    count(1);
    lifetime.addEventListener("abort", () => count(-1));
}
