/** An event with any number of listeners, for code that cannot use Babylon's `Observable`. */
export class Listeners<Value = void> {
    private readonly _listeners: ((value: Value) => void)[] = [];

    /** The listener stays for as long as the event's owner lives. */
    public add(listener: (value: Value) => void): void {
        this._listeners.push(listener);
    }

    public notify(value: Value): void {
        for (const listener of this._listeners) listener(value);
    }
}
