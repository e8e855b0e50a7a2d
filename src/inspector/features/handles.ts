// The handles of the selected feature: where they are, how they look, and which one is under the pointer.
import type { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Vector2 } from "@babylonjs/core/Maths/math.vector.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { FeatureOptions } from "../../plugins/features/model/featureOptions.js";
import type { Outline } from "./outline.js";
import { COLORS, type Dot, type Drawing, type Line } from "./overlay.js";
import type { ScreenView } from "./screenView.js";
import { isLine, isLoop, pointsOf } from "./shapes.js";

/** How near the pointer must come to a handle or to the line, in pixels. */
export const HANDLE_REACH = 11;
const LINE_REACH = 5;
/** A span that is shorter than this many pixels has no room for a handle in its middle. */
const SHORTEST_SPAN = 44;
/** The handles that extend a line, and the one that moves all of it, stand this many pixels away from it. */
const END_GAP = 36;
const SIDE_GAP = 56;

export interface Handle {
    /** A "new" handle adds a point, and the "whole" one moves the feature. */
    readonly role: "point" | "new" | "whole";
    /** The index that its point has, or would have. */
    readonly index?: number;
    readonly position: Vector3;
}

/** The point that is some pixels from `from`, in a level direction. */
function stepAway(from: Vector3, direction: Vector3, pixels: number, view: ScreenView): Vector3 {
    const step = new Vector3(direction.x, 0, direction.z).normalize().scaleInPlace(pixels * view.metresPerPixelAt(from));
    const start = view.project(from);
    // A step away from the camera looks shorter than it is.
    const stretch = start ? pixels / view.pixelsBetween(from.add(step), start) : 1;
    return from.add(step.scale(Math.min(Math.max(stretch, 1), 4)));
}

function middleHandles({ line, knots }: Outline, view: ScreenView): Handle[] {
    return knots.slice(1).flatMap((end, span): Handle[] => {
        const start = view.project(line[knots[span]]);
        if (start && view.pixelsBetween(line[end], start) < SHORTEST_SPAN) return [];
        const stations = line.slice(knots[span], end + 1);
        const imbalance = (point: Vector3): number =>
            Math.abs(Vector3.Distance(point, stations[0]) - Vector3.Distance(point, line[end]));
        const middle = stations.reduce((best, point) => (imbalance(point) < imbalance(best) ? point : best));
        const position = stations.length > 2 ? middle : Vector3.Center(stations[0], line[end]);
        return [{ role: "new", index: span + 1, position }];
    });
}

function lineHandles({ line, knots }: Outline, hasEnds: boolean, view: ScreenView): Handle[] {
    if (line.length < 2) return [];
    const beyond = (end: Vector3, before: Vector3): Vector3 => stepAway(end, end.subtract(before), END_GAP, view);
    const middle = line.length >> 1;
    const sideways = line[middle].subtract(line[middle - 1]).cross(Vector3.Up());
    const whole: Handle = { role: "whole", position: stepAway(line[middle], sideways, SIDE_GAP, view) };
    if (!hasEnds) return [whole];
    return [
        { role: "new", index: 0, position: beyond(line[0], line[1]) },
        { role: "new", index: knots.length, position: beyond(line.at(-1)!, line.at(-2)!) },
        whole,
    ];
}

/** Later handles lie over earlier ones. */
export function handlesOf(options: FeatureOptions, outline: Outline, view: ScreenView): Handle[] {
    const { line, knots, center } = outline;
    const others: Handle[] = isLine(options.kind)
        ? lineHandles(outline, !isLoop(options), view)
        : [{ role: "whole", position: center! }];
    const points = pointsOf(options).map((_, index): Handle => ({ role: "point", index, position: line[knots[index]] }));
    return [...middleHandles(outline, view), ...others, ...points];
}

export function handleAt(place: Vector2, handles: readonly Handle[], view: ScreenView): Handle | undefined {
    let nearest: Handle | undefined;
    let reach = HANDLE_REACH;
    for (const handle of handles) {
        const pixels = view.pixelsBetween(handle.position, place);
        if (pixels > reach) continue;
        nearest = handle;
        reach = pixels;
    }
    return nearest;
}

/** Any place on the line itself serves as a handle that adds a point there. */
export function handleOnLine(place: Vector2, { line, knots }: Outline, view: ScreenView): Handle | undefined {
    if (knots.length === 0) return undefined;
    const { index, point, pixels } = view.nearestOnLine(line, place);
    return pixels <= LINE_REACH ? { role: "new", index: knots.findIndex((knot) => knot > index), position: point } : undefined;
}

export interface Highlights {
    selectedPoint: number | undefined;
    hovered: Handle | undefined;
    isRefused: boolean;
}

function dotOf(handle: Handle, options: FeatureOptions, color: Color3, { selectedPoint, hovered }: Highlights): Dot {
    const { role, index, position } = handle;
    const growth = hovered?.position.equals(position) ? 2 : 0;
    if (role === "new") return { position, color, radius: 3.5 + growth };
    if (role === "whole") return { position, color, radius: 7 + growth };
    const shape = pointsOf(options)[index!].y === undefined ? "disc" : "diamond";
    return { position, color: index === selectedPoint ? COLORS.selected : COLORS.point, radius: 5.5 + growth, shape };
}

export function drawFeature(options: FeatureOptions, outline: Outline, handles: Handle[], highlights: Highlights): Drawing {
    const { line, knots } = outline;
    const { hovered, isRefused } = highlights;
    const usual = options.isEnabled === false ? COLORS.hidden : COLORS.line;
    const color = isRefused ? COLORS.refused : usual;
    const bridges = pointsOf(options).flatMap(({ bridge }, span): Line[] =>
        bridge && !isRefused ? [{ points: line.slice(knots[span], knots[span + 1] + 1), color: COLORS.bridge, width: 4 }] : [],
    );
    const shown = hovered?.role === "new" ? [hovered, ...handles] : handles;
    return {
        lines: [{ points: line, color, width: 2.5 }, ...bridges],
        dots: shown.map((handle) => dotOf(handle, options, color, highlights)),
    };
}
