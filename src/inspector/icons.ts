import type { Component, CreateElement } from "./inspectorApi.js";

/** SVG paths in a square of 20 units, which are drawn as lines. */
const PATHS = {
    road: "M7 3 3 17M13 3l4 14M10 4v2m0 3v2m0 3v3",
    river: "M2 7q2-3 5 0t6 0 5 0M2 13q2-3 5 0t6 0 5 0",
    lake: "M10 2.5C7 7 5 9 5 12a5 5 0 0 0 10 0c0-3-2-5-5-9.5z",
    stamp: "M2 16 7 5l4 7 2-3 5 7z",
    site: "M3 17h14M5 17V9l5-5 5 5v8",
    area: "M3 7V3h4m6 0h4v4m0 6v4h-4m-6 0H3v-4",
    sculpting: "M17 3 9 11m-1 0c-4 0-2 5-5 6 5 1 7-2 6-5",
    shown: "M2 10q8-10 16 0-8 10-16 0zm6 0a2 2 0 1 0 4 0 2 2 0 0 0-4 0",
    hidden: "M2 10q8-10 16 0-8 10-16 0zM3 3l14 14",
    up: "M10 17V3M5 8l5-5 5 5",
    down: "M10 3v14m-5-5 5 5 5-5",
    top: "M4 3h12m-6 14V7m-4 4 4-4 4 4",
    bottom: "M4 17h12M10 3v10M6 9l4 4 4-4",
    remove: "M3 5h14M8 5V3h4v2M5 5l1 12h8l1-12",
};

export type IconName = keyof typeof PATHS;
export type Icons = Record<IconName, Component>;

export function createIcons(createElement: CreateElement): Icons {
    const size = { viewBox: "0 0 20 20", width: "1em", height: "1em" };
    const pen = { fill: "none", stroke: "currentColor", strokeWidth: 1.3, strokeLinecap: "round", strokeLinejoin: "round" };
    const iconOf = (d: string): Component => {
        return () => createElement("svg", { ...size, ...pen }, createElement("path", { d }));
    };
    return Object.fromEntries(Object.entries(PATHS).map(([name, path]) => [name, iconOf(path)])) as Icons;
}
