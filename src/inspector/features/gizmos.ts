// Babylon's gizmos, on the selected point or on the whole feature.
import { AxisDragGizmo } from "@babylonjs/core/Gizmos/axisDragGizmo.js";
import { PlaneRotationGizmo } from "@babylonjs/core/Gizmos/planeRotationGizmo.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { UtilityLayerRenderer } from "@babylonjs/core/Rendering/utilityLayerRenderer.js";

const THICKNESS = 2;

/** How far a gizmo has been dragged since it was taken hold of. Only one member is set. */
export interface GizmoMove {
    sideways?: Vector3;
    /** The height that it has reached. */
    y?: number;
    /** Radians about y. */
    turn?: number;
}

export interface GizmoPlace {
    position: Vector3;
    canRise: boolean;
    canTurn: boolean;
}

export interface GizmoListener {
    onStart(): void;
    onMove(move: GizmoMove): void;
    onEnd(): void;
}

export class Gizmos {
    private readonly _anchor: TransformNode;
    private readonly _start = new Vector3();
    private readonly _levelArrows: AxisDragGizmo[];
    private readonly _upArrow: AxisDragGizmo;
    private readonly _ring: PlaneRotationGizmo;

    public constructor(layer: UtilityLayerRenderer, listener: GizmoListener) {
        const anchor = new TransformNode("feature gizmos", layer.utilityLayerScene);
        const arrow = (axis: Vector3, color: Color3): AxisDragGizmo => new AxisDragGizmo(axis, color, layer, null, THICKNESS);
        this._anchor = anchor;
        this._levelArrows = [arrow(Vector3.Right(), Color3.Red()), arrow(Vector3.Forward(), Color3.Blue())];
        this._upArrow = arrow(Vector3.Up(), Color3.Green());
        this._ring = new PlaneRotationGizmo(Vector3.Up(), Color3.Green(), layer, 32, null, false, THICKNESS);
        this._ring.scaleRatio = 1.6;
        for (const gizmo of this._all) {
            const { dragBehavior } = gizmo;
            gizmo.updateGizmoRotationToMatchAttachedMesh = false;
            dragBehavior.dragButtons = [0];
            // The layer keeps the press from the camera, so the host's controls can be left attached.
            dragBehavior.detachCameraControls = false;
            dragBehavior.onDragStartObservable.add(() => {
                this._start.copyFrom(anchor.position);
                listener.onStart();
            });
            dragBehavior.onDragObservable.add(() => listener.onMove(this._moveOf(gizmo)));
            dragBehavior.onDragEndObservable.add(() => listener.onEnd());
        }
    }

    public get isHovered(): boolean {
        return this._all.some((gizmo) => gizmo.attachedNode && gizmo.isHovered);
    }

    /** With no place, they are hidden. */
    public show(place: GizmoPlace | undefined): void {
        if (place && this._all.some(({ dragBehavior }) => dragBehavior.dragging)) return;
        const attach = (gizmo: AxisDragGizmo | PlaneRotationGizmo, isShown: boolean | undefined): void => {
            const node = isShown ? this._anchor : null;
            if (gizmo.attachedNode !== node) gizmo.attachedNode = node;
        };
        for (const arrow of this._levelArrows) attach(arrow, place !== undefined);
        attach(this._upArrow, place?.canRise);
        attach(this._ring, place?.canTurn);
        if (!place) return this.release();
        this._anchor.position.copyFrom(place.position);
        this._anchor.rotationQuaternion = Quaternion.Identity();
        this._anchor.computeWorldMatrix(true);
    }

    /** Ends a drag, as if the button had been released. */
    public release(): void {
        for (const { dragBehavior } of this._all) dragBehavior.releaseDrag();
    }

    public dispose(): void {
        for (const gizmo of this._all) gizmo.dispose();
        this._anchor.dispose();
    }

    private get _all(): (AxisDragGizmo | PlaneRotationGizmo)[] {
        return [...this._levelArrows, this._upArrow, this._ring];
    }

    private _moveOf(gizmo: AxisDragGizmo | PlaneRotationGizmo): GizmoMove {
        const { position, rotationQuaternion } = this._anchor;
        if (gizmo === this._ring) return { turn: rotationQuaternion!.toEulerAngles().y };
        return gizmo === this._upArrow ? { y: position.y } : { sideways: position.subtract(this._start) };
    }
}
