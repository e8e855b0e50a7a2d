// Babylon's built-in collisions have no public way to be given triangles.
import type { Collider } from "@babylonjs/core/Collisions/collider.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";

/** A move is tested in segments of about this many radii, so that a long diagonal one reads a strip of ground and not a square. */
const RADII_PER_SEGMENT = 32;
const MAX_SEGMENTS = 1024;

/** Triangles along the world's axes. Their positions are measured from `origin`, which keeps them precise. */
export interface WorldTriangles {
    positions: ArrayLike<number>;
    indices: ArrayLike<number>;
    origin: Vector3;
}

/** A mesh that `moveWithCollisions` and cameras collide with. It has no geometry, and is asked for triangles as they are needed. */
export abstract class CollidingMesh extends Mesh {
    public override _checkCollision(collider: Collider): this {
        const radius = collider._radius;
        const move = (collider["_velocity"] as Vector3).multiply(radius);
        const radii = Math.hypot(move.x / radius.x, move.z / radius.z);
        const segments = Math.min(Math.ceil(radii / RADII_PER_SEGMENT) || 1, MAX_SEGMENTS);
        for (let segment = 0; segment < segments; segment++) {
            const from = collider._basePointWorld.add(move.scale(segment / segments));
            const to = collider._basePointWorld.add(move.scale((segment + 1) / segments));
            this._collideIn(
                Vector3.Minimize(from, to).subtractInPlace(radius),
                Vector3.Maximize(from, to).addInPlace(radius),
                collider,
            );
            if (collider.collidedMesh === this && collider.collisionFound) break;
        }
        return this;
    }

    /** At least those triangles that touch a box in the world. */
    protected abstract _trianglesIn(min: Vector3, max: Vector3): WorldTriangles;

    private _collideIn(min: Vector3, max: Vector3, collider: Collider): void {
        const { positions, indices, origin } = this._trianglesIn(min, max);
        const corners = [new Vector3(), new Vector3(), new Vector3()];
        const [a, b, c] = corners;
        for (let at = 0; at < indices.length; at += 3) {
            corners.forEach((corner, index) =>
                corner.fromArray(positions as number[], 3 * indices[at + index]).addInPlace(origin),
            );
            if (Math.min(a.y, b.y, c.y) > max.y || Math.max(a.y, b.y, c.y) < min.y) continue;
            // The collider works in a space where its ellipsoid is a unit sphere.
            for (const corner of corners) corner.divideInPlace(collider._radius);
            collider._testTriangle(0, [], c, b, a, true, this);
        }
    }
}
