import { button, type InspectorPanel, type InspectorRow } from "../../../terrain/inspectorRows.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import { SCULPT_MODES, type SculptMode } from "../modes.js";
import "../index.js";
import { Brush, MAX_BLOCK_RADIUS, PUSH_DIRECTIONS, toolsFor } from "./brush.js";

function brushRows(context: TerrainContext, brush: Brush): InspectorRow[] {
    const terrain = context.node;
    const tools = toolsFor(context);
    const tool = tools.includes(brush.tool) ? brush.tool : "off";
    const rows: InspectorRow[] = [
        {
            kind: "choice",
            label: "Brush",
            value: tool,
            choices: tools,
            change(choice) {
                brush.tool = choice as Brush["tool"];
                brush.fault = "";
            },
        },
    ];
    /** A choice among `choices`, which sets a property of the brush to the chosen index plus `first`. */
    const pick = (
        label: string,
        choices: readonly string[],
        name: "block" | "soil" | "pushDirection",
        first: number,
    ): InspectorRow => ({
        kind: "choice",
        label,
        value: choices[brush[name] - first] ?? choices[0],
        choices,
        change(choice) {
            brush[name] = choices.indexOf(choice) + first;
        },
    });
    const slider = (label: string, name: "radius" | "blockRadius" | "strength", range: number[]): InspectorRow => ({
        kind: "slider",
        label,
        value: brush[name],
        range,
        change(value) {
            brush[name] = value;
        },
    });
    const { blocks, sculptor } = context.ground.edits;
    if (blocks) {
        const names = blocks.types.map(({ name = "" }, index) => `${index + 1}. ${name}`);
        rows.push(slider("Radius (blocks)", "blockRadius", [0.5, MAX_BLOCK_RADIUS, 0.5]));
        if (tool === "place") rows.push(pick("Block", names, "block", 1));
    } else {
        const radii = sculptor ? [0.1, 300, 0.1] : [1, 300, 1];
        rows.push(slider("Radius (m)", "radius", radii), slider("Brush strength", "strength", [0.05, 1, 0.05]));
    }
    const isShaping = tool === "erode" || SCULPT_MODES.includes(tool as SculptMode);
    if (isShaping && brush.radius < terrain.cellSize!) {
        const cell = Number(terrain.cellSize!.toPrecision(3));
        const remedy = sculptor ? "use a finer heightmap" : "give the source a smaller cellSize";
        const label = `The brush is too small for cells of ${cell} m. Make it larger, or ${remedy}.`;
        return [...rows, { kind: "note", label }];
    }
    if (tool === "push") rows.push(pick("Direction", PUSH_DIRECTIONS, "pushDirection", 0));
    if (tool === "paint") rows.push(pick("Soil", context.soils.names, "soil", 0));
    if (tool === "tint")
        rows.push({
            kind: "color",
            label: "Tint",
            value: brush.tint,
            change: (color) => {
                brush.tint = color;
            },
        });
    if (tool !== "off" && context.ground.surface.hold)
        rows.push({ kind: "note", label: "The brush reaches only ground near the camera. If it shows no ring, move closer." });
    const hint =
        tool === "off"
            ? "Choose a brush, and drag on the ground."
            : "Drag with another button, or off the ground, to move the camera.";
    return [...rows, { kind: "note", label: brush.fault || hint }];
}

export function editingRows(context: TerrainContext, brush: Brush): InspectorRow[] {
    const terrain = context.node;
    return [
        ...brushRows(context, brush),
        button("Undo", () => terrain.undoAsync(), !terrain.canUndo),
        button("Redo", () => terrain.redoAsync(), !terrain.canRedo),
        button("Clear all edits", () => terrain.clearEditsAsync()),
    ];
}

export const editingPanel: InspectorPanel = {
    createTool(scene, current) {
        const brush = new Brush(scene, current);
        return {
            rows: (context) => editingRows(context, brush),
            isOn() {
                const context = current();
                return brush.tool !== "off" && context !== undefined && toolsFor(context).includes(brush.tool);
            },
            turnOff() {
                brush.tool = "off";
            },
            dispose: () => brush.dispose(),
        };
    },
};
