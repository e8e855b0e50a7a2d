import { expect, test } from "@jest/globals";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";

const PAGES = ["README.md", "CHANGELOG.md", ...readdirSync("docs").map((name) => `docs/${name}`)].filter((path) =>
    path.endsWith(".md"),
);
const FENCE = /^ *```(\w*)\r?\n([^]*?)^ *```/gm;

const read = (path) => readFileSync(path, "utf8");
const proseOf = (text) => text.replace(FENCE, "");

/** Blank lines stand for the text above each sample, so that a fault has the page's own line number. */
function samplesOf(page, text = read(page)) {
    return [...text.matchAll(FENCE)]
        .filter(([, language]) => language === "ts" || language === "typescript")
        .map((match, index) => [`${page}#${index + 1}`, `${text.slice(0, match.index).replace(/[^\n]/g, "")}\n${match[2]}`]);
}

/** As GitHub makes them. */
function anchorsOf(page) {
    return [...proseOf(read(page)).matchAll(/^#+ (.+)/gm)].map(([, title]) =>
        title
            .toLowerCase()
            .replace(/[^\p{L}\d _-]/gu, "")
            .replaceAll(" ", "-"),
    );
}

function linksOf(page, text = read(page)) {
    return [...proseOf(text).matchAll(/\]\((?!\w+:)([^)#]*)#?([^)]*)\)/g)].map(([, path, anchor]) => ({
        page,
        target: path ? posix.join(posix.dirname(page), path) : page,
        anchor,
    }));
}

const isBroken = ({ target, anchor }) => !existsSync(target) || (anchor !== "" && !anchorsOf(target).includes(anchor));

test("every TypeScript sample compiles, and wrong ones do not", () => {
    const samples = PAGES.flatMap((page) => samplesOf(page));
    const wrong = [
        "terrain.noSuchCall();",
        'new HeightmapSource("map.png", { width: "wide" });',
        'import { NoSuchSource } from "babylon-terrain-system";',
        "scene.noSuchCall();",
    ];
    const planted = samplesOf("wrong.md", wrong.map((code) => `\`\`\`ts\n${code}\n\`\`\``).join("\n"));
    const input = JSON.stringify(Object.fromEntries([...samples, ...planted]));
    const faults = execFileSync(process.execPath, ["__tests__/docs/checkSamples.js"], { input, encoding: "utf8" }).match(
        /^\S.*/gm,
    );

    expect(samples.length).toBeGreaterThan(30);
    expect(faults.filter((fault) => !fault.startsWith("wrong.md"))).toEqual([]);
    expect(faults.map((fault) => Number(/\((\d+),/.exec(fault)[1]))).toEqual([2, 5, 8, 11]);
});

test("relative links and their anchors resolve, and wrong ones do not", () => {
    expect(PAGES.flatMap((page) => linksOf(page)).filter(isBroken)).toEqual([]);
    const planted = linksOf("docs/soils.md", "[a](#rules) [b](../README.md) [c](none.md) [d](shadows.md#rules)");
    expect(planted.map(isBroken)).toEqual([false, false, true, true]);
});

test("the README links to every page", () => {
    const linked = linksOf("README.md").map(({ target }) => target);
    expect(PAGES.filter((page) => page !== "README.md" && !linked.includes(page))).toEqual([]);
});

test("the messages that troubleshooting quotes are in the source", () => {
    const files = readdirSync("src", { recursive: true }).filter((path) => path.endsWith(".ts") && !path.includes("embedded"));
    const code = files.map((path) => read(`src/${path}`)).join("\n");
    const quotes = [...read("docs/troubleshooting.md").matchAll(/^\| "(.+?)" +\|/gm)].flatMap(([, quote]) => quote.split(" … "));
    expect(quotes.length).toBeGreaterThan(10);
    expect(quotes.filter((quote) => !code.includes(quote))).toEqual([]);
});
