const STYLE = `position: fixed; z-index: 1000; transform: translateX(-50%); box-sizing: border-box; width: max-content;
    padding: 6px 12px; border-radius: 4px; background: #b3261e; color: white; font: 13px sans-serif; pointer-events: none`;
const MARGIN = 12;
const MAX_WIDTH = 520;

/** Shows a refusal at the top of the canvas. That is where the user is looking, and the panes may be scrolled away or closed. */
export class Notice {
    private _element: HTMLElement | undefined;

    public constructor(private readonly _canvas: HTMLElement | null) {}

    /** An empty message takes it away. */
    public show(message: string): void {
        if (!message || !this._canvas) return this.dispose();
        const page = this._canvas.ownerDocument;
        if (!this._element) {
            this._element = page.body.appendChild(page.createElement("div"));
            this._element.style.cssText = STYLE;
            this._element.setAttribute("role", "alert");
        }
        const { left, top, width } = this._canvas.getBoundingClientRect();
        const maxWidth = Math.min(width - 2 * MARGIN, MAX_WIDTH);
        Object.assign(this._element.style, {
            left: `${left + width / 2}px`,
            top: `${top + MARGIN}px`,
            maxWidth: `${maxWidth}px`,
        });
        if (this._element.textContent !== message) this._element.textContent = message;
    }

    public dispose(): void {
        this._element?.parentNode?.removeChild(this._element);
        this._element = undefined;
    }
}
