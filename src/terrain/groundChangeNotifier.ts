import type { GroundChange, GroundChangeKind } from "../core/groundChange.js";
import type { Area } from "../core/soil/soilPlan.js";
import type { Extent } from "../core/box.js";
import type { TerrainSpace } from "../scene/terrainSpace.js";

/** A rectangle of the world, seen from above. */
export interface GroundBox {
    minX: number;
    minZ: number;
    maxX: number;
    maxZ: number;
}

/** What `onGroundChangedObservable` gives its observers. */
export interface GroundChangedEvent {
    kind: GroundChangeKind;
    /** In world coordinates. For `"rules"` and `"replaced"` there is one box, around the whole terrain. */
    boxes: GroundBox[];
}

const ENDLESS: GroundBox = { minX: -Infinity, minZ: -Infinity, maxX: Infinity, maxZ: Infinity };

/** Collects the changes that one call makes, and raises one public event for each kind. */
export class GroundChangeNotifier {
    private readonly _collected = new Map<GroundChangeKind, Extent[]>();

    public constructor(
        private readonly _raise: (event: GroundChangedEvent) => void,
        private readonly _area: Area | undefined,
        private readonly _space: TerrainSpace,
    ) {}

    /** Rules change outside the edit queue, so their event is raised at once. Other changes wait for `endEdit`. */
    public add({ kind, boxes }: GroundChange): void {
        if (kind === "rules") return this._notify(kind, boxes);
        const collected = this._collected.get(kind) ?? [];
        collected.push(...boxes);
        this._collected.set(kind, collected);
    }

    /**
     * Observers run in a microtask: before the edit's promise resolves, yet late enough that they may start edits of their own.
     */
    public endEdit(): void {
        for (const [kind, boxes] of this._collected) queueMicrotask(() => this._notify(kind, boxes));
        this._collected.clear();
    }

    private _notify(kind: GroundChangeKind, boxes: readonly Extent[]): void {
        this._space.refresh();
        const local = boxes.length > 0 ? boxes : [ENDLESS];
        this._raise({ kind, boxes: local.map((box) => this._toWorld(box)) });
    }

    /** Clips a box in the terrain's space to the terrain's area, and returns its bounding box in the world. */
    private _toWorld(box: GroundBox): GroundBox {
        const area = this._area;
        if (!area && box === ENDLESS) return { ...ENDLESS };
        const clamp = (value: number, start = 0, size = 0): number =>
            area ? Math.min(Math.max(value, start), start + size) : value;
        const xs = [box.minX, box.maxX].map((x) => clamp(x, area?.x, area?.width));
        const zs = [box.minZ, box.maxZ].map((z) => clamp(z, area?.z, area?.depth));
        const { m } = this._space.toWorld;
        const worldXs = xs.flatMap((x) => zs.map((z) => x * m[0] + z * m[8] + m[12]));
        const worldZs = xs.flatMap((x) => zs.map((z) => x * m[2] + z * m[10] + m[14]));
        return { minX: Math.min(...worldXs), minZ: Math.min(...worldZs), maxX: Math.max(...worldXs), maxZ: Math.max(...worldZs) };
    }
}
