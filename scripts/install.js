// Installs whatever is out of date, so that `npm start` and `npm test` work on a fresh clone.
// To build from a git URL, npm installs all of package.json's devDependencies. So those are only what the build needs, and the rest
// is in tools/package.json. That links to the root's Babylon and TypeScript, so there is one copy of each.
import { execSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { dirname, resolve } from "node:path";

const packagesOf = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).packages : {});

/** Runs `npm ci` in a folder, unless its installed packages are exactly those of its lockfile. */
function install(folder) {
    const wanted = packagesOf(`${folder}/package-lock.json`);
    const installed = packagesOf(`${folder}/node_modules/.package-lock.json`);
    const paths = Object.keys({ ...wanted, ...installed }).filter((path) => path.startsWith("node_modules/"));
    const isCurrent = (path) => {
        if (!installed[path]) return Boolean(wanted[path].optional);
        // `npm install` in the root removes the links to the tools, and with them the packages that are nested in a tool.
        return installed[path].version === wanted[path]?.version && existsSync(`${folder}/${path}`);
    };
    if (paths.every(isCurrent)) return;
    execSync("npm ci --include=dev --ignore-scripts --no-audit --no-fund", { cwd: folder, stdio: "inherit" });
}

/** Makes the tools' packages and commands resolve from the repository's root. */
function linkTools() {
    const installed = Object.keys(packagesOf("tools/node_modules/.package-lock.json"));
    for (const path of installed.filter((path) => path.lastIndexOf("node_modules/") === 0 && !existsSync(path))) {
        mkdirSync(dirname(path), { recursive: true });
        // A link that was made before the clone was moved leads nowhere.
        rmSync(path, { force: true });
        symlinkSync(resolve("tools", path), path, "junction");
    }
    // A command finds its package by a relative path, which now works from the root too.
    for (const name of readdirSync("tools/node_modules/.bin")) {
        const path = `node_modules/.bin/${name}`;
        if (!existsSync(path)) cpSync(`tools/${path}`, path, { verbatimSymlinks: true });
    }
}

install(".");
install("tools");
linkTools();
