// Finds, installs and starts the browser for the tests and the benchmark.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const ELSEWHERE = [
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    ...["PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"].map(
        (root) => `${process.env[root]}\\Google\\Chrome\\Application\\chrome.exe`,
    ),
];
const SOFTWARE = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--use-webgpu-adapter=swiftshader",
    "--use-vulkan=swiftshader",
];

const onPath = (names) => process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
const find = () => process.env.CHROME_PATH ?? [...onPath(NAMES), ...ELSEWHERE, chromium.executablePath()].find(existsSync);

/** Returns the path of a Chrome or Chromium, and gets one if there is none. */
export function ensureChromium() {
    if (!find()) {
        const isDebianRoot = process.getuid?.() === 0 && onPath(["apt-get"]).some(existsSync);
        const command = isDebianRoot
            ? "apt-get update -qq && apt-get install -y -qq chromium"
            : "npx playwright-core install chromium";
        execSync(command, { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
    }
    return find();
}

/** Renders in software unless `gpu` is set, so that pixels are the same on every machine. */
export function launchChromium({ gpu = false, args = [] } = {}) {
    const rendering = gpu ? ["--enable-gpu", "--ignore-gpu-blocklist"] : SOFTWARE;
    const vulkan = process.platform === "linux" ? ["--enable-features=Vulkan"] : [];
    return chromium.launch({
        executablePath: ensureChromium(),
        args: ["--enable-unsafe-webgpu", "--disable-quic", ...vulkan, ...rendering, ...args],
    });
}
