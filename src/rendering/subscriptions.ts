import type { Observable } from "@babylonjs/core/Misc/observable.js";

/** Observers on the host's objects, to be removed together. */
export class Subscriptions {
    private readonly _observers: { remove(): void }[] = [];

    public add<Event>(observable: Observable<Event>, callback: (event: Event) => void): void {
        this._observers.push(observable.add(callback));
    }

    /** For anything else that must be undone with them. */
    public defer(remove: () => void): void {
        this._observers.push({ remove });
    }

    public dispose(): void {
        for (const observer of this._observers.splice(0)) observer.remove();
    }
}
