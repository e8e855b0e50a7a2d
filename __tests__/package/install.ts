// Installs the package into a copy of ./consumer, outside the checkout, so that none of our own packages can stand in for a missing one.
import { transform } from "esbuild";
import { exec } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";

/** Resolves to what the command printed. */
export async function shellAsync(command, cwd) {
    try {
        // Jest sets NODE_ENV, which would keep Vite from building for production.
        return (await promisify(exec)(command, { cwd, env: { ...process.env, NODE_ENV: undefined } })).stdout;
    } catch (error) {
        throw new Error(`${error.message}\n${error.stdout}`);
    }
}

/** With no `babylon` version, the checkout's own copy is linked, which saves a download. */
export async function installAsync(home, { from, babylon }) {
    cpSync("__tests__/package/consumer", home, { recursive: true });
    const [, plugin] = /```ts\r?\n([^]*?)```/.exec(readFileSync("docs/plugins.md", "utf8"));
    writeFileSync(`${home}/flags.ts`, plugin);
    writeFileSync(`${home}/flags.js`, (await transform(plugin, { loader: "ts" })).code);
    writeFileSync(`${home}/package.json`, '{ "type": "module", "private": true }');
    const spec =
        from === "git"
            ? `git+${pathToFileURL(".")}`
            : `./${(await shellAsync(`npm pack --silent --ignore-scripts --pack-destination "${home}"`, ".")).trim().split("\n").at(-1)}`;
    // npm's cache may not know of the newest Babylon.
    const peer = babylon ? `"@babylonjs/core@${babylon}"` : "--legacy-peer-deps --prefer-offline";
    await shellAsync(`npm install --no-audit --no-fund "${spec}" ${peer}`, home);
    if (babylon) return;
    mkdirSync(`${home}/node_modules/@babylonjs`);
    symlinkSync(resolve("node_modules/@babylonjs/core"), `${home}/node_modules/@babylonjs/core`, "junction");
}
