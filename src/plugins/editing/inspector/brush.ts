import "@babylonjs/core/Culling/ray.js";
import { PointerEventTypes, type PointerInfoPre } from "@babylonjs/core/Events/pointerEvents.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { LinesMesh } from "@babylonjs/core/Meshes/linesMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { SCULPT_MODES, type SculptMode } from "../modes.js";
import { raycastPainted } from "./raycastPainted.js";
import type { GroundEdits } from "../../../core/ground/ground.js";
import type { Point } from "../../../core/point.js";
import type { TerrainHit } from "../../../gameplay/terrainHit.js";
import { layersOf } from "../../../scene/layers.js";
import { Subscriptions } from "../../../babylon/subscriptions.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import { createHelperLines } from "../../../scene/helperLines.js";
import { viewerOf } from "../../../scene/viewer.js";

const PAINT_TOOLS = ["paint", "tint", "erase"] as const;
const BLOCK_TOOLS = ["dig", "place"] as const;
export type Tool = "off" | SculptMode | "erode" | (typeof PAINT_TOOLS)[number] | (typeof BLOCK_TOOLS)[number];

const HOLE_TOOLS: Tool[] = ["hole", "fill", "restore"];
const RING_POINTS = 48;
/** A click has the effect of holding the brush for this many seconds. No single dab has more. */
const CLICK_SECONDS = 0.12;
/** A dab of blocks or of erosion changes much, so a held brush repeats only this often. */
const SLOW_REPEAT_MS = 250;
export const MAX_BLOCK_RADIUS = 16;

export const PUSH_DIRECTIONS = ["out of the ground", "into the ground", "towards the camera", "away from the camera"] as const;

/** Only ground of any shape can be pushed, and only a heightfield can have holes. */
function shapingTools({ sculptor }: GroundEdits): Tool[] {
    const leftOut = sculptor ? ["hole", "fill"] : ["push"];
    return [...SCULPT_MODES.filter((mode) => !leftOut.includes(mode)), "erode"];
}

export function toolsFor({ ground }: TerrainContext): Tool[] {
    const { unsupported, blocks } = ground.edits;
    return [
        "off",
        ...(unsupported.sculpt ? [] : shapingTools(ground.edits)),
        ...(unsupported.paint ? [] : PAINT_TOOLS),
        ...(blocks ? BLOCK_TOOLS : []),
    ];
}

/** The offsets of all blocks within a radius of the block at the origin. */
function ballOf(radius: number): Point[] {
    const steps = Array.from({ length: 2 * Math.floor(radius) + 1 }, (_, at) => at - Math.floor(radius));
    const cube = steps.flatMap((z) => steps.flatMap((y) => steps.map((x) => ({ x, y, z }))));
    return cube.filter(({ x, y, z }) => x * x + y * y + z * z <= radius * radius);
}

/** One drag. It keeps the level and the direction of its first dab, since later dabs land on ground that it has moved. */
interface Stroke {
    context: TerrainContext;
    level: number;
    direction: Vector3;
    dabbedAt: number;
    isBusy: boolean;
}

/** Edits the ground under the pointer while the primary button is held. The camera does not get a stroke's pointer events. */
export class Brush {
    public tool: Tool = "off";
    public radius = 20;
    public blockRadius = 0.5;
    public strength = 0.5;
    public soil = 0;
    public block = 1;
    /** An index into `PUSH_DIRECTIONS`. */
    public pushDirection = 0;
    public tint = new Color3(1, 0.75, 0.5);
    /** Why the last dab was refused. */
    public fault = "";
    private readonly _subscriptions = new Subscriptions();
    private _pointer: { x: number; y: number } | undefined;
    private _stroke: Stroke | undefined;
    private _cursor: LinesMesh | undefined;

    public constructor(
        private readonly _scene: Scene,
        private readonly _currentContext: () => TerrainContext | undefined,
    ) {
        this._subscriptions.add(_scene.onPrePointerObservable, (info) => this._onPointer(info));
        this._subscriptions.add(_scene.onBeforeRenderObservable, () => this._update());
    }

    public dispose(): void {
        this._subscriptions.dispose();
        this._endStroke();
        this._cursor?.dispose();
    }

    private get _isForBlocks(): boolean {
        return this.tool === "dig" || this.tool === "place";
    }

    private _aim(): TerrainHit | null {
        const context = this._stroke?.context ?? this._currentContext();
        if (this.tool === "off" || !this._pointer || !context || context.lifetime.aborted) return null;
        if (!toolsFor(context).includes(this.tool)) return null;
        const terrain = context.node;
        const ray = this._scene.createPickingRay(this._pointer.x, this._pointer.y, null, viewerOf(terrain));
        const hit = (PAINT_TOOLS as readonly Tool[]).includes(this.tool) ? raycastPainted(context, ray) : terrain.raycast(ray);
        return hit ?? (HOLE_TOOLS.includes(this.tool) ? this._aimIntoHole(ray.origin, ray.direction) : null);
    }

    /** A ray hits nothing in a hole, so the brush stays at the height where it last touched the ground. */
    private _aimIntoHole(origin: Vector3, direction: Vector3): TerrainHit | null {
        const distance = ((this._cursor?.position.y ?? NaN) - origin.y) / direction.y;
        return distance > 0 ? ({ point: origin.add(direction.scale(distance)), normal: Vector3.Up() } as TerrainHit) : null;
    }

    private _onPointer(info: PointerInfoPre): void {
        const { type, event } = info;
        this._pointer = { x: info.localPosition.x, y: info.localPosition.y };
        const hit = type === PointerEventTypes.POINTERDOWN && event.button === 0 && !this._stroke ? this._aim() : null;
        if (hit) {
            const context = this._currentContext()!;
            this._stroke = {
                context,
                level: hit.point.y,
                direction: this._directionAt(hit, context),
                dabbedAt: -Infinity,
                isBusy: false,
            };
            this._stroke.context.node.beginStroke();
            this._dab(hit);
        }
        // The camera must still get the wheel, and the release of any other button.
        const isForCamera =
            type === PointerEventTypes.POINTERWHEEL || (type === PointerEventTypes.POINTERUP && event.button !== 0);
        if (!this._stroke || isForCamera) return;
        info.skipOnPointerObservable = true;
        // The button may have been released outside the canvas.
        if (type === PointerEventTypes.POINTERUP || (type === PointerEventTypes.POINTERMOVE && event.buttons === 0))
            this._endStroke();
    }

    /** The way that a push goes. Those that follow the camera are level, which is what makes an overhang. */
    private _directionAt({ point, normal }: TerrainHit, { node }: TerrainContext): Vector3 {
        const choice = PUSH_DIRECTIONS[this.pushDirection];
        if (choice === "out of the ground") return normal.clone();
        if (choice === "into the ground") return normal.negate();
        const camera = viewerOf(node) ?? this._scene.activeCamera!;
        const towards = camera.globalPosition.subtract(point).multiplyByFloats(1, 0, 1);
        return choice === "towards the camera" ? towards : towards.negate();
    }

    private _endStroke(): void {
        this._stroke?.context.node.endStroke();
        this._stroke = undefined;
    }

    private _update(): void {
        const hit = this._aim();
        this._cursor?.setEnabled(hit !== null);
        if (!hit) return;
        this._showCursor(hit);
        this._dab(hit);
    }

    private _dab(hit: TerrainHit): void {
        const stroke = this._stroke;
        const elapsed = performance.now() - (stroke?.dabbedAt ?? 0);
        const isSlow = this._isForBlocks || this.tool === "erode";
        if (!stroke || stroke.isBusy || (isSlow && elapsed < SLOW_REPEAT_MS)) return;
        stroke.dabbedAt = performance.now();
        stroke.isBusy = true;
        void this._applyAsync(stroke, hit, Math.min(elapsed / 1000, CLICK_SECONDS))
            .then(
                () => "",
                (error: Error) => error.message,
            )
            .then((fault) => {
                this.fault = fault;
                stroke.isBusy = false;
            });
    }

    private _applyAsync({ context, level, direction }: Stroke, { point, normal }: TerrainHit, seconds: number): Promise<void> {
        const { tool, radius } = this;
        const center = point.clone();
        const strength = Math.min(16 * this.strength * seconds, 1);
        const terrain = context.node;
        const { names } = context.soils;
        if (tool === "paint") return terrain.paintAsync({ center, radius, strength, soil: names[this.soil] ?? names[0] });
        if (tool === "tint") return terrain.paintAsync({ center, radius, strength, tint: this.tint });
        if (tool === "erase") return terrain.paintAsync({ center, radius, strength, erase: true });
        if (this._isForBlocks) return this._changeBlocksAsync(context, center, normal);
        if (tool === "erode")
            return terrain.erodeAsync({ center, radius, hydraulic: this.strength, thermal: 0.3 * this.strength });
        const amount = radius * this.strength * seconds;
        if (tool === "push") return terrain.sculptAsync({ mode: tool, center, radius, amount, direction });
        if (tool === "flatten" || tool === "fill") center.y = level;
        return terrain.sculptAsync({ mode: tool as SculptMode, center, radius, amount });
    }

    private _changeBlocksAsync({ ground, edits, shading }: TerrainContext, point: Vector3, normal: Vector3): Promise<void> {
        const { space } = shading;
        const blockEditor = ground.edits.blocks!;
        const outwards = (space.vectorToLocal(normal, new Vector3()) as Vector3).normalize();
        const face = space.pointToLocal(point, new Vector3()) as Vector3;
        const middle = face.add(outwards.scale(this.tool === "dig" ? -0.5 : 0.5)).floor();
        // The block may have been chosen on another terrain.
        const id = this.tool === "dig" ? 0 : this.block <= blockEditor.types.length ? this.block : 1;
        const changes = ballOf(Math.min(this.blockRadius, MAX_BLOCK_RADIUS))
            .map(({ x, y, z }) => ({ x: middle.x + x, y: middle.y + y, z: middle.z + z, id }))
            .filter(({ y }) => y >= blockEditor.blocks.layers.minY && y < blockEditor.blocks.layers.maxY);
        return edits.runAsync((history) => blockEditor.set(changes, history));
    }

    /** On a heightfield the ring lies on the ground. Elsewhere it lies along the face that is aimed at. */
    private _showCursor({ point, normal }: TerrainHit): void {
        const { node: terrain, ground, shading } = this._stroke?.context ?? this._currentContext()!;
        const isDraped = ground.edits.paintShape === "column" && shading.space.isUpright;
        const across = isDraped || Math.abs(normal.y) > 0.99 ? Vector3.Right() : Vector3.Up().cross(normal).normalize();
        const along = isDraped ? Vector3.Forward() : normal.cross(across);
        const radius = this._isForBlocks ? this.blockRadius * shading.space.scale.x : this.radius;
        const ring = Array.from({ length: RING_POINTS + 1 }, (_, step) => {
            const angle = (2 * Math.PI * step) / RING_POINTS;
            const offset = across.scale(radius * Math.cos(angle)).addInPlace(along.scale(radius * Math.sin(angle)));
            if (isDraped)
                offset.y = (terrain.getHeightAtCoordinates(point.x + offset.x, point.z + offset.z) ?? point.y) - point.y;
            return offset;
        });
        const lines = [ring, [Vector3.Zero(), normal.scale(radius / 4)]];
        this._cursor ??= createHelperLines("terrain brush", lines, Color3.White(), true, this._scene);
        this._cursor.updateVerticesData(
            "position",
            lines.flat().flatMap((offset) => offset.asArray()),
        );
        this._cursor.position.copyFrom(point);
        Object.assign(this._cursor, layersOf(terrain));
    }
}
