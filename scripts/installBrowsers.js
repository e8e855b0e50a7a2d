// Installs Debian's Firefox and WebKitGTK, and what they need to draw with no screen or GPU, unless they are there.
import { execSync, spawnSync } from "node:child_process";

const PACKAGES = ["firefox-esr", "webkit2gtk-driver", "xvfb", "libgl1-mesa-dri", "libgl1", "libegl1", "libgles2"];

function isInstalled(name) {
    const { stdout } = spawnSync("dpkg-query", ["--show", "--showformat=${db:Status-Status}", name], { encoding: "utf8" });
    return stdout === "installed";
}

const missing = PACKAGES.filter((name) => !isInstalled(name));
if (missing.length > 0) {
    const command = `apt-get update -qq && apt-get install -y -qq --no-install-recommends ${missing.join(" ")}`;
    if (process.getuid?.() !== 0) throw new Error(`This check needs Debian. Run it as root, or have root run: ${command}`);
    execSync(command, { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
}
