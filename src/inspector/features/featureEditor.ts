// Shows the selected feature's handles, and turns drags of them and of the gizmos into changes of its options.
import type { Ray } from "@babylonjs/core/Culling/ray.js";
import { Plane } from "@babylonjs/core/Maths/math.plane.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Subscriptions } from "../../babylon/subscriptions.js";
import type { FeatureOptions, StampFeatureOptions } from "../../plugins/features/model/featureOptions.js";
import type { GizmoMove, GizmoPlace } from "./gizmos.js";
import { drawFeature, handleAt, handleOnLine, handlesOf, type Handle } from "./handles.js";
import type { FeatureItem } from "./items.js";
import { outlineOf, type Outline } from "./outline.js";
import type { Drawing } from "./overlay.js";
import type { ScreenView } from "./screenView.js";
import { changePoint, hasHeight, insertPoint, moveBy, pinHeight, pointsOf, type Changes } from "./shapes.js";
import type { ShownGround } from "./shownGround.js";

/** Near the horizon, a pixel is many kilometres. So a pinned point goes at most this many times as far from the camera as it was. */
const FARTHEST_DRAG = 10;

interface Drag {
    /** The options when it began, with the point that it adds. */
    readonly start: FeatureOptions;
    /** The point that it moves. Undefined if it moves the whole feature. */
    readonly index: number | undefined;
    /** Where the pointer took hold. A gizmo keeps track of that itself. */
    readonly grip?: Vector3;
    /** The height at which the pointer moves, if it does not follow the ground. */
    readonly level?: number;
}

/** What was last worked out for drawing. */
interface Layout {
    readonly options: FeatureOptions;
    readonly outline: Outline;
    readonly view: ScreenView;
    readonly handles: Handle[];
    /** The highlights, as text. */
    readonly state: string;
    readonly drawing: Drawing;
}

export class FeatureEditor {
    private readonly _subscriptions = new Subscriptions();
    private _drag: Drag | undefined;
    /** The options that a drag asks for. The handles show them at once, and the ground follows. */
    private _wanted: FeatureOptions | undefined;
    private _hovered: Handle | undefined;
    private _layout: Layout | undefined;
    private _hasGroundChanged = false;

    public constructor(
        public readonly item: FeatureItem,
        public readonly ground: ShownGround,
    ) {
        const { terrain, feature } = item;
        this._subscriptions.add(terrain.onGroundChangedObservable, () => {
            this._hasGroundChanged = true;
        });
        this._subscriptions.add(terrain.onFeaturesChangedObservable, (changed) => {
            this._hasGroundChanged ||= changed.includes(feature);
        });
    }

    public get isDragging(): boolean {
        return this._drag !== undefined;
    }

    public drawingFor(view: ScreenView): Drawing {
        return this._layOut(view).drawing;
    }

    public gizmoPlaceFor(view: ScreenView): GizmoPlace | undefined {
        const { options, handles } = this._layOut(view);
        const index = this._drag ? this._drag.index : this.item.selectedPoint;
        const handle = handles.find((each) => each.role !== "new" && each.index === index);
        return handle && { position: handle.position, canRise: hasHeight(options, index), canTurn: options.kind === "stamp" };
    }

    /** A gizmo under the pointer hides the line, but not the handles. */
    public hover(ray: Ray, view: ScreenView, isOnGizmo: boolean): Handle | undefined {
        const { handles, outline } = this._layOut(view);
        const place = view.projectRay(ray);
        this._hovered = handleAt(place, handles, view) ?? (isOnGizmo ? undefined : handleOnLine(place, outline, view));
        return this._hovered;
    }

    /** Takes hold of a handle. With `movesWhole`, any handle moves the whole feature. */
    public press({ role, index, position }: Handle, ray: Ray, movesWhole: boolean): void {
        const options = this._options;
        const movesPoint = role !== "whole" && !movesWhole;
        const added = movesPoint && role === "new" ? insertPoint(options, index!, position) : undefined;
        const start = { ...options, ...added } as FeatureOptions;
        const level = movesPoint ? pointsOf(start)[index!].y : undefined;
        const grip = this._aim(ray, level) ?? position;
        this._drag = { start, index: movesPoint ? index : undefined, grip, level };
        this._hovered = undefined;
        this.item.refusal = "";
        this.item.selectedPoint = this._drag.index;
        if (added) this._change(added);
    }

    /** A point goes to the ground under the pointer. A pinned one keeps its height. */
    public drag(ray: Ray): void {
        const drag = this._drag;
        const target = drag?.grip && this._aim(ray, drag.level);
        if (!target) return;
        if (drag.index === undefined) this._change(moveBy(drag.start, target.subtract(drag.grip)));
        else this._change(changePoint(drag.start, drag.index, { x: target.x, z: target.z }));
    }

    public pressGizmo(): void {
        this._drag = { start: this._options, index: this.item.selectedPoint };
    }

    public dragGizmo({ sideways, y, turn }: GizmoMove): void {
        if (!this._drag) return;
        const { start, index } = this._drag;
        if (turn !== undefined) return this._change({ rotation: ((start as StampFeatureOptions).rotation ?? 0) + turn });
        if (y !== undefined) return this._change(pinHeight(start, index, y));
        if (index === undefined) return this._change(moveBy(start, sideways!));
        const { x, z } = pointsOf(start)[index];
        this._change(changePoint(start, index, { x: x + sideways!.x, z: z + sideways!.z }));
    }

    /** Ends the drag. The handles then go back to the last options that were accepted. */
    public async releaseAsync(isCancelled = false): Promise<void> {
        if (!this._drag) return;
        const wanted = this._wanted;
        this._drag = undefined;
        await this.item.finishAsync(isCancelled);
        if (this._wanted === wanted) this._wanted = undefined;
    }

    public dispose(): void {
        this._subscriptions.dispose();
        void this.item.finishAsync();
        this.item.selectedPoint = undefined;
        this.item.refusal = "";
    }

    private get _options(): FeatureOptions {
        return this._wanted ?? this.item.feature.options;
    }

    private _change(changes: Changes): void {
        this._wanted = { ...this._drag!.start, ...changes } as FeatureOptions;
        this.item.change(changes, this.ground.context);
    }

    private _aim(ray: Ray, level: number | undefined): Vector3 | undefined {
        if (level === undefined) return this.ground.raycast(ray);
        const distance = ray.intersectsPlane(new Plane(0, 1, 0, -level));
        const grip = this._drag?.grip;
        if (!distance || (grip && distance > FARTHEST_DRAG * grip.subtract(ray.origin).length())) return undefined;
        return ray.origin.add(ray.direction.scale(distance));
    }

    private _layOut(view: ScreenView): Layout {
        const last = this._layout;
        const options = this._options;
        const hasMoved = last?.options !== options || this._hasGroundChanged;
        const outline = hasMoved ? outlineOf(options, this.item.feature, this.ground) : last.outline;
        const keepsHandles = !hasMoved && view.equals(last.view);
        if (hasMoved) this._hovered = undefined;
        const highlights = {
            selectedPoint: this._drag ? this._drag.index : this.item.selectedPoint,
            hovered: this._hovered,
            isRefused: this._wanted !== undefined && this.item.refusal !== "",
        };
        const state = JSON.stringify(highlights);
        if (keepsHandles && state === last.state) return last;
        const handles = keepsHandles ? last.handles : handlesOf(options, outline, view);
        this._hasGroundChanged = false;
        this._layout = { options, outline, view, handles, state, drawing: drawFeature(options, outline, handles, highlights) };
        return this._layout;
    }
}
