// The shape that a feature's options describe, and the changes that handles make to it. All is in the world's space.
import type { Place } from "../../plugins/features/geometry/points.js";
import { distanceBetween, SAME_PLACE } from "../../plugins/features/geometry/spline.js";
import type { FeatureOptions, RoadPoint } from "../../plugins/features/model/featureOptions.js";

export type Kind = FeatureOptions["kind"];
export type Changes = Partial<FeatureOptions>;

/** How many points each kind needs. Those that need one have a `center`, and the others have `points`. */
export const LEAST_POINTS: Record<Kind, number> = { road: 2, river: 2, lake: 1, site: 3, area: 3, stamp: 1 };

export const isLine = (kind: Kind): boolean => LEAST_POINTS[kind] === 2;
export const isPolygon = (kind: Kind): boolean => LEAST_POINTS[kind] === 3;

export function pointsOf(options: FeatureOptions): readonly RoadPoint[] {
    return "points" in options ? options.points : [];
}

/** Whether the last of a road's points is its first again. */
export function isLoop(options: FeatureOptions): boolean {
    const points = pointsOf(options);
    return options.kind === "road" && points.length > 3 && distanceBetween(points[0], points.at(-1)!) < SAME_PLACE;
}

/** Changes one point, or both ends of a loop. A `y` or a `bridge` that is given as undefined is taken away. */
export function changePoint(options: FeatureOptions, index: number, changes: Partial<RoadPoint>): Changes {
    const points = [...pointsOf(options)];
    const ends = [0, points.length - 1];
    const changesBoth = isLoop(options) && ends.includes(index) && !("bridge" in changes);
    for (const at of changesBoth ? ends : [index]) {
        const entries = Object.entries({ ...points[at], ...changes }).filter(([, value]) => value !== undefined);
        points[at] = Object.fromEntries(entries) as unknown as RoadPoint;
    }
    return { points };
}

/** Adds a point that is to have this index. One that splits a bridge leaves both halves bridges. */
export function insertPoint(options: FeatureOptions, index: number, { x, z }: Place): Changes {
    const points = pointsOf(options);
    const splitsBridge = index < points.length && points[index - 1]?.bridge;
    return { points: points.toSpliced(index, 0, splitsBridge ? { x, z, bridge: true } : { x, z }) };
}

/** Deleting the point at which a loop closes opens the loop. */
export function deletePoint(options: FeatureOptions, index: number): Changes {
    return { points: pointsOf(options).toSpliced(index, 1) };
}

/** Moves the whole feature sideways. Its heights stay as they are. */
export function moveBy(options: FeatureOptions, offset: Place): Changes {
    const move = <Moved extends Place>(point: Moved): Moved => ({ ...point, x: point.x + offset.x, z: point.z + offset.z });
    return ("points" in options ? { points: options.points.map(move) } : { center: move(options.center) }) as Changes;
}

/** Whether `pinHeight` can set the height of this point or, with no index, of the whole feature. */
export function hasHeight(options: FeatureOptions, index: number | undefined): boolean {
    if (options.kind === "stamp") return options.mode !== "add";
    return isLine(options.kind) ? index !== undefined : options.kind !== "area";
}

export function pinHeight(options: FeatureOptions, index: number | undefined, y: number): Changes {
    if (options.kind === "stamp") return { center: { ...options.center, y } };
    if (options.kind === "lake") return { level: y };
    return options.kind === "site" ? { y } : changePoint(options, index!, { y });
}
