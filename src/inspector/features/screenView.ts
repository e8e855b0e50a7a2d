import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { Ray } from "@babylonjs/core/Culling/ray.js";
import { Vector2, Vector3 } from "@babylonjs/core/Maths/math.vector.js";

/** A camera's view at one moment. Places on the screen are in CSS pixels from the middle of the view, with y upwards. */
export class ScreenView {
    public readonly eye: Vector3;
    public readonly right: Vector3;
    public readonly up: Vector3;
    private readonly _forward: Vector3;
    private readonly _isOrthographic: boolean;
    /** The metres that a pixel covers, at a depth of one metre if there is perspective. */
    private readonly _pixelSize: number;

    public constructor(public readonly camera: Camera) {
        const engine = camera.getEngine();
        const projection = camera.getProjectionMatrix().m;
        const height = engine.getRenderHeight(true) * engine.getHardwareScalingLevel() * camera.viewport.height;
        this.right = camera.getDirection(Vector3.Right()).normalize();
        this.up = camera.getDirection(Vector3.Up()).normalize();
        this._forward = camera.getDirection(Vector3.Forward(camera.getScene().useRightHandedSystem)).normalize();
        this.eye = camera.globalPosition.clone();
        this._isOrthographic = projection[11] === 0;
        this._pixelSize = 2 / (Math.abs(projection[5]) * height);
    }

    public equals(other: ScreenView | undefined): boolean {
        if (other?._pixelSize !== this._pixelSize) return false;
        return other.eye.equals(this.eye) && other.right.equals(this.right) && other.up.equals(this.up);
    }

    public metresPerPixelAt(point: Vector3): number {
        return this._isOrthographic ? this._pixelSize : this._pixelSize * Math.abs(this._depthOf(point));
    }

    /** Undefined for a point that is not in front of the camera. */
    public project(point: Vector3): Vector2 | undefined {
        if (this._depthOf(point) <= this.camera.minZ) return undefined;
        const offset = point.subtract(this.eye);
        return new Vector2(offset.dot(this.right), offset.dot(this.up)).scaleInPlace(1 / this.metresPerPixelAt(point));
    }

    /** The place on the screen that a picking ray passes through. */
    public projectRay({ origin, direction }: Ray): Vector2 {
        return this.project(origin.add(direction.scale(100)))!;
    }

    /** Infinite for a point that is not in front of the camera. */
    public pixelsBetween(point: Vector3, place: Vector2): number {
        const projected = this.project(point);
        return projected ? Vector2.Distance(projected, place) : Infinity;
    }

    /** The point of a polyline that is nearest to a place on the screen. It lies after the vertex `index`. */
    public nearestOnLine(line: readonly Vector3[], place: Vector2): { index: number; point: Vector3; pixels: number } {
        const projected = line.map((point) => this.project(point));
        let nearest = { index: 0, point: line[0], pixels: Infinity };
        for (let index = 0; index + 1 < line.length; index++) {
            const from = projected[index];
            const along = from && projected[index + 1]?.subtract(from);
            if (!along) continue;
            const share = Math.min(Math.max(place.subtract(from).dot(along) / along.lengthSquared() || 0, 0), 1);
            const pixels = Vector2.Distance(from.add(along.scale(share)), place);
            if (pixels < nearest.pixels) nearest = { index, point: Vector3.Lerp(line[index], line[index + 1], share), pixels };
        }
        return nearest;
    }

    private _depthOf({ x, y, z }: Vector3): number {
        return (x - this.eye.x) * this._forward.x + (y - this.eye.y) * this._forward.y + (z - this.eye.z) * this._forward.z;
    }
}
