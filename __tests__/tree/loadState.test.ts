import { afterEach, expect, jest, test } from "@jest/globals";
import { Box } from "../../src/core/box.js";
import { ChunkNode } from "../../src/core/tree/chunkNode.js";
import { Residency } from "../../src/core/tree/residency.js";
import { TransientError } from "../../src/core/retries.js";

afterEach(() => void jest.useRealTimers());

/** One uploaded node, whose later builds end when the test says so. */
async function openAsync() {
    jest.useFakeTimers();
    const builds: any[] = [];
    const provider: any = {
        buildAsync: (_, signal) => new Promise((resolve, reject) => builds.push({ resolve, reject, signal })),
    };
    const upload: any = (_, data) => ({ data, setSelected() {}, dispose() {} });
    const residency = new Residency(provider, { upload, onBuilt() {}, onError() {} });
    const node = new ChunkNode(undefined);
    const finishAsync = async () => {
        builds.at(-1).resolve({ vertices: new Uint16Array(4), indices: new Uint16Array(3), bounds: new Box() });
        await jest.advanceTimersByTimeAsync(0);
        expect(node.load.state).toBe("built");
        residency.work(Infinity);
    };
    const due = () => ["isStale", "isEdited", "isBehind"].filter((name) => node[name]);
    residency.load(node);
    await finishAsync();
    return { node, residency, builds, finishAsync, due };
}

test("an edit during a build is still due after it", async () => {
    const { node, residency, finishAsync, due } = await openAsync();
    node.wanted.full++;
    residency.load(node);
    expect(due()).toEqual([]);
    node.wanted.edit++;
    await finishAsync();
    expect(due()).toEqual(["isEdited", "isBehind"]);
});

test("a full build that an urgent one cancels is due again", async () => {
    const { node, residency, builds, finishAsync, due } = await openAsync();
    node.wanted.full++;
    residency.load(node);
    node.wanted.edit++;
    residency.rebuildTogether([node]);
    await finishAsync();
    expect([builds[1].signal.aborted, due()]).toEqual([true, ["isStale"]]);
});

test("an urgent rebuild leaves the triangles of a split node behind", async () => {
    const { node, residency, finishAsync, due } = await openAsync();
    node.isSplit = true;
    node.wanted.edit++;
    node.wanted.triangles++;
    residency.rebuildTogether([node]);
    await finishAsync();
    expect(due()).toEqual(["isBehind"]);
});

test("a failed rebuild keeps the old chunk, and its edit is due again after a wait", async () => {
    const { node, residency, builds, due } = await openAsync();
    const { chunk } = node;
    node.wanted.edit++;
    residency.rebuildTogether([node]);
    builds[1].reject(new TransientError("No answer."));
    await jest.advanceTimersByTimeAsync(0);
    expect([node.load.state, node.hasVisibleEdit]).toEqual(["failed", false]);
    await jest.advanceTimersByTimeAsync(1000);
    expect([node.load.state, node.hasVisibleEdit, node.chunk === chunk]).toEqual(["idle", true, true]);
    expect(due()).toEqual(["isEdited", "isBehind"]);
});
