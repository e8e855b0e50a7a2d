import type { ChunkNode } from "./chunkNode.js";

/** A list that is refilled every frame without allocating: emptying an array would free its storage. */
export class NodeList {
    public length = 0;
    private readonly _items: (ChunkNode | undefined)[] = [];

    public at(index: number): ChunkNode {
        return this._items[index]!;
    }

    public push(node: ChunkNode): void {
        this._items[this.length++] = node;
    }

    public clear(): void {
        while (this.length > 0) this._items[--this.length] = undefined;
    }

    public toArray(): ChunkNode[] {
        return this._items.slice(0, this.length) as ChunkNode[];
    }
}
