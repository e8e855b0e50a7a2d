// Lines and dots that keep their size on the screen. They are drawn over the scene, on a utility layer of their own.
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import { UtilityLayerRenderer } from "@babylonjs/core/Rendering/utilityLayerRenderer.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { ScreenView } from "./screenView.js";

export const COLORS = {
    line: new Color3(1, 0.72, 0.1),
    bridge: new Color3(0.75, 0.5, 1),
    hidden: new Color3(0.65, 0.65, 0.65),
    refused: new Color3(1, 0.2, 0.15),
    point: new Color3(1, 1, 1),
    selected: new Color3(0.2, 0.65, 1),
    /** A dark rim keeps the rest visible on snow. */
    rim: new Color3(0.08, 0.08, 0.1),
};

const RIM_PIXELS = 1;
const CORNERS = { disc: 16, diamond: 4 };

/** Its width is in pixels. */
export interface Line {
    points: readonly Vector3[];
    color: Color3;
    width: number;
}

/** Its radius is in pixels. */
export interface Dot {
    position: Vector3;
    color: Color3;
    radius: number;
    shape?: keyof typeof CORNERS;
}

export interface Drawing {
    lines: Line[];
    dots: Dot[];
}

/** Gathers triangles that face the camera. Their positions are relative to it, which keeps them precise far from the origin. */
class Triangles {
    public readonly positions: number[] = [];
    public readonly colors: number[] = [];
    public readonly indices: number[] = [];

    public constructor(private readonly _view: ScreenView) {}

    public addLine({ points, color, width }: Line): void {
        const projected = points.map((point) => this._view.project(point));
        for (let at = 0; at + 1 < points.length; at++) {
            const from = projected[at];
            const along = from && projected[at + 1]?.subtract(from);
            if (!along) continue;
            const { x, y } = along.normalize().scaleInPlace(width / 2);
            // Each segment overlaps the next a little, which closes the gap at a bend.
            const first = this._addVertex(points[at], -y - x / 2, x - y / 2, color);
            this._addVertex(points[at], y - x / 2, -x - y / 2, color);
            this._addVertex(points[at + 1], y + x / 2, -x + y / 2, color);
            this._addVertex(points[at + 1], -y + x / 2, x + y / 2, color);
            this._addFan(first, 4);
        }
    }

    public addDot({ position, color, radius, shape = "disc" }: Dot): void {
        if (!this._view.project(position)) return;
        const first = this.positions.length / 3;
        const corners = CORNERS[shape];
        const reach = radius / Math.cos(Math.PI / corners);
        for (let corner = 0; corner < corners; corner++) {
            const angle = (2 * Math.PI * corner) / corners;
            this._addVertex(position, reach * Math.cos(angle), reach * Math.sin(angle), color);
        }
        this._addFan(first, corners);
    }

    /** Adds a vertex that is `x` and `y` pixels from a point, and returns its index. */
    private _addVertex(point: Vector3, x: number, y: number, { r, g, b }: Color3): number {
        const { eye, right, up } = this._view;
        const size = this._view.metresPerPixelAt(point);
        this.positions.push(
            point.x - eye.x + size * (x * right.x + y * up.x),
            point.y - eye.y + size * (x * right.y + y * up.y),
            point.z - eye.z + size * (x * right.z + y * up.z),
        );
        this.colors.push(r, g, b, 1);
        return this.positions.length / 3 - 1;
    }

    private _addFan(first: number, corners: number): void {
        for (let corner = 2; corner < corners; corner++) this.indices.push(first, first + corner - 1, first + corner);
    }
}

export class Overlay {
    public readonly layer: UtilityLayerRenderer;
    private readonly _mesh: Mesh;
    private _drawing: Drawing | undefined;

    public constructor(scene: Scene) {
        this.layer = new UtilityLayerRenderer(scene, true, true);
        const material = new StandardMaterial("feature handles", this.layer.utilityLayerScene);
        material.disableLighting = true;
        material.emissiveColor = Color3.White();
        material.backFaceCulling = false;
        // Later triangles then cover earlier ones.
        material.disableDepthWrite = true;
        this._mesh = new Mesh("feature handles", this.layer.utilityLayerScene);
        this._mesh.material = material;
        this._mesh.isPickable = false;
        this._mesh.alwaysSelectAsActiveMesh = true;
    }

    /** Draws the layer. Give the same drawing for as long as neither it nor the view changes. */
    public render(drawing: Drawing, view: ScreenView): void {
        if (drawing !== this._drawing) this._build(drawing, view);
        this._drawing = drawing;
        for (const mesh of this.layer.utilityLayerScene.meshes) mesh.layerMask = view.camera.layerMask;
        this.layer.setRenderCamera(view.camera);
        this.layer.render();
    }

    public dispose(): void {
        this.layer.dispose();
    }

    private _build({ lines, dots }: Drawing, view: ScreenView): void {
        const triangles = new Triangles(view);
        for (const line of lines) triangles.addLine({ ...line, color: COLORS.rim, width: line.width + 2 * RIM_PIXELS });
        for (const line of lines) triangles.addLine(line);
        for (const dot of dots) {
            triangles.addDot({ ...dot, color: COLORS.rim, radius: dot.radius + 1.5 * RIM_PIXELS });
            triangles.addDot(dot);
        }
        const { positions, colors, indices } = triangles;
        this._mesh.setEnabled(indices.length > 0);
        if (indices.length > 0) Object.assign(new VertexData(), { positions, colors, indices }).applyToMesh(this._mesh);
        this._mesh.position.copyFrom(view.eye);
    }
}
