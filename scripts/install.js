// Runs `npm ci` unless the installed packages are the lockfile's, so that `npm start` and `npm test` work on a fresh clone.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const packagesOf = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).packages : {});
const installed = packagesOf("node_modules/.package-lock.json");
const isStale = Object.entries(packagesOf("package-lock.json")).some(
    ([path, wanted]) => path !== "" && !wanted.optional && installed[path]?.version !== wanted.version,
);
if (isStale) execSync("npm ci --include=dev --ignore-scripts --no-audit --no-fund", { stdio: "inherit" });
