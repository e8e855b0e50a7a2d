import type { Box } from "../../../core/box.js";
import type { Point } from "../../../core/point.js";
import type { Frustum } from "../../../core/tree/frustum.js";

/** The camera may move this many world metres, and turn by this many radians, before the patches are listed again. */
const SLACK = { move: 0.4, turn: 0.06 };
/** The sides of a frustum, which are the first four of its planes. Grass is too near to need the far one. */
const SIDES = 4;

/** A camera's view with some room round it, so that what is listed for it stays right for several frames. */
export class PaddedView {
    /** The camera, in the terrain's own space. */
    public readonly camera: Point = { x: Infinity, y: Infinity, z: Infinity };
    /** For each side: its inward normal in world units, and its distance from the camera. */
    private readonly _sides = new Float64Array(4 * SIDES);
    private readonly _candidate = new Float64Array(4 * SIDES);
    private _scale: Readonly<Point> = { x: 1, y: 1, z: 1 };

    public copyFrom(frustum: Frustum, camera: Readonly<Point>, scale: Readonly<Point>): void {
        Object.assign(this.camera, camera);
        this._scale = scale;
        this._readSides(frustum, this._sides);
    }

    /** Whether another view lies within the room. */
    public holds(frustum: Frustum, camera: Readonly<Point>): boolean {
        const { _scale: scale, _sides: sides, _candidate: other } = this;
        const x = (camera.x - this.camera.x) * scale.x;
        const y = (camera.y - this.camera.y) * scale.y;
        const z = (camera.z - this.camera.z) * scale.z;
        if (x * x + y * y + z * z > SLACK.move ** 2) return false;
        this._readSides(frustum, other);
        for (let at = 0; at < sides.length; at += 4) {
            const cosine = sides[at] * other[at] + sides[at + 1] * other[at + 1] + sides[at + 2] * other[at + 2];
            if (cosine < Math.cos(SLACK.turn) || other[at + 3] - sides[at + 3] > SLACK.move) return false;
        }
        return true;
    }

    /** The least world metres from a box to anywhere that the camera may move to. */
    public distanceTo(box: Box): number {
        const { camera, _scale: scale } = this;
        const x = Math.max(box.minX - camera.x, camera.x - box.maxX, 0) * scale.x;
        const y = Math.max(box.minY - camera.y, camera.y - box.maxY, 0) * scale.y;
        const z = Math.max(box.minZ - camera.z, camera.z - box.maxZ, 0) * scale.z;
        return Math.max(Math.sqrt(x * x + y * y + z * z) - SLACK.move, 0);
    }

    /** Whether anything within `reach` world metres of a box may be seen. */
    public sees(box: Box, reach: number): boolean {
        const { camera, _scale: scale, _sides: sides } = this;
        for (let at = 0; at < sides.length; at += 4) {
            // The corner that lies farthest inside this side.
            const x = ((sides[at] > 0 ? box.maxX : box.minX) - camera.x) * scale.x;
            const y = ((sides[at + 1] > 0 ? box.maxY : box.minY) - camera.y) * scale.y;
            const z = ((sides[at + 2] > 0 ? box.maxZ : box.minZ) - camera.z) * scale.z;
            const inside = sides[at] * x + sides[at + 1] * y + sides[at + 2] * z + sides[at + 3] + reach + SLACK.move;
            if (inside < 0 && inside * inside > SLACK.turn ** 2 * (x * x + y * y + z * z)) return false;
        }
        return true;
    }

    private _readSides({ planes }: Frustum, sides: Float64Array): void {
        const { camera, _scale: scale } = this;
        for (let at = 0; at < sides.length; at += 4) {
            const x = planes[at] / scale.x;
            const y = planes[at + 1] / scale.y;
            const z = planes[at + 2] / scale.z;
            const length = Math.sqrt(x * x + y * y + z * z);
            sides[at] = x / length;
            sides[at + 1] = y / length;
            sides[at + 2] = z / length;
            sides[at + 3] =
                (planes[at] * camera.x + planes[at + 1] * camera.y + planes[at + 2] * camera.z + planes[at + 3]) / length;
        }
    }
}
