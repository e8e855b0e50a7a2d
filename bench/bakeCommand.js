import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { promisify } from "node:util";
import { bundleCommand } from "../scripts/bundleCommand.js";

const REPORT_USAGE = "data:text/javascript,process.on('exit', () => console.log(JSON.stringify(process.resourceUsage())))";

/** Runs Node, and returns the JSON on the last line that it printed. */
export async function runNodeAsync(...args) {
    process.stderr.write(`${args.slice(args[0] === "--import" ? 3 : 1).join(" ")}\n`);
    const { stdout } = await promisify(execFile)(process.execPath, args);
    return JSON.parse(stdout.trim().split("\n").at(-1));
}

/** Builds the command in a folder. Returns a call that bakes a file, and says what that took: times in milliseconds, and bytes. */
export async function openBakeAsync(folder) {
    const command = `${folder}/cli.js`;
    await bundleCommand(command);
    return async (input, ...flags) => {
        const out = mkdtempSync(`${folder}/out`);
        const start = performance.now();
        const usage = await runNodeAsync("--import", REPORT_USAGE, command, "bake", input, "--out", out, "--quiet", ...flags);
        const time = performance.now() - start;
        const files = readdirSync(out, { recursive: true }).map((name) => statSync(`${out}/${name}`));
        rmSync(out, { recursive: true });
        return {
            time,
            cpu: (usage.userCPUTime + usage.systemCPUTime) / 1000,
            memory: usage.maxRSS * 1024,
            bytes: files.reduce((sum, file) => sum + (file.isFile() ? file.size : 0), 0),
        };
    };
}
