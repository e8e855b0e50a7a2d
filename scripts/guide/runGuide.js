import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "./readGuide.js";

/**
 * Makes a folder with the guide's two files, and makes it the working directory until the process ends. It lies in the
 * repository, so that the package's own name resolves there.
 */
export function enterFolder(glbBytes) {
    mkdirSync(join(ROOT, ".cache"), { recursive: true });
    const folder = mkdtempSync(join(ROOT, ".cache/guide"));
    process.on("exit", () => {
        process.chdir(ROOT);
        rmSync(folder, { recursive: true, force: true });
    });
    process.chdir(folder);
    writeFileSync("gdquest-cliffs.glb", glbBytes);
    copyFileSync(join(ROOT, "docs/workflowColors.png"), "workflowColors.png");
    return folder;
}

/** Runs code as a module of the working directory, and returns its exports. */
export function runModuleAsync(name, code) {
    writeFileSync(name, code);
    return import(pathToFileURL(name));
}

export function runCommand(commandArguments) {
    execFileSync(process.execPath, [join(ROOT, "dist/cli.js"), ...commandArguments], { stdio: "pipe" });
}
