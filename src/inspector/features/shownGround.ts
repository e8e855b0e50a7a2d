// The ground as the user sees it. Queries ignore the preview of far ground, but a long road is laid from far above.
import { Ray } from "@babylonjs/core/Culling/ray.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Place } from "../../plugins/features/geometry/points.js";
import { ChunkMesh } from "../../rendering/chunkMesh.js";
import type { TerrainContext } from "../../terrain/plugin.js";

/** At most this many heights of preview ground are remembered. */
const MAX_REMEMBERED = 20_000;
/** A ray that looks for the ground starts this many metres above it. */
const CLEARANCE = 10;

export class ShownGround {
    private readonly _previewHeights = new Map<string, number>();

    public constructor(public readonly context: TerrainContext) {}

    /** Where a ray first meets the ground. */
    public raycast(ray: Ray): Vector3 | undefined {
        const exact = this.context.node.raycast(ray);
        return this._raycastPreview(ray, exact?.distance ?? Infinity) ?? exact?.point;
    }

    /** It is quick, and gives nothing on preview ground. */
    public exactHeightAt({ x, z }: Place): number | undefined {
        return this.context.node.getHeightAtCoordinates(x, z);
    }

    /** On preview ground, the first call for each place tests a whole chunk's triangles. */
    public heightAt(place: Place): number | undefined {
        const key = `${place.x} ${place.z}`;
        const known = this.exactHeightAt(place) ?? this._previewHeights.get(key);
        if (known !== undefined) return known;
        const top = this._drawnChunks().reduce((most, mesh) => Math.max(most, boxOf(mesh).maximumWorld.y), -Infinity);
        const down = new Ray(new Vector3(place.x, top + CLEARANCE, place.z), Vector3.Down());
        const height = this._raycastPreview(down, Infinity)?.y;
        if (this._previewHeights.size >= MAX_REMEMBERED) this._previewHeights.clear();
        if (height !== undefined) this._previewHeights.set(key, height);
        return height;
    }

    private _drawnChunks(): ChunkMesh[] {
        // Ground that cannot be held exact is exact everywhere.
        if (!this.context.ground.surface.hold) return [];
        return this.context.node.getChildMeshes(true, (node): node is ChunkMesh => node instanceof ChunkMesh && node.isEnabled());
    }

    private _raycastPreview(ray: Ray, maxDistance: number): Vector3 | undefined {
        const crossed = this._drawnChunks().flatMap((mesh) => {
            const { minimumWorld, maximumWorld } = boxOf(mesh);
            const gap = Vector3.Distance(Vector3.Clamp(ray.origin, minimumWorld, maximumWorld), ray.origin);
            return ray.intersectsBoxMinMax(minimumWorld, maximumWorld) ? { mesh, gap } : [];
        });
        let nearest: Vector3 | undefined;
        for (const { mesh, gap } of crossed.sort((first, second) => first.gap - second.gap)) {
            if (gap > maxDistance) break;
            const point = raycastChunk(ray, mesh);
            const distance = point ? Vector3.Distance(point, ray.origin) : Infinity;
            if (!point || distance >= maxDistance || this.context.node.isExactAt(point.x, point.z)) continue;
            nearest = point;
            maxDistance = distance;
        }
        return nearest;
    }
}

function boxOf(mesh: ChunkMesh): { minimumWorld: Vector3; maximumWorld: Vector3 } {
    mesh.computeWorldMatrix();
    return mesh.getBoundingInfo().boundingBox;
}

/** A chunk refuses Babylon's own picking, so its triangles are tested here. */
function raycastChunk(ray: Ray, mesh: ChunkMesh): Vector3 | undefined {
    const toWorld = mesh.getWorldMatrix();
    const local = Ray.Transform(ray, Matrix.Invert(toWorld));
    const positions = mesh.getVerticesData("position")!;
    const indices = mesh.getIndices()!;
    const first = new Vector3();
    const second = new Vector3();
    const third = new Vector3();
    let nearest = Infinity;
    for (let at = 0; at < mesh.subMeshes[0].indexCount; at += 3) {
        first.fromArray(positions, 3 * indices[at]);
        second.fromArray(positions, 3 * indices[at + 1]);
        third.fromArray(positions, 3 * indices[at + 2]);
        const distance = local.intersectsTriangle(first, second, third)?.distance ?? Infinity;
        if (distance >= 0) nearest = Math.min(nearest, distance);
    }
    if (nearest === Infinity) return undefined;
    return Vector3.TransformCoordinates(local.origin.add(local.direction.scale(nearest)), toWorld);
}
