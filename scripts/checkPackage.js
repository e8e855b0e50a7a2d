// Usage: npm run check:package -- [--git] [--babylon VERSION]
// Runs the tests that install the package outside the checkout. `npm test` runs them too, on the tarball and the installed Babylon.
import { execSync, spawnSync } from "node:child_process";
import { parseArgs } from "node:util";

const { git, babylon } = parseArgs({ options: { git: { type: "boolean" }, babylon: { type: "string" } } }).values;
// From a git URL, npm builds the last commit by itself.
if (!git) execSync("npm run -s build:library", { stdio: "inherit" });
const env = { ...process.env, PACKAGE_FROM: git ? "git" : "tarball", PACKAGE_BABYLON: babylon ?? "" };
process.exit(spawnSync("npm run -s jest -- package/package.test --verbose", { env, shell: true, stdio: "inherit" }).status ?? 1);
