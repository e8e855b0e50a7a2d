const BAR_WIDTH = 24;
/** Milliseconds between two redraws of the bar, and between two lines of a log. */
const REDRAW_INTERVAL = 80;
const LINE_INTERVAL = 5000;

/** Shows progress as a bar on a terminal, and as an occasional plain line anywhere else. */
export class Progress {
    private _fraction = 0;
    private _shownAt = -Infinity;
    private _hasBar = false;

    /** Without a stream it is silent. */
    public constructor(private readonly _stream?: Pick<NodeJS.WriteStream, "isTTY" | "columns" | "write">) {}

    public report(fraction: number, stage: string): void {
        const stream = this._stream;
        this._fraction = Math.min(Math.max(this._fraction, fraction), 1);
        if (!stream || performance.now() - this._shownAt < (stream.isTTY ? REDRAW_INTERVAL : LINE_INTERVAL)) return;
        this._shownAt = performance.now();
        const text = `${String(Math.floor(this._fraction * 100)).padStart(3)}% ${stage}`;
        const bar = "#".repeat(Math.round(this._fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, "-");
        this._hasBar = stream.isTTY;
        // Cut the line to the terminal's width, because a line that wraps cannot be overwritten.
        stream.write(stream.isTTY ? `\r${`[${bar}] ${text}`.slice(0, (stream.columns || 80) - 1)}\x1b[K` : `${text}\n`);
    }

    /** Removes the bar, and reports nothing more. */
    public finish(): void {
        if (this._hasBar) this._stream!.write("\r\x1b[K");
        this._hasBar = false;
        this._shownAt = Infinity;
    }
}
