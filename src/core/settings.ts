import { TerrainError } from "./terrainError.js";

interface Described {
    label: string;
    /** The section of the Inspector that shows it. */
    group?: string;
}

export interface NumberSetting extends Described {
    default: number;
    /** Values outside this are refused. */
    range: [number, number];
    /** The part of the range that a slider covers, and its step. */
    slider: [number, number, number];
    isInteger?: boolean;
}

export interface ChoiceSetting<Value extends string | number = string | number> extends Described {
    default: Value;
    choices: readonly Value[];
}

export interface SwitchSetting extends Described {
    default: boolean;
}

export type Setting = NumberSetting | ChoiceSetting | SwitchSetting;

/** Declares each of a set of settings that can be changed at run time. */
export type SettingsTable<Values> = {
    [Name in keyof Values]: [Values[Name]] extends [number]
        ? NumberSetting | ChoiceSetting<number>
        : [Values[Name]] extends [string]
          ? ChoiceSetting<Values[Name]>
          : SwitchSetting;
};

const MOST_PARTS = 8;
const MOST_LEVELS = 2;

/** Writes a user's value into a message: strings in quotes, and the first parts of an array or object. */
export function describe(value: unknown): string {
    return describeToDepth(value, MOST_LEVELS);
}

function describeToDepth(value: unknown, levels: number): string {
    // Hide the query of a URL, since it may hold an API key.
    if (typeof value === "string") return JSON.stringify(value.replace(/\?.*=.*/, "?..."));
    if (typeof value === "function") return "a function";
    if (typeof value !== "object" || value === null) return String(value);
    if (value instanceof URL) return `the URL object ${describe(value.href)}`;
    if (levels === 0) return "...";
    const describePart = (part: unknown): string => describeToDepth(part, levels - 1);
    if (Array.isArray(value)) return `[${listFirst(value, describePart)}]`;
    const className: unknown = Object.getPrototypeOf(value)?.constructor?.name;
    // Do not list an instance's fields. They are private to it, and a typed array can have millions.
    if (className && className !== "Object") return "x" in value ? describePoint(value) : `an instance of ${className}`;
    const fields = listFirst(Object.entries(value), ([name, part]) => `${name}: ${describePart(part)}`);
    return fields ? `{ ${fields} }` : "{}";
}

function describePoint({ x, y, z }: { x: unknown; y?: unknown; z?: unknown }): string {
    return describeToDepth({ x, y, z }, 1);
}

function listFirst<Part>(parts: Part[], describePart: (part: Part) => string): string {
    const first = parts.slice(0, MOST_PARTS).map(describePart).join(", ");
    return parts.length > MOST_PARTS ? `${first}, ...` : first;
}

export function checkSetting(name: string, setting: Setting, value: unknown): void {
    let expected: string | false;
    if ("range" in setting) {
        const [least, most] = setting.range;
        const fits =
            typeof value === "number" && value >= least && value <= most && (!setting.isInteger || Number.isInteger(value));
        expected =
            !fits && `a ${least > 0 ? "positive " : ""}${setting.isInteger ? "whole " : ""}number from ${least} to ${most}`;
    } else if ("choices" in setting) {
        expected = !setting.choices.includes(value as string) && `one of ${setting.choices.map(describe).join(", ")}`;
    } else {
        expected = typeof value !== "boolean" && "true or false";
    }
    if (expected) throw new TerrainError(`${name} must be ${expected}; got ${describe(value)}.`);
}

/** Checks the given values and fills in the rest with defaults. */
export function resolveSettings<Values>(table: SettingsTable<Values>, given: Partial<Values>): Values {
    const entries = Object.entries<Setting>(table).map(([name, setting]) => {
        const value = given[name as keyof Values] ?? setting.default;
        checkSetting(name, setting, value);
        return [name, value];
    });
    return Object.fromEntries(entries) as Values;
}

const STORE = Symbol("settings");

interface Store<Values> {
    [STORE]: { values: Values; onChange(name: keyof Values): void };
}

/**
 * Gives `target` a checked property for each setting, kept in `values`. The accessors go on its class, since accessors of its own
 * would make every other use of the object slow.
 */
export function exposeSettings<Values>(
    target: object,
    table: SettingsTable<Values>,
    values: Values,
    onChange: (name: keyof Values) => void,
): void {
    Object.defineProperty(target, STORE, { value: { values, onChange } });
    for (const [name, setting] of Object.entries<Setting>(table) as [keyof Values & string, Setting][]) {
        if (name in target) continue;
        Object.defineProperty(Object.getPrototypeOf(target), name, {
            configurable: true,
            get(this: Store<Values>) {
                return this[STORE].values[name];
            },
            set(this: Store<Values>, value: Values[typeof name]) {
                checkSetting(name, setting, value);
                if (value === this[STORE].values[name]) return;
                this[STORE].values[name] = value;
                this[STORE].onChange(name);
            },
        });
    }
}

/** For lengths and the like, which have no upper limit. */
export function checkPositive(name: string, value: unknown, allowInfinity = false): void {
    if (typeof value === "number" && value > 0 && (allowInfinity || value < Infinity)) return;
    throw new TerrainError(`${name} must be a positive number; got ${describe(value)}.`);
}

export function checkNumber(name: string, value: unknown, least: number, most: number, isInteger = false): void {
    checkSetting(name, { label: name, default: least, range: [least, most], slider: [least, most, 1], isInteger }, value);
}

export function checkChoice(name: string, value: unknown, choices: readonly string[]): void {
    checkSetting(name, { label: name, default: choices[0], choices }, value);
}
