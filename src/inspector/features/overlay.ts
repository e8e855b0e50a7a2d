// Lines and dots that keep their size on the screen. They are drawn over the scene, on a utility layer of their own.
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import { UtilityLayerRenderer } from "@babylonjs/core/Rendering/utilityLayerRenderer.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { ScreenView } from "./screenView.js";
import { Triangles } from "./triangles.js";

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
const SPARE_VERTICES = 512;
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

export class Overlay {
    public readonly layer: UtilityLayerRenderer;
    private readonly _mesh: Mesh;
    private _triangles: Triangles | undefined;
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
        const lineVertices = lines.reduce((sum, { points }) => sum + 4 * points.length, 0);
        // Everything is drawn twice, first as its rim.
        const triangles = this._reserve(2 * (lineVertices + CORNERS.disc * dots.length));
        for (const { points, width } of lines) triangles.addLine(view, points, width + 2 * RIM_PIXELS, COLORS.rim);
        for (const { points, width, color } of lines) triangles.addLine(view, points, width, color);
        for (const { position, radius, color, shape = "disc" } of dots) {
            triangles.addPolygon(view, position, radius + 1.5 * RIM_PIXELS, CORNERS[shape], COLORS.rim);
            triangles.addPolygon(view, position, radius, CORNERS[shape], color);
        }
        const mesh = this._mesh;
        mesh.updateVerticesData("position", triangles.positions);
        mesh.updateVerticesData("color", triangles.colors);
        mesh.updateIndices(triangles.indices, 0, true);
        mesh.subMeshes[0].indexCount = triangles.indexCount;
        mesh.setEnabled(triangles.indexCount > 0);
        mesh.position.copyFrom(view.eye);
    }

    /** Gives empty arrays with room for this many vertices. The mesh gets new buffers only when the drawing outgrows them. */
    private _reserve(vertexCount: number): Triangles {
        if (!this._triangles || this._triangles.capacity < vertexCount) {
            this._triangles = new Triangles(vertexCount + SPARE_VERTICES);
            const { positions, colors, indices } = this._triangles;
            Object.assign(new VertexData(), { positions, colors, indices }).applyToMesh(this._mesh, true);
        }
        this._triangles.clear();
        return this._triangles;
    }
}
