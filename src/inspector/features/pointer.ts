// Tells clicks from drags, and keeps the camera still while a handle is dragged.
import { PointerEventTypes, type PointerInfoPre } from "@babylonjs/core/Events/pointerEvents.js";
import { Vector2 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";

/** A press that moves farther than this many pixels is a drag. */
const CLICK_PIXELS = 4;
const DOUBLE_CLICK_MS = 500;

export interface PointerListener {
    /** The primary button went down. Returning true takes the whole drag, and the camera gets none of it. */
    onPress(isDouble: boolean, hasShift: boolean): boolean;
    onDrag(): void;
    onRelease(): void;
    /** A press that was not taken has ended where it began. Returning true keeps the tap from the host and the camera. */
    onClick(isDouble: boolean): boolean;
    /** The pointer moved with no button down. */
    onHover(): void;
}

interface Press {
    readonly pointerId: number;
    readonly position: Vector2;
    readonly time: number;
    readonly isDouble: boolean;
    isTaken: boolean;
    hasMoved: boolean;
}

export class Pointer {
    /** In CSS pixels on the canvas. */
    public position: Vector2 | undefined;
    private _press: Press | undefined;
    private _lastClick: Press | undefined;
    private _hidesTap = false;
    private readonly _observer;

    public constructor(
        private readonly _scene: Scene,
        private readonly _listener: PointerListener,
    ) {
        this._observer = _scene.onPrePointerObservable.add((info) => this._onPointer(info));
    }

    /** A utility layer puts itself first when it is made. The handles lie over its gizmos, and must come before it. */
    public goFirst(): void {
        this._scene.onPrePointerObservable.makeObserverTopPriority(this._observer);
    }

    public dispose(): void {
        this._scene.onPrePointerObservable.remove(this._observer);
    }

    private _onPointer(info: PointerInfoPre): void {
        const { type, event, localPosition } = info;
        const press = this._press;
        if (type === PointerEventTypes.POINTERTAP || type === PointerEventTypes.POINTERDOUBLETAP) {
            // A double tap would send an ArcRotateCamera back to where it started.
            info.skipOnPointerObservable ||= this._hidesTap;
            return;
        }
        const { pointerId, timeStamp, shiftKey, button, buttons } = event as PointerEvent;
        if (type === PointerEventTypes.POINTERWHEEL) return;
        if (press && pointerId !== press.pointerId) {
            // A second finger makes a gesture for the camera.
            press.hasMoved ||= !press.isTaken;
            return;
        }
        const position = new Vector2(localPosition.x, localPosition.y);
        this.position = position;
        if (!press) {
            this._hidesTap = false;
            // A locked pointer aims for the game, and has no place on the canvas.
            if (this._scene.getEngine().isPointerLock) return;
            if (type === PointerEventTypes.POINTERDOWN && button === 0) this._begin(pointerId, position, timeStamp, shiftKey);
            else if (type === PointerEventTypes.POINTERMOVE && !buttons) this._listener.onHover();
            info.skipOnPointerObservable ||= this._press?.isTaken ?? false;
            return;
        }
        // The camera must still get the release of any other button.
        if (type === PointerEventTypes.POINTERUP && button !== 0) return;
        info.skipOnPointerObservable ||= press.isTaken;
        press.hasMoved ||= Vector2.Distance(position, press.position) > CLICK_PIXELS;
        // The button may have been released outside the canvas.
        if (type === PointerEventTypes.POINTERUP || buttons === 0) this._end(press);
        else if (press.isTaken && press.hasMoved) this._listener.onDrag();
    }

    private _begin(pointerId: number, position: Vector2, time: number, hasShift: boolean): void {
        const last = this._lastClick;
        const isDouble =
            !!last && time - last.time < DOUBLE_CLICK_MS && Vector2.Distance(position, last.position) <= CLICK_PIXELS;
        const isTaken = this._listener.onPress(isDouble, hasShift);
        this._press = { pointerId, position, time, isDouble, isTaken, hasMoved: false };
    }

    private _end(press: Press): void {
        this._press = undefined;
        this._lastClick = press.hasMoved ? undefined : press;
        if (press.isTaken) this._listener.onRelease();
        else if (!press.hasMoved) this._hidesTap = this._listener.onClick(press.isDouble);
    }
}
