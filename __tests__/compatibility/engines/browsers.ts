// Opens a URL in one browser. Each gives `screenshot`, for the RGBA pixels that a player would see, and `close`.
import { decode } from "fast-png";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launchChromium } from "../../../scripts/chromium.js";
import { toRgba } from "../../../src/core/formats/toRgba.js";

const FIREFOX_PREFERENCES = {
    "privacy.resistFingerprinting": true,
    "webgl.force-enabled": true,
    // The page is at an IP address, so this stops only Firefox's own calls home.
    "network.dns.disabled": true,
    // A new profile would cover the page with its welcome.
    "browser.aboutwelcome.enabled": false,
    "browser.preonboarding.enabled": false,
    "browser.shell.checkDefaultBrowser": false,
    "datareporting.policy.dataSubmissionEnabled": false,
    "termsofuse.bypassNotification": true,
};

/** Xvfb keeps its screen in a file, in the XWD format: a header, a table of colours, and BGRX pixels. */
function readScreen(file) {
    const bytes = readFileSync(file);
    const [headerBytes, rowBytes, colors] = [0, 48, 76].map((at) => bytes.readUInt32BE(at));
    const data = bytes.subarray(headerBytes + 12 * colors);
    for (let at = 0; at < data.length; at += 4) [data[at], data[at + 2], data[at + 3]] = [data[at + 2], data[at], 255];
    return { data, width: rowBytes / 4 };
}

/** `commandFor` is given an empty folder for the browser's profile. `ended` rejects, with its output, if the browser exits. */
async function openOnVirtualScreenAsync(commandFor) {
    const home = mkdtempSync(join(tmpdir(), "terrain-browser-"));
    const xvfb = spawn("Xvfb", [
        "-displayfd",
        "1",
        "-screen",
        "0",
        "800x600x24",
        "-fbdir",
        home,
        "-nolisten",
        "tcp",
        "-nocursor",
    ]);
    const [display] = await Promise.race([once(xvfb.stdout, "data"), failureOf(xvfb)]);
    const [command, ...args] = commandFor(home);
    const env = { PATH: process.env.PATH, HOME: home, DISPLAY: `:${parseInt(display)}`, LIBGL_ALWAYS_SOFTWARE: "1" };
    const browser = spawn(command, args, { env, stdio: ["ignore", "ignore", "pipe"] });
    return {
        ended: failureOf(browser),
        screenshot: async () => readScreen(join(home, "Xvfb_screen0")),
        async close() {
            for (const child of [browser, xvfb]) if (child.kill()) await once(child, "exit");
            rmSync(home, { recursive: true, force: true, maxRetries: 5 });
        },
    };
}

async function failureOf(child) {
    let output = "";
    child.stderr.on("data", (text) => (output += text));
    await once(child, "exit");
    throw new Error(`${child.spawnfile} exited:\n${output}`);
}

export const BROWSERS = {
    async Chromium(url) {
        const browser = await launchChromium();
        const page = await browser.newPage({ viewport: { width: 480, height: 270 } });
        await page.goto(url, { waitUntil: "commit" });
        return {
            ended: once(page, "crash").then(() => Promise.reject(new Error("Chromium's page crashed."))),
            async screenshot() {
                const { data, width, height, channels } = decode(await page.screenshot());
                const image = toRgba({ data, columns: width, rows: height, channels, fullScale: 255 });
                return { data: Buffer.from(image.data), width };
            },
            close: () => browser.close(),
        };
    },

    Firefox: (url) =>
        openOnVirtualScreenAsync((profile) => {
            const lines = Object.entries(FIREFOX_PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});`);
            writeFileSync(join(profile, "user.js"), lines.join("\n"));
            return ["firefox-esr", "--no-remote", "--profile", profile, url];
        }),

    WebKit: (url) =>
        openOnVirtualScreenAsync(() => {
            const files = execFileSync("dpkg-query", ["--listfiles", "libwebkit2gtk-4.1-0"], { encoding: "utf8" });
            return [/^.*\/MiniBrowser$/m.exec(files)[0], url];
        }),
};
