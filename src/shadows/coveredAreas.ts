/** A rectangle of a map, in texels. It may overhang. */
export interface TexelArea {
    left: number;
    right: number;
    bottom: number;
    top: number;
}

/** Each part costs the blur two draw calls. */
const MAX_PARTS = 6;
/** A caster joins a part if that adds no more than this many texels between the two. */
const MOST_WASTE = 96 ** 2;

const createArea = (): TexelArea => ({ left: 0.5, right: 0.5, bottom: 0.5, top: 0.5 });

/** The texels of a map that casters can have written. A few casters far apart cover far less than the rectangle round them all. */
export class CoveredAreas {
    /** The rectangle round all the casters. */
    public readonly whole = createArea();
    /** Rectangles that together hold all the casters. They may overlap. */
    public readonly parts: TexelArea[] = [];
    private readonly _pool = Array.from({ length: MAX_PARTS }, createArea);

    public clear(): void {
        this.parts.length = 0;
    }

    public add(area: TexelArea): void {
        const { parts, whole } = this;
        if (parts.length === 0) Object.assign(whole, area);
        include(whole, area);
        let best: TexelArea | undefined;
        let least = parts.length < MAX_PARTS ? MOST_WASTE : Infinity;
        let total = texelsRound(area);
        for (const part of parts) {
            const waste = texelsRound(part, area) - texelsRound(part) - texelsRound(area);
            total += texelsRound(part);
            if (waste > least) continue;
            best = part;
            least = waste;
        }
        if (total >= texelsRound(whole)) {
            // The parts overlap so much that the whole is cheaper.
            parts[0] = Object.assign(this._pool[0], whole);
            parts.length = 1;
        } else if (best) include(best, area);
        else parts.push(Object.assign(this._pool[parts.length], area));
    }
}

/** The texels in the rectangle round both. */
function texelsRound(a: TexelArea, b = a): number {
    return (Math.max(a.right, b.right) - Math.min(a.left, b.left)) * (Math.max(a.top, b.top) - Math.min(a.bottom, b.bottom));
}

function include(area: TexelArea, other: TexelArea): void {
    area.left = Math.min(area.left, other.left);
    area.right = Math.max(area.right, other.right);
    area.bottom = Math.min(area.bottom, other.bottom);
    area.top = Math.max(area.top, other.top);
}
