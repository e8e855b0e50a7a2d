// Installs Debian's packages for `npm run check:platforms` and scripts/checkRealFiles.js, unless they are there.
import { execSync, spawnSync } from "node:child_process";

const BROWSERS = ["firefox-esr", "webkit2gtk-driver"];
/** What those need to draw with no screen or GPU. */
const GRAPHICS = ["xvfb", "libgl1-mesa-dri", "libgl1", "libegl1", "libgles2"];
const SHADER_TOOLS = ["glslang-tools", "spirv-tools"];
/** The programs that the advice in refusals names. */
const CONVERTERS = ["gdal-bin", "imagemagick", "openimageio-tools"];

function isInstalled(name) {
    const { stdout } = spawnSync("dpkg-query", ["--show", "--showformat=${db:Status-Status}", name], { encoding: "utf8" });
    return stdout === "installed";
}

const missing = [...BROWSERS, ...GRAPHICS, ...SHADER_TOOLS, ...CONVERTERS].filter((name) => !isInstalled(name));
if (missing.length > 0) {
    const command = `apt-get update -qq && apt-get install -y -qq --no-install-recommends ${missing.join(" ")}`;
    if (process.getuid?.() !== 0) throw new Error(`This check needs Debian. Run it as root, or have root run: ${command}`);
    const start = performance.now();
    execSync(command, { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
    console.log(`Installing ${missing.join(", ")} took ${Math.round((performance.now() - start) / 1000)} s.`);
}
