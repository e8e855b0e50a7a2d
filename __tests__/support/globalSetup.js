import { ensureChromium } from "../../scripts/chromium.js";
import { bundlePage } from "../../scripts/pages.js";

export default async function () {
    ensureChromium();
    await bundlePage("__tests__/support/page.ts", ".cache/testPage");
}
