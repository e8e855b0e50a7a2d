import { PickingInfo } from "@babylonjs/core/Collisions/pickingInfo.js";
import type { BoundingInfo } from "@babylonjs/core/Culling/boundingInfo.js";
import type { Geometry } from "@babylonjs/core/Meshes/geometry.js";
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

    /** Does nothing. A frozen mesh would be drawn while it is hidden, and would never change its shader. */
    public override _freeze(): void {}
}

/** Gives a geometry its bounds. To measure them itself, Babylon would expand every position to floats. */
export function setGeometryBounds(geometry: Geometry, bounds: BoundingInfo): void {
    geometry.useBoundingInfoFromGeometry = true;
    geometry._boundingInfo = bounds;
}
