import { AXES, type Range, type SoilRule } from "../core/soil/rules.js";
import type { TerrainSystem } from "../terrain/terrainSystem.js";
import { button, type InspectorRow } from "../terrain/inspectorRows.js";
import type { TerrainContext } from "../terrain/plugin.js";

const NONE = "…";
const ANYWHERE = "(anywhere)";

/** The minimum, maximum and step of each condition's sliders. A slider at either end means no limit on that side. */
function rangesOf({ renderer }: TerrainContext): Record<(typeof AXES)[number], number[]> {
    const heights = renderer.tree.roots.flatMap(({ bounds }) => [bounds.minY, bounds.maxY]).filter(Number.isFinite);
    const height = [10 * Math.floor(Math.min(0, ...heights) / 10) - 10, 10 * Math.ceil(Math.max(0, ...heights) / 10) + 10, 0.5];
    return {
        slope: [0, 90, 1],
        height,
        curvature: [-0.2, 0.2, 0.005],
        flow: [0, 1, 0.01],
        sediment: [0, 1, 0.01],
        noise: [0, 1, 0.01],
        roadDistance: [0, 200, 0.5],
        waterDistance: [0, 200, 0.5],
    };
}

function costlySlider(label: string, value: number, range: number[], change: (value: number) => void): InspectorRow {
    return { kind: "slider", label, value, range, isCostly: true, change };
}

/** A choice among the terrain's areas, and the one that the rule names. There is no row if there is nothing to choose. */
function areaRows(terrain: TerrainSystem, { area }: SoilRule, change: (area: string | undefined) => void): InspectorRow[] {
    const features = terrain.features ?? [];
    const names = features.flatMap(({ options }) => (options.kind === "area" ? [options.name] : []));
    const choices = [...new Set([ANYWHERE, ...names, area ?? ANYWHERE])];
    if (choices.length === 1) return [];
    const value = area ?? ANYWHERE;
    return [{ kind: "choice", label: "Area", value, choices, change: (name) => change(name === ANYWHERE ? undefined : name) }];
}

/** The index of the rule that is selected in each terrain's pane. */
const shown = new WeakMap<TerrainSystem, number>();

export function ruleRows(context: TerrainContext): InspectorRow[] {
    const terrain = context.node;
    const { rules } = terrain;
    const { names } = context.soils;
    const index = Math.min(shown.get(terrain) ?? rules.length, rules.length - 1);
    const splice = (next: number, start: number, count: number, ...added: SoilRule[]): void => {
        terrain.rules = terrain.rules.toSpliced(start, count, ...added);
        shown.set(terrain, Math.max(next, 0));
    };
    const add = button("Add rule", () => splice(rules.length, rules.length, 0, { soil: names.at(-1)!, slope: [30, 90] }));
    if (index < 0) return [add];

    const rule = rules[index];
    const set = (values: Partial<SoilRule>): void => splice(index, index, 1, { ...terrain.rules[index], ...values });
    const titles = rules.map((each, at) => `${at + 1}. ${each.soil}`);
    const ranges = rangesOf(context);
    const conditions = AXES.filter((axis) => rule[axis]).flatMap((axis): InspectorRow[] => {
        const range = ranges[axis];
        const [from, to] = rule[axis]!;
        const [min, max] = range;
        const slider = (label: string, value: number, rangeWith: (end: number) => Range): InspectorRow => {
            const change = (end: number): void =>
                set({ [axis]: rangeWith(end <= min ? -Infinity : end >= max ? Infinity : end) });
            return costlySlider(`${axis} ${label}`, Math.min(Math.max(value, min), max), range, change);
        };
        return [slider("from", from, (end) => [end, Math.max(end, to)]), slider("to", to, (end) => [Math.min(from, end), end])];
    });
    const toggle = (axis: string): void => {
        const name = axis.slice(2) as (typeof AXES)[number];
        if (axis !== NONE) set({ [name]: rule[name] ? undefined : [-Infinity, Infinity] });
    };
    return [
        {
            kind: "choice",
            label: "Rule",
            value: titles[index],
            choices: titles,
            change: (title) => shown.set(terrain, titles.indexOf(title)),
        },
        { kind: "choice", label: "Soil", value: rule.soil, choices: names, change: (soil) => set({ soil }) },
        ...conditions,
        ...areaRows(terrain, rule, (area) => set({ area })),
        {
            kind: "choice",
            label: "Conditions",
            value: NONE,
            choices: [NONE, ...AXES.map((axis) => `${rule[axis] ? "-" : "+"} ${axis}`)],
            change: toggle,
        },
        costlySlider("Strength", rule.strength ?? 1, [0, 1, 0.05], (strength) => set({ strength })),
        costlySlider("Ragged", rule.ragged ?? 0, [0, 3, 0.1], (ragged) => set({ ragged })),
        button("Lay over the next rule", () => splice(index + 1, index, 2, rules[index + 1], rule), index + 1 === rules.length),
        button("Remove rule", () => splice(index - 1, index, 1)),
        add,
    ];
}
