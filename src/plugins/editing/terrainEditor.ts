import type { Disc, Frame } from "./brushes.js";
import { SCULPT_MODES } from "./modes.js";
import type { Canvas } from "./canvas.js";
import type { EditPart, HeightEditor } from "./heightEditor.js";
import { rangeOver } from "../../core/heightfield/heightEdits.js";
import type { History } from "../../core/edit/history.js";
import { ERASER, NO_SOIL } from "../../core/edit/dabs.js";
import { readStampPlacing, readStampSource, STAMP_OPTIONS } from "./stampOptions.js";
import { SharedPaint } from "./sharedPaint.js";
import { EROSION_OPTIONS, validateErosionOptions } from "../../core/generation/erosion.js";
import { areaOfDisc, areaOfRectangle } from "../../core/localAreas.js";
import { checkOptionNames } from "../../core/optionNames.js";
import { readPoint } from "../../core/readPoint.js";
import type { BallBrush } from "../../core/sculpt/sculptor.js";
import { checkChoice, checkNumber, checkPositive } from "../../core/settings.js";
import { indexOfSoil } from "../../core/soil/rules.js";
import { TerrainError } from "../../core/terrainError.js";
import type { Box } from "../../core/box.js";
import type { Point } from "../../core/point.js";
import { runOnceAsync } from "../../workers/workerPool.js";
import type { BrushOptions, ErodeOptions, PaintOptions, PathOptions, SculptOptions, StampOptions } from "./editOptions.js";
import type { TerrainContext, TerrainPlugin } from "../../terrain/plugin.js";
import type { ErosionWorker } from "./erosion.worker.js";

const DISC_OPTIONS = ["center", "radius", "hardness"];

type HeightTools = typeof import("./heightTools.js");
let heightTools: HeightTools | undefined;

/**
 * Checks each tool's options, and applies the tool in the terrain's own space. Options are read at the call, not when it runs.
 */
export class TerrainEditor implements TerrainPlugin {
    private readonly _paint: SharedPaint;

    public constructor(private readonly _context: TerrainContext) {
        this._paint = new SharedPaint(_context);
    }

    /** There is nothing to free, since the edits belong to the terrain. */
    public dispose(): void {}

    public async sculptAsync(options: SculptOptions): Promise<void> {
        checkOptionNames("sculptAsync", options, [...DISC_OPTIONS, "mode", "amount", "direction"]);
        const { mode } = options;
        checkChoice("mode", mode, SCULPT_MODES);
        const isShift = mode === "raise" || mode === "lower" || mode === "push";
        const disc = discOf(options, isShift ? 0.2 : 0.5);
        const { amount = isShift ? 1 : Infinity } = options;
        if (isShift || amount !== Infinity) checkNumber("amount", amount, -1e7, 1e7);
        const direction = directionOf(options);
        if (this._context.ground.edits.sculptor) {
            if (mode === "hole" || mode === "fill")
                throw new TerrainError(
                    `A mesh or an offset map has no "${mode}" brush. Only heightmaps and generated worlds do.`,
                );
            return this._sculptInBallAsync({ ...disc, mode, amount, direction });
        }
        const frame = this._frame("sculpted");
        if (mode === "push")
            throw new TerrainError(
                "This ground has one height at each place, so it cannot be pushed. A mesh can, and so can a heightmap with offsets.",
            );
        const area = areaOfDisc(disc.center, disc.radius, frame.toWorld);
        this._checkCells("radius", disc.radius, area);
        return this._runWithToolsAsync(({ marginOf, sculpt }, editor, history) => {
            const brush = (canvas: Canvas): void => sculpt(canvas, frame, mode, disc, amount);
            return this._editAsync(editor, area, marginOf(mode, frame, disc), history, brush);
        });
    }

    public async erodeAsync(options: ErodeOptions): Promise<void> {
        checkOptionNames("erodeAsync", options, [...DISC_OPTIONS, ...EROSION_OPTIONS]);
        const disc = discOf(options, 0.5);
        const erosion = Object.fromEntries(Object.entries(options).filter(([name]) => !(name in disc)));
        if (this._context.ground.edits.sculptor)
            return this._sculptInBallAsync({ ...disc, mode: "erode", amount: Infinity, erosion });
        const frame = this._frame("eroded");
        const { cellX, cellZ } = frame.lattice;
        const erodedAsync = async (canvas: Canvas): Promise<Float32Array | undefined> => {
            const { heights, columns, rows } = canvas;
            if (Math.min(columns, rows) < 3) return undefined;
            const grid = { heights, columns, rows, cellX, cellZ };
            const owner = { signal: this._context.lifetime, workersUrl: this._context.origin.options.workersUrl };
            return runOnceAsync<ErosionWorker, Float32Array>("erosion", owner, (worker) => worker.erode(grid, erosion));
        };
        const area = areaOfDisc(disc.center, disc.radius, frame.toWorld);
        this._checkCells("radius", disc.radius, area);
        return this._runWithToolsAsync(({ blendInto }, editor, history) =>
            this._editAsync(editor, area, 0, history, async (canvas) => {
                const eroded = await erodedAsync(canvas);
                if (eroded) blendInto(canvas, frame, disc, eroded);
            }),
        );
    }

    public async stampAsync(options: StampOptions): Promise<void> {
        checkOptionNames("stampAsync", options, STAMP_OPTIONS);
        const frame = this._frame("stamped");
        const source = readStampSource(options.heightmap);
        const placing = readStampPlacing(options);
        return this._runWithToolsAsync(async ({ decodeStampAsync, decodingContextOf, stamp }, editor, history) => {
            const image = await decodeStampAsync(source, decodingContextOf(this._context));
            const { originX, originZ } = image.lattice;
            const area = areaOfRectangle(placing.center, -originX, -originZ, placing.rotation, frame.toWorld);
            this._checkCells("half of the shorter side", Math.min(-originX, -originZ), area);
            await this._editAsync(editor, area, 0, history, (canvas) => stamp(canvas, frame, image, placing));
        });
    }

    public async flattenPathAsync(options: PathOptions): Promise<void> {
        checkOptionNames("flattenPathAsync", options, ["points", "width", "shoulder"]);
        const frame = this._frame("flattened along a path");
        const { points, width, shoulder = width } = options;
        if (!Array.isArray(points) || points.length < 2)
            throw new TerrainError("points must be an array of at least two Vector3s.");
        checkPositive("width", width);
        checkNumber("shoulder", shoulder, 0, 1e7);
        const path = points.map((point: Point, index) => readPoint(`points[${index}]`, point));
        const local = path.map((point) => this._toLocal(point));
        const { minX, maxX, minZ, maxZ } = areaOfDisc(path[0], width / 2 + shoulder, frame.toWorld);
        return this._runWithToolsAsync(({ checkHeight, partsOfRoad, PathBrush }, editor, history) => {
            local.forEach(({ y }) => checkHeight(y));
            const parts = partsOfRoad(local, Math.max(maxX - minX, maxZ - minZ) / 2, frame.lattice);
            if (parts.length === 0) return undefined;
            this._checkCells("width", width);
            const pathBrush = new PathBrush(path, width / 2, shoulder, frame, editor.field.edits);
            const brushed = parts.map(({ range, segments }) => ({
                range,
                brush: (canvas: Canvas) => pathBrush.flatten(canvas, segments),
            }));
            return editor.editAsync(brushed, history, this._context.lifetime);
        });
    }

    public async paintAsync(options: PaintOptions): Promise<void> {
        checkOptionNames("paintAsync", options, [...DISC_OPTIONS, "soil", "tint", "erase", "strength"]);
        const { unsupported } = this._context.ground.edits;
        if (unsupported.paint) throw new TerrainError(`${unsupported.paint}.`);
        const { center, radius, hardness } = discOf(options, 0.5);
        const { soil, tint, erase = false, strength = 1 } = options;
        const addsPaint = soil !== undefined || Boolean(tint);
        if (Boolean(erase) === addsPaint) throw new TerrainError("Paint needs a soil, a tint or both; or else erase.");
        checkNumber("strength", strength, 0, 1);
        const color = tint ? [tint.r, tint.g, tint.b] : [-1, -1, -1];
        if (tint) for (const part of color) checkNumber("Each part of tint", part, 0, 2);
        const index = erase ? ERASER : soil === undefined ? NO_SOIL : indexOfSoil(soil, this._context.soils.names, "The paint");
        if (strength > 0) return this._paint.paintAsync({ center, radius, paint: [strength, hardness, index, ...color] });
    }

    public clearAsync(): Promise<void> {
        return this._context.edits.runAsync(async (history) => {
            const editor = this._context.ground.heights && this._editorFrom(heightTools ?? (await loadHeightToolsAsync()));
            await this._context.ground.edits.blocks?.clearAsync(history);
            this._context.ground.edits.sculptor?.loaded?.clear(history);
            editor?.clear(history);
            await this._paint.clearAsync(history);
        });
    }

    /** Queues an edit of the heights. The first one downloads their code, and later ones wait behind it. */
    private _runWithToolsAsync(edit: (tools: HeightTools, editor: HeightEditor, history: History) => unknown): Promise<void> {
        return this._context.edits.runAsync(async (history) => {
            const tools = heightTools ?? (await loadHeightToolsAsync());
            this._context.lifetime.throwIfAborted();
            await edit(tools, this._editorFrom(tools), history);
        }, "brush");
    }

    private _editorFrom(tools: HeightTools): HeightEditor {
        const { heights, events } = this._context.ground;
        return new tools.HeightEditor(heights!, events);
    }

    private _sculptInBallAsync(options: Omit<BallBrush, "toWorld">): Promise<void> {
        const { ground, shading, edits, lifetime } = this._context;
        if (options.erosion) validateErosionOptions(options.erosion);
        shading.space.refreshUpright();
        const brush = { ...options, toWorld: [...shading.space.toWorld.m] };
        return edits.runAsync(async (history) => {
            const sculptor = await ground.edits.sculptor!.loadAsync();
            await sculptor.sculptAsync(brush, history, lifetime);
        });
    }

    /** Refuses an edit smaller than a cell, which could miss every sample. An edit off the terrain may have any size. */
    private _checkCells(measure: string, metres: number, area?: Box): void {
        const cell = this._context.node.cellSize!;
        // The tolerance allows for rounding in the terrain's matrix, which holds 32-bit floats.
        if (metres >= cell * (1 - 1e-6) || (area && !rangeOver(this._context.ground.heights!.lattice, area))) return;
        const [size, cellSize] = [metres, cell].map((length) => Number(length.toPrecision(3)));
        throw new TerrainError(
            `The edit is too small for this terrain's cells of ${cellSize} m: its ${measure} is ${size} m. Make it larger, or give the source a smaller cellSize.`,
        );
    }

    /** Throws unless the ground has heights to change. */
    private _frame(verb: string): Frame {
        const { unsupported, sculptor } = this._context.ground.edits;
        if (unsupported.sculpt) throw new TerrainError(`${unsupported.sculpt}, so this terrain cannot be ${verb}.`);
        if (sculptor)
            throw new TerrainError(`A mesh or an offset map cannot be ${verb}. Only heightmaps and generated worlds can.`);
        this._context.shading.space.refreshUpright();
        return { toWorld: [...this._context.shading.space.toWorld.m], lattice: this._context.ground.heights!.lattice };
    }

    private _toLocal(point: Point): Point {
        return this._context.shading.space.pointToLocal(point, { x: 0, y: 0, z: 0 });
    }

    private _editAsync(
        editor: HeightEditor,
        area: Box,
        margin: number,
        history: History,
        brush: EditPart["brush"],
    ): Promise<void> | undefined {
        const range = rangeOver(this._context.ground.heights!.lattice, area, margin);
        return range && editor.editAsync([{ range, brush }], history, this._context.lifetime);
    }
}

async function loadHeightToolsAsync(): Promise<HeightTools> {
    heightTools = await import("./heightTools.js");
    return heightTools;
}

/** Returns the unit vector of a push, and undefined for the other modes. */
function directionOf({ mode, direction }: SculptOptions): Point | undefined {
    if (mode !== "push") {
        if (direction !== undefined) throw new TerrainError(`Only the mode "push" takes a direction; the mode is "${mode}".`);
        return undefined;
    }
    const { x, y, z } = readPoint("direction", direction);
    const length = Math.hypot(x, y, z);
    if (!(length > 0 && length < Infinity)) throw new TerrainError(`direction must have a finite length above 0; got ${length}.`);
    return { x: x / length, y: y / length, z: z / length };
}

function discOf(options: BrushOptions, usualHardness: number): Disc {
    const { center, radius, hardness = usualHardness } = options;
    checkPositive("radius", radius);
    checkNumber("hardness", hardness, 0, 1);
    return { center: readPoint("center", center), radius, hardness };
}
