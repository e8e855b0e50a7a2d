// Usage: npm run check:package -- [--git] [--babylon VERSION]
// Runs the tests that install the package outside the checkout. `npm test` runs them too, on the tarball and the installed Babylon.
// `npm run check:platforms` runs those that depend on Babylon's version, on the oldest and the newest.
import { execSync, spawnSync } from "node:child_process";
import { parseArgs } from "node:util";

const { git, babylon } = parseArgs({ options: { git: { type: "boolean" }, babylon: { type: "string" } } }).values;
// From a git URL, npm builds the last commit by itself.
if (!git || babylon) execSync("npm run -s build:library", { stdio: "inherit" });
const env = { ...process.env, PACKAGE_FROM: git ? "git" : "tarball", PACKAGE_BABYLON: babylon ?? "" };
const patterns = ['"**/package.test.ts"', ...(babylon ? ['"**/versions.check.ts"'] : [])];
process.exit(
    spawnSync(`npm run -s jest -- --verbose --testMatch ${patterns.join(" ")}`, { env, shell: true, stdio: "inherit" }).status ??
        1,
);
