// An adapter: only an internal member keeps Babylon from freezing a mesh.
import { PickingInfo } from "@babylonjs/core/Collisions/pickingInfo.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";

/** A mesh that its terrain shows, hides and lists for each pass. */
export class CulledMesh extends Mesh {
    /** Not even a predicate may pick it. The terrain is picked as a whole, from its exact surface. */
    public override intersects(): PickingInfo {
        return new PickingInfo();
    }

    /** This keeps Babylon's `SceneOptimizer` from merging it with others. */
    public override get hasLODLevels(): boolean {
        return true;
    }

    /** Once frozen it would be drawn while hidden, and would keep one shader for good. */
    public override _freeze(): void {}
}
