// Works out which lines of a shader its defines leave in. Babylon's own preprocessor is not on its script's global.

/** Each name's value, which is "" for one that is merely defined. */
export type Defines = ReadonlyMap<string, string>;

const DIRECTIVE = /^\s*#\s*(\w+)\s*(.*)/;
const TOKEN = /defined\s*\(\s*\w+\s*\)|[\w.]+|&&|\|\||[=!<>]=|\S/g;

/** The operators, in groups from the loosest to the tightest. */
const OPERATORS: Record<string, (left: number, right: number) => unknown>[] = [
    { "||": (left, right) => left !== 0 || right !== 0 },
    { "&&": (left, right) => left !== 0 && right !== 0 },
    { "==": (left, right) => left === right, "!=": (left, right) => left !== right },
    {
        "<": (left, right) => left < right,
        ">": (left, right) => left > right,
        "<=": (left, right) => left <= right,
        ">=": (left, right) => left >= right,
    },
];

/** Reads lines of the form `#define NAME value`. */
export function parseDefines(text: string): Map<string, string> {
    return new Map(Array.from(text.matchAll(/^#define (\S+) ?(.*)/gm), ([, name, value]) => [name, value]));
}

export function printDefines(defines: Defines): string {
    return Array.from(defines, ([name, value]) => `${`#define ${name} ${value}`.trimEnd()}\n`).join("");
}

function isTrue(condition: string, defines: Defines): boolean {
    const tokens: string[] = condition.match(TOKEN) ?? [];

    function readOperand(): number {
        const token = tokens.shift() ?? "";
        if (token === "!") return Number(readOperand() === 0);
        if (token === "(") {
            const inner = readGroup(0);
            tokens.shift();
            return inner;
        }
        const tested = /\(\s*(\w+)/.exec(token);
        if (tested) return Number(defines.has(tested[1]));
        const value = defines.get(token) ?? token;
        return value === "" ? 1 : Number(value) || 0;
    }

    function readGroup(level: number): number {
        if (level === OPERATORS.length) return readOperand();
        let value = readGroup(level + 1);
        while (tokens[0] in OPERATORS[level]) {
            const apply = OPERATORS[level][tokens.shift()!];
            value = Number(apply(value, readGroup(level + 1)));
        }
        return value;
    }

    return readGroup(0) !== 0;
}

/** The lines of code that remain, without the directives. */
export function activeLines(lines: readonly string[], given: Defines): string[] {
    const defines = new Map(given);
    const kept: string[] = [];
    /** One entry for each open `#if`. It is `done` once a branch has been taken, or if the whole of it is left out. */
    const open: ("active" | "waiting" | "done")[] = [];
    for (const line of lines) {
        const [, directive, rest = ""] = DIRECTIVE.exec(line) ?? [];
        const isActive = open.length === 0 || open.at(-1) === "active";
        const [name, value = ""] = rest.split(/[\s;]+/);
        if (directive === "if" || directive === "ifdef" || directive === "ifndef") {
            const holds = directive === "if" ? isTrue(rest, defines) : defines.has(name) === (directive === "ifdef");
            if (isActive) open.push(holds ? "active" : "waiting");
            else open.push("done");
        } else if (directive === "elif" || directive === "else") {
            const isWaiting = open.pop() === "waiting";
            if (isWaiting) open.push(directive === "else" || isTrue(rest, defines) ? "active" : "waiting");
            else open.push("done");
        } else if (directive === "endif") {
            open.pop();
        } else if (isActive) {
            if (directive === "define") defines.set(name, value);
            if (directive === "undef") defines.delete(name);
            if (directive === undefined) kept.push(line);
        }
    }
    return kept;
}
