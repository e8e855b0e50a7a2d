// The part of Terrain Tools in which a feature is laid.
import { button, type InspectorRow } from "../../terrain/inspectorRows.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import type { DraftSettings } from "./draft.js";
import type { FeatureTools } from "./featureTools.js";
import { LEAST_POINTS, type Kind } from "./shapes.js";
import { readStampFilesAsync } from "./stampFile.js";

const KEYS = "Double-click or press Enter to finish. Backspace takes a point back, and Escape cancels.";
const HINTS: Record<Kind, string> = {
    road: `Click along the road. ${KEYS}`,
    river: `Click along the river, from its source to its mouth. ${KEYS}`,
    lake: "Click in a basin, and it fills until it would spill. Escape cancels.",
    site: `Click the corners of the ground to level. ${KEYS}`,
    area: `Click the area's corners. ${KEYS}`,
    stamp: "Choose a heightmap, and click where its centre goes. Escape cancels.",
};

function settingRows(kind: Kind, settings: DraftSettings, context: TerrainContext): InspectorRow[] {
    const set = (changes: Partial<DraftSettings>): unknown => Object.assign(settings, changes);
    if (kind === "area")
        return [{ kind: "input", label: "Area name", value: settings.areaName, change: (areaName) => set({ areaName }) }];
    if (kind !== "stamp") return [];
    const chooseAsync = async (files: File[]): Promise<void> => {
        set({ stamp: { name: files[0].name.replace(/\.\w+$/, ""), image: await readStampFilesAsync(files, context) } });
    };
    return [
        { kind: "file", label: "Choose heightmap", change: chooseAsync },
        { kind: "text", label: "Heightmap", value: settings.stamp?.name ?? "none" },
        { kind: "number", label: "Stamp width (m)", value: settings.stampWidth, change: (stampWidth) => set({ stampWidth }) },
        { kind: "number", label: "Stamp height (m)", value: settings.stampHeight, change: (stampHeight) => set({ stampHeight }) },
    ];
}

export function layingRows(context: TerrainContext, tools: FeatureTools): InspectorRow[] {
    const { draft } = tools;
    // Ground that is no heightfield takes only areas.
    const kinds = context.ground.heights ? Object.keys(LEAST_POINTS) : ["area"];
    const choice: InspectorRow = {
        kind: "choice",
        label: "Lay a feature",
        value: draft?.kind ?? "off",
        choices: ["off", ...kinds],
        change: (kind) => tools.startLaying(kind === "off" ? undefined : (kind as Kind)),
    };
    if (!draft) return [choice];
    const rows = [choice, ...settingRows(draft.kind, tools.settings, context)];
    if (LEAST_POINTS[draft.kind] > 1)
        rows.push(button("Finish", () => tools.finishLayingAsync(), draft.pointCount < LEAST_POINTS[draft.kind]));
    rows.push(draft.refusal ? { kind: "warning", label: draft.refusal } : { kind: "note", label: HINTS[draft.kind] });
    return rows;
}
