import { PickingInfo } from "@babylonjs/core/Collisions/pickingInfo.js";
import type { Ray } from "@babylonjs/core/Culling/ray.core.js";
import { Vector3, type Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { CollidingMesh, type WorldTriangles } from "../babylon/collidingMesh.js";
import { isSynchronized } from "../babylon/nodes.js";
import type { ExactSurface } from "../core/exactSurface.js";
import { followLayers } from "../scene/layers.js";
import type { TerrainSpace } from "../scene/terrainSpace.js";
import type { GroundQueries } from "./groundQueries.js";
import { boxToLocal, trianglesToWorld } from "./regionMesh.js";
import { TerrainHit } from "./terrainHit.js";
import { markAsHelper } from "../scene/userNodes.js";

/** What `scene.pick` and pointer events give for the terrain. */
export class TerrainPickingInfo extends PickingInfo {
    /** @internal */
    public constructor(
        /** The point, normal and soil, as `raycast` gives them. */
        public readonly terrainHit: TerrainHit,
        mesh: Mesh,
    ) {
        super();
        this.hit = true;
        this.distance = terrainHit.distance;
        this.pickedPoint = terrainHit.point;
        this.pickedMesh = mesh;
    }

    /**
     * Returns the normal of the triangle that was hit, never an interpolated one.
     * @param useWorldCoordinates Default false, for the terrain's own space.
     */
    public override getNormal(useWorldCoordinates = false): Vector3 {
        const { normal } = this.terrainHit;
        return useWorldCoordinates
            ? normal.clone()
            : Vector3.TransformNormal(normal, this.pickedMesh!.getWorldMatrix().clone().transpose()).normalize();
    }
}

/** A mesh with no geometry that answers Babylon's picking and collisions for the whole terrain, from the exact surface. */
export class GroundProxy extends CollidingMesh {
    private _spareHit = new TerrainHit();

    public constructor(
        terrain: TransformNode,
        private readonly _queries: GroundQueries,
        private readonly _surface: ExactSurface,
        private readonly _space: TerrainSpace,
    ) {
        super(`${terrain.name} ground`, terrain.getScene(), terrain);
        followLayers(this);
        this.subMeshes = [];
        markAsHelper(this);
    }

    /**
     * Keeps this matrix in step with the terrain's space. Picking transforms its ray by the one, and the hit goes back by the
     * other.
     */
    public override computeWorldMatrix(force = false): Matrix {
        this._space?.refresh();
        return super.computeWorldMatrix(force || !isSynchronized(this));
    }

    public override getWorldMatrix(): Matrix {
        return this.computeWorldMatrix();
    }

    public override isInFrustum(): boolean {
        return false;
    }

    public override intersects(localRay: Ray): PickingInfo {
        const hit = this._spareHit;
        if (!this._queries.raycastLocal(localRay, hit)) return new PickingInfo();
        this._spareHit = new TerrainHit();
        return new TerrainPickingInfo(hit, this);
    }

    protected override _trianglesIn(min: Vector3, max: Vector3): WorldTriangles {
        const triangles = this._surface.patches.trianglesIn(boxToLocal(min, max, this._space), true)!;
        const origin = trianglesToWorld(triangles, this._space);
        return { positions: triangles.positions, indices: triangles.indices, origin };
    }
}
