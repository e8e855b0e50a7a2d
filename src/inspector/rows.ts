// A pane is a list of rows as plain data. The list is polled a few times a second, and drawn again if it has changed.
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import type { InspectorRow } from "../terrain/inspectorRows.js";
import type { Component, InspectorApi } from "./inspectorApi.js";

const TEXT_STYLES = {
    heading: { fontWeight: 600, margin: "12px 0 4px" },
    note: { opacity: 0.8, fontSize: 12, margin: "4px 0" },
    warning: { fontSize: 12, margin: "6px 0", padding: "2px 8px", borderLeft: "3px solid #eaa300" },
};

/** Each row's label, numbered where several rows share one. */
function keysOf(rows: InspectorRow[]): string[] {
    const counts = new Map<string, number>();
    return rows.map(({ label }) => {
        counts.set(label, (counts.get(label) ?? 0) + 1);
        return `${counts.get(label)} ${label}`;
    });
}

/** Draws rows with the Inspector's controls. */
export class RowPainter {
    private readonly _onChanged = new Observable<void>();
    /** The error from the last change, if it failed, and the row under which to show it. */
    private _fault: { context: object; label: string; message: string } | undefined;

    /** While the pointer is down in a pane, this holds the `finish` of the row that it has changed. */
    private _press: { finish?: () => unknown } | undefined;

    public constructor(private readonly _api: InspectorApi) {}

    /** Draws each pane again if its rows have changed. */
    public refresh(): void {
        this._onChanged.notifyObservers();
    }

    public component<Context extends object>(
        rowsOf: (context: Context) => InspectorRow[],
        fixed?: Context,
    ): Component<{ context: Context }> {
        const { inspector, createElement } = this._api;
        const shownFor = (context: Context): InspectorRow[] =>
            rowsOf(context).flatMap((row): InspectorRow[] =>
                this._fault?.context === context && this._fault.label === row.label
                    ? [row, { kind: "note", label: this._fault.message }]
                    : [row],
            );
        // The Inspector's hook needs the same function on every render.
        const readers = new WeakMap<Context, () => string>();
        return (props) => {
            const context = fixed ?? props.context;
            if (!readers.has(context)) readers.set(context, () => JSON.stringify(shownFor(context)));
            inspector.useObservableState(readers.get(context)!, this._onChanged);
            const rows = shownFor(context);
            const keys = keysOf(rows);
            // React matches the children by their keys, so a control survives a warning that appears above it.
            const controls = rows.map((row, index) => this._draw(context, row, keys[index]));
            return createElement("div", { onPointerDownCapture: (event: PointerEvent) => this._onPress(event) }, ...controls);
        };
    }

    private _onPress({ target }: PointerEvent): void {
        const press: { finish?: () => unknown } = {};
        const listening = new AbortController();
        const onRelease = (): void => {
            listening.abort();
            this._press = undefined;
            press.finish?.();
        };
        this._press = press;
        for (const type of ["pointerup", "pointercancel", "dragend"])
            (target as Element).ownerDocument.addEventListener(type, onRelease, { capture: true, signal: listening.signal });
    }

    /** A row's `finish` waits until the pointer is released. */
    private async _changeRowAsync(row: InspectorRow, value: unknown): Promise<void> {
        const { change, finish } = row as { change?(value: unknown): unknown; finish?(): unknown };
        const changing = change?.call(row, value);
        if (finish && this._press) this._press.finish = () => finish.call(row);
        await Promise.all([changing, this._press ? undefined : finish?.call(row)]);
    }

    private async _changeAsync(context: object, label: string, change: () => unknown): Promise<void> {
        this._fault = undefined;
        try {
            await change();
        } catch (error) {
            this._fault = { context, label, message: (error as Error).message };
            Logger.Warn((error as Error).message);
        }
        this.refresh();
    }

    private _draw(context: object, row: InspectorRow, key: string): unknown {
        const { inspector, createElement } = this._api;
        const { label } = row;
        const onChange = (value?: unknown): void =>
            void this._changeAsync(context, label, () => this._changeRowAsync(row, value));
        const line = { key, label, uniqueId: `terrain ${key}`, value: (row as { value?: unknown }).value, onChange };
        switch (row.kind) {
            case "slider": {
                const [min, max, step] = row.range;
                return createElement(inspector.SyncedSliderPropertyLine, {
                    ...line,
                    min,
                    max,
                    step,
                    notifyOnlyOnRelease: row.isCostly,
                });
            }
            case "number":
                return createElement(inspector.NumberInputPropertyLine, { ...line, step: row.step ?? 1 });
            case "input":
                return createElement(inspector.TextInputPropertyLine, { ...line, validateOnlyOnBlur: true });
            case "file":
                return createElement(inspector.FileUploadLine, {
                    key,
                    label,
                    onClick: (files: FileList) => onChange([...files]),
                });
            case "switch":
                return createElement(inspector.SwitchPropertyLine, line);
            case "choice":
                return createElement(inspector.StringDropdownPropertyLine, {
                    ...line,
                    options: row.choices.map((value) => ({ label: value, value })),
                });
            case "color":
                return createElement(inspector.Color3PropertyLine, line);
            case "button":
                return createElement(inspector.ButtonLine, {
                    key,
                    label,
                    uniqueId: line.uniqueId,
                    disabled: row.isOff,
                    onClick: () => onChange(),
                });
            case "text":
                return createElement(inspector.TextPropertyLine, { key, label, uniqueId: line.uniqueId, value: row.value });
            case "picture": {
                const picture =
                    row.url &&
                    createElement("img", { src: row.url, alt: label, width: 48, height: 48, style: { borderRadius: 4 } });
                const style = { display: "flex", alignItems: "center", gap: 10, minHeight: 48, marginTop: 8 };
                return createElement("div", { key, style }, picture, createElement("b", null, label));
            }
            default:
                return createElement("div", { key, style: TEXT_STYLES[row.kind] }, label);
        }
    }
}
