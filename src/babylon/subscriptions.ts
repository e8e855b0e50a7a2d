import type { Observable } from "@babylonjs/core/Misc/observable.js";

/** Observers on the host's objects, to be removed together. */
export class Subscriptions {
    private readonly _removals: (() => void)[] = [];

    public add<Event>(observable: Observable<Event>, callback: (event: Event) => void): void {
        const observer = observable.add(callback);
        // `observer.remove()` would make a notification that is under way skip the host's next observer.
        this.defer(() => observable.remove(observer));
    }

    /** For anything else that must be undone with them. */
    public defer(remove: () => void): void {
        this._removals.push(remove);
    }

    public dispose(): void {
        for (const remove of this._removals.splice(0)) remove();
    }
}
