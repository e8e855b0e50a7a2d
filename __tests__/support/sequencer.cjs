const { readFileSync } = require("node:fs");
const { default: Sequencer } = require("@jest/test-sequencer");

/** Tests that start a browser take up to minutes, and most others a few seconds. With the long ones first, no core idles at the end. */
module.exports = class BrowsersFirst extends Sequencer {
    sort(tests) {
        const sorted = super.sort(tests);
        const isLong = ({ path }) => path.endsWith(".check.ts") || readFileSync(path, "utf8").includes("/browser.js");
        return [...sorted.filter(isLong), ...sorted.filter((test) => !isLong(test))];
    }
};
