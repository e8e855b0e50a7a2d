// Reads the code that docs/workflow.md prints, so that what is tested and drawn is what a reader copies.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "../..");

/**
 * Returns the page's parts. `setup` makes the scene. `steps` are the rest of the program in order, each a `{ code }` or the
 * `{ picture }` that shows it so far. `bakeArguments` are those of the command, and the other two open the results.
 */
export function readGuide() {
    const page = readFileSync(resolve(ROOT, "docs/workflow.md"), "utf8").replaceAll("\r\n", "\n");
    const [, program, commands, rest] = /^(```js\n[^]*?)^```sh\n([^]*?)^```([^]*)/m.exec(page);
    const [setup, ...steps] = partsOf(program);
    const [openBaked, openSaves] = partsOf(rest).map(({ code }) => code);
    const bakeArguments = /^npx babylon-terrain-system (.*)/m.exec(commands)[1].split(" ");
    return { setup: setup.code, steps, bakeArguments, openBaked, openSaves };
}

function partsOf(text) {
    return [...text.matchAll(/^```js\n([^]*?)^```|^!\[.*\]\((.*)\)/gm)].map(([, code, picture]) => ({ code, picture }));
}
