import type { Scene } from "@babylonjs/core/scene.js";
import { Subscriptions } from "../babylon/subscriptions.js";

/** Milliseconds without a frame, after which the clock ticks from a timer. */
const FRAME_TIMEOUT = 50;
/** Milliseconds between the ticks of that timer. */
const TIMER_INTERVAL = 2;

interface Waiter {
    isDone(): boolean;
    resolve(): void;
}

/** Ticks once a frame, before anything is drawn. While someone waits and no frames come, it ticks from a timer. */
export class FrameClock {
    private readonly _subscriptions = new Subscriptions();
    private readonly _waiters = new Set<Waiter>();
    private _frameId = -1;
    private _framesSeen = 0;
    private _timer: ReturnType<typeof setTimeout> | undefined;
    private _isContextLost = false;
    private _isDisposed = false;

    public constructor(
        scene: Scene,
        private readonly _onTick: (isFrame: boolean) => void,
    ) {
        // This fires after the host's onBeforeRender code has moved the cameras, and then again for each camera.
        this._subscriptions.add(scene.onBeforeRenderTargetsRenderObservable, () => {
            if (scene.getFrameId() === this._frameId) return;
            this._frameId = scene.getFrameId();
            this._framesSeen++;
            this._tick(true);
        });
        this._subscriptions.add(scene.getEngine().onContextLostObservable, () => {
            this._isContextLost = true;
        });
        this._subscriptions.add(scene.getEngine().onContextRestoredObservable, () => {
            this._isContextLost = false;
        });
    }

    /** Resolves after the first tick at which `isDone` holds, or on dispose. `atOnce` does not wait to see whether frames come. */
    public untilAsync(isDone: () => boolean, atOnce = false): Promise<void> {
        if (this._isDisposed) return Promise.resolve();
        return new Promise((resolve) => {
            this._waiters.add({ isDone, resolve });
            this._schedule(atOnce ? 0 : FRAME_TIMEOUT);
        });
    }

    public dispose(): void {
        this._isDisposed = true;
        this._subscriptions.dispose();
        clearTimeout(this._timer);
        for (const waiter of this._waiters) waiter.resolve();
        this._waiters.clear();
    }

    private _schedule(delay: number): void {
        const framesSeen = this._framesSeen;
        this._timer ??= setTimeout(() => {
            this._timer = undefined;
            const isStalled = this._framesSeen === framesSeen;
            if (isStalled) this._tick(false);
            if (this._waiters.size > 0) this._schedule(isStalled ? TIMER_INTERVAL : FRAME_TIMEOUT);
        }, delay);
    }

    private _tick(isFrame: boolean): void {
        if (this._isContextLost) return;
        this._onTick(isFrame);
        if (this._waiters.size === 0) return;
        for (const waiter of this._waiters) {
            if (!waiter.isDone()) continue;
            this._waiters.delete(waiter);
            waiter.resolve();
        }
    }
}
