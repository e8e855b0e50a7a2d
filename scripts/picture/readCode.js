// Reads the code that the README prints under its picture, so that what is drawn and tested is what a reader copies.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "../..");

/** Returns the picture's path, and the TypeScript of the block that follows it. The block may assume only an empty `scene`. */
export function readPictureCode() {
    const page = readFileSync(resolve(ROOT, "README.md"), "utf8").replaceAll("\r\n", "\n");
    const found = /^!\[.*\]\((.*)\)\n+```ts\n([^]*?)^```/m.exec(page);
    if (!found) throw new Error("README.md has no picture with a TypeScript block straight under it.");
    return { picture: found[1], code: found[2] };
}
