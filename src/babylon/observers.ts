import { EventState, type Observable } from "@babylonjs/core/Misc/observable.js";

/** Like `notifyObservers`, except that an observer that throws does not stop the later ones. */
export function notifyEachObserver<Event>(observable: Observable<Event>, event: Event, onError: (error: unknown) => void): void {
    const state = new EventState(-1);
    for (const observer of observable.observers) {
        if (observer._willBeUnregistered || state.skipNextObservers) continue;
        if (observer.unregisterOnNextCall) observable.remove(observer);
        try {
            observer.callback.call(observer.scope, event, state);
        } catch (error) {
            onError(error);
        }
    }
}
