// A page that has all of Babylon, in the version that a folder has installed.
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { bundlePage } from "../../scripts/pages.js";

/** What the page needs served beside its own folder. */
export const HAVOK_FOLDER = { "/havok/": "node_modules/@babylonjs/havok/lib/esm" };

/** Bundles the page into `${home}/page`. It runs `script`, which has Babylon as `B` and may import from `home`. */
export async function bundleBabylonPageAsync(home, script = "") {
    const members = JSON.stringify(resolve("__tests__/package/consumer/members.js"));
    const page = `import * as B from "@babylonjs/core";
        import { findMissingMembersAsync } from ${members};
        globalThis.findMissingMembers = async (backend) => {
            const { default: startHavok } = await import(origin + "/havok/HavokPhysics_es.js");
            return findMissingMembersAsync(B, await startHavok(), backend);
        };
        ${script}`;
    writeFileSync(`${home}/babylonPage.js`, page);
    await bundlePage(`${home}/babylonPage.js`, `${home}/page`, { splitting: false });
}
