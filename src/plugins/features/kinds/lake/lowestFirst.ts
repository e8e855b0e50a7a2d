/**
 * A binary heap of numbers, ordered by a height for each. Of equal heights the newest tends to come first, so a flood runs across
 * level ground instead of covering it.
 */
export class LowestFirst {
    private readonly _items: number[] = [];
    private readonly _heights: number[] = [];

    public get size(): number {
        return this._items.length;
    }

    public push(item: number, height: number): void {
        let at = this._items.length;
        while (at > 0 && this._heights[(at - 1) >> 1] >= height) {
            this._move((at - 1) >> 1, at);
            at = (at - 1) >> 1;
        }
        this._items[at] = item;
        this._heights[at] = height;
    }

    public pop(): number {
        const heights = this._heights;
        const lowest = this._items[0];
        const last = heights.length - 1;
        let at = 0;
        while (2 * at + 1 < last) {
            const left = 2 * at + 1;
            const child = left + 1 < last && heights[left + 1] < heights[left] ? left + 1 : left;
            if (heights[child] > heights[last]) break;
            this._move(child, at);
            at = child;
        }
        this._move(last, at);
        this._items.pop();
        heights.pop();
        return lowest;
    }

    private _move(from: number, to: number): void {
        this._items[to] = this._items[from];
        this._heights[to] = this._heights[from];
    }
}
