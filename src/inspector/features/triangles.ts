import type { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { ScreenView } from "./screenView.js";

/**
 * Gathers triangles that face the camera, in arrays that are used again for each drawing. Positions are relative to the camera,
 * which keeps them precise far from the origin.
 */
export class Triangles {
    public readonly positions: Float32Array;
    public readonly colors: Float32Array;
    public readonly indices: Uint32Array;
    public indexCount = 0;
    private _vertexCount = 0;

    /** `capacity` is the most vertices that it can hold. */
    public constructor(public readonly capacity: number) {
        this.positions = new Float32Array(3 * capacity);
        this.colors = new Float32Array(4 * capacity).fill(1);
        this.indices = new Uint32Array(3 * capacity);
    }

    public clear(): void {
        this._vertexCount = 0;
        this.indexCount = 0;
    }

    /** It takes four vertices for each segment. The width is in pixels. */
    public addLine(view: ScreenView, points: readonly Vector3[], width: number, color: Color3): void {
        const projected = points.map((point) => view.project(point));
        for (let at = 0; at + 1 < points.length; at++) {
            const from = projected[at];
            const along = from && projected[at + 1]?.subtract(from);
            if (!along) continue;
            const { x, y } = along.normalize().scaleInPlace(width / 2);
            // Each segment overlaps the next a little, which closes the gap at a bend.
            this._addVertex(view, points[at], -y - x / 2, x - y / 2, color);
            this._addVertex(view, points[at], y - x / 2, -x - y / 2, color);
            this._addVertex(view, points[at + 1], y + x / 2, -x + y / 2, color);
            this._addVertex(view, points[at + 1], -y + x / 2, x + y / 2, color);
            this._joinLast(4);
        }
    }

    /** Adds a regular polygon, whose sides are `radius` pixels from its centre. */
    public addPolygon(view: ScreenView, center: Vector3, radius: number, corners: number, color: Color3): void {
        if (!view.project(center)) return;
        const reach = radius / Math.cos(Math.PI / corners);
        for (let corner = 0; corner < corners; corner++) {
            const angle = (2 * Math.PI * corner) / corners;
            this._addVertex(view, center, reach * Math.cos(angle), reach * Math.sin(angle), color);
        }
        this._joinLast(corners);
    }

    /** Adds a vertex that is `x` and `y` pixels from a point. */
    private _addVertex(view: ScreenView, point: Vector3, x: number, y: number, color: Color3): void {
        const { eye, right, up } = view;
        const size = view.metresPerPixelAt(point);
        const at = this._vertexCount++;
        this.positions[3 * at] = point.x - eye.x + size * (x * right.x + y * up.x);
        this.positions[3 * at + 1] = point.y - eye.y + size * (x * right.y + y * up.y);
        this.positions[3 * at + 2] = point.z - eye.z + size * (x * right.z + y * up.z);
        color.toArray(this.colors, 4 * at);
    }

    /** Makes a fan of triangles from the last vertices. */
    private _joinLast(corners: number): void {
        const first = this._vertexCount - corners;
        for (let corner = 2; corner < corners; corner++) {
            this.indices[this.indexCount++] = first;
            this.indices[this.indexCount++] = first + corner - 1;
            this.indices[this.indexCount++] = first + corner;
        }
    }
}
