// Paints a terrain, and the rocks that share its soils through `soilsFrom`. Each keeps dabs of its own, so each one's save holds
// its paint. The changes to all of them are noted in the painted terrain's history, and so are one step of undo.
import { Box } from "../../core/box.js";
import type { History, Snapshot } from "../../core/edit/history.js";
import { paintLayerOf, type PaintHistory, type PaintLayer } from "../../core/edit/paintLayer.js";
import { areaOfDisc } from "../../core/localAreas.js";
import type { Point } from "../../core/point.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import { contextOf } from "../contextOf.js";
import { TerrainSystem } from "../../terrain/terrainSystem.js";

/** The smallest radius of a dab, in metres. */
const LEAST_RADIUS = 1e-6;

/** A dab in world space. */
export interface PaintBrush {
    center: Point;
    radius: number;
    /** The rest of the dab's record: its strength, hardness, soil and tint. */
    paint: number[];
}

/** The terrains that take their soils from this one, directly or through another, and that can be painted now. */
export function sharersOf(owner: TerrainContext): TerrainContext[] {
    const { transformNodes } = owner.node.getScene();
    const terrains = transformNodes.filter(
        (node): node is TerrainSystem => node instanceof TerrainSystem && node.isLoaded && node !== owner.node,
    );
    return terrains.map(contextOf).filter((other) => {
        if (!takesSoilsFrom(other, owner) || other.ground.edits.unsupported.paint) return false;
        other.shading.space.refresh();
        return other.shading.space.isUpright;
    });
}

function takesSoilsFrom(context: TerrainContext, owner: TerrainContext): boolean {
    const { soilsFrom } = context.origin.options;
    if (!soilsFrom || soilsFrom.isDisposed()) return false;
    return soilsFrom === owner.node || takesSoilsFrom(contextOf(soilsFrom), owner);
}

/** Lays and clears the paint of one terrain and its sharers. */
export class SharedPaint {
    /** The serial numbers of the dabs that this terrain has laid on each sharer. */
    private readonly _laid = new WeakMap<TerrainContext, Set<number>>();

    public constructor(private readonly _context: TerrainContext) {}

    /** The terrains' transforms are read at the call, not when the edit runs. */
    public async paintAsync(brush: PaintBrush): Promise<void> {
        const context = this._context;
        context.shading.space.refreshUpright();
        const own = dabOn(context, brush);
        const shared = sharersOf(context).flatMap((sharer) => {
            const dab = dabOn(sharer, brush);
            return dab ? [{ sharer, dab }] : [];
        });
        if (!own && shared.length === 0) return;
        await context.edits.runAsync(async (history) => {
            if (own) await layerOf(context).addAsync(own, history, context.lifetime);
            for (const { sharer, dab } of shared) {
                await editSharerAsync(sharer, history, (layer, sharerHistory) => {
                    this._laid.set(sharer, (this._laid.get(sharer) ?? new Set<number>()).add(layer.nextSerial));
                    return layer.addAsync(dab, sharerHistory, sharer.lifetime);
                });
            }
        });
    }

    /** Drops all of this terrain's paint, and the dabs that it has laid on its sharers. */
    public async clearAsync(history: History): Promise<void> {
        layerOf(this._context).clear(history);
        for (const sharer of sharersOf(this._context)) {
            const laid = this._laid.get(sharer);
            if (laid) await editSharerAsync(sharer, history, (layer, sharerHistory) => layer.clear(sharerHistory, laid));
        }
    }
}

function layerOf({ soils, ground }: TerrainContext): PaintLayer {
    return paintLayerOf(soils, ground.events);
}

/** Returns the dab's record in a terrain's own space, or undefined if it misses the terrain. */
function dabOn({ ground, shading }: TerrainContext, { center, radius, paint }: PaintBrush): number[] | undefined {
    const { area } = ground;
    const { scale, toWorld } = shading.space;
    const covered = area && new Box(area.x, 0, area.z, area.x + area.width, 0, area.z + area.depth);
    if (covered?.touchesFromAbove(areaOfDisc(center, radius, toWorld.m)) === false) return undefined;
    const { x, y, z } = shading.space.pointToLocal(center, { x: 0, y: 0, z: 0 });
    const reach = Math.min(Math.max(radius, LEAST_RADIUS), 1 / LEAST_RADIUS ** 2);
    const perMetreOfY = ground.edits.paintShape === "column" ? 0 : scale.y / reach;
    return [x, y, z, scale.x / reach, perMetreOfY, scale.z / reach, ...paint];
}

/** Runs a change in the sharer's queue, and notes it in the owner's history. A sharer that is disposed meanwhile is left out. */
async function editSharerAsync(
    sharer: TerrainContext,
    ownerHistory: History,
    edit: (layer: PaintLayer, history: PaintHistory) => void | Promise<void>,
): Promise<void> {
    const layer = layerOf(sharer);
    layer.isShared = true;
    const history: PaintHistory = { remember: (piece, take) => ownerHistory.remember(piece, () => reportSwaps(take(), sharer)) };
    try {
        await sharer.edits.runAsync(() => edit(layer, history));
    } catch (error) {
        if (!sharer.lifetime.aborted) throw error;
    }
}

/** The owner's undo runs outside the sharer's queue, so it must itself tell the sharer's observers. */
function reportSwaps<Taken extends Snapshot>(snapshot: Taken, sharer: TerrainContext): Taken {
    const swap = snapshot.swap.bind(snapshot);
    snapshot.swap = () => {
        if (sharer.lifetime.aborted) return;
        swap();
        sharer.edits.editEnded.notify();
    };
    return snapshot;
}
