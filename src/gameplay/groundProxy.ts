// An adapter: Babylon's collider has no public way to be handed triangles.
import type { Collider } from "@babylonjs/core/Collisions/collider.js";
import { PickingInfo } from "@babylonjs/core/Collisions/pickingInfo.js";
import type { Ray } from "@babylonjs/core/Culling/ray.core.js";
import { Vector3, type Matrix } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { ExactSurface } from "../core/exactSurface.js";
import { followLayers } from "../scene/layers.js";
import type { TerrainSpace } from "../scene/terrainSpace.js";
import type { GroundQueries } from "./groundQueries.js";
import { boxToLocal, trianglesToWorld } from "./regionMesh.js";
import { TerrainHit } from "./terrainHit.js";

/** A move is tested in stretches of about this many radii, so that a long diagonal one reads a strip of ground and not a square. */
const RADII_PER_STRETCH = 32;
const MAX_STRETCHES = 1024;

/** What `scene.pick` and pointer events give for the terrain. */
export class TerrainPickingInfo extends PickingInfo {
    public constructor(
        /** The point, normal and soil, as `raycast` gives them. */
        public readonly terrainHit: TerrainHit,
        mesh: Mesh,
    ) {
        super();
        Object.assign(this, { hit: true, distance: terrainHit.distance, pickedPoint: terrainHit.point, pickedMesh: mesh });
    }

    /** Always the triangle's own normal. */
    public override getNormal(useWorldCoordinates = false): Vector3 {
        const { normal } = this.terrainHit;
        return useWorldCoordinates
            ? normal.clone()
            : Vector3.TransformNormal(normal, this.pickedMesh!.getWorldMatrix().clone().transpose()).normalize();
    }
}

/** A mesh with no geometry that answers Babylon's picking and collisions for the whole terrain, from the exact surface. */
export class GroundProxy extends Mesh {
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
        this.doNotSerialize = true;
        this.reservedDataStore = { hidden: true };
    }

    /** Picking takes its ray into this space, which must be the one that the hit is taken back from. */
    public override computeWorldMatrix(force = false): Matrix {
        this._space?.refresh();
        return super.computeWorldMatrix(force || !this.isSynchronized());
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

    public override _checkCollision(collider: Collider): this {
        const { _radius: radius, _basePointWorld: start } = collider;
        const move = (collider["_velocity"] as Vector3).multiply(radius);
        const stretches = Math.min(
            Math.ceil(Math.hypot(move.x / radius.x, move.z / radius.z) / RADII_PER_STRETCH) || 1,
            MAX_STRETCHES,
        );
        const corners = [new Vector3(), new Vector3(), new Vector3()];
        for (
            let stretch = 0;
            stretch < stretches && !(stretch > 0 && collider.collidedMesh === this && collider.collisionFound);
            stretch++
        ) {
            const [from, to] = [stretch, stretch + 1].map((part) => start.add(move.scale(part / stretches)));
            const [min, max] = [
                Vector3.Minimize(from, to).subtractInPlace(radius),
                Vector3.Maximize(from, to).addInPlace(radius),
            ];
            const triangles = this._surface.patches.trianglesIn(boxToLocal(min, max, this._space), true)!;
            const origin = trianglesToWorld(triangles, this._space);
            for (let at = 0; at < triangles.indices.length; at += 3) {
                const [a, b, c] = corners.map((corner, index) =>
                    corner.fromArray(triangles.positions, 3 * triangles.indices[at + index]).addInPlace(origin),
                );
                if (Math.min(a.y, b.y, c.y) > max.y || Math.max(a.y, b.y, c.y) < min.y) continue;
                // The collider works in a space where its ellipsoid is a unit sphere.
                collider._testTriangle(
                    0,
                    [],
                    c.divideInPlace(radius),
                    b.divideInPlace(radius),
                    a.divideInPlace(radius),
                    true,
                    this,
                );
            }
        }
        return this;
    }
}
