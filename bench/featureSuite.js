import { withCpuTime } from "./editSuite.js";

const BAKED = "undo, flattenPathAsync and paint";

export async function featureSuite(driver, table) {
    for (const ground of ["hills", "mountains", "island"]) {
        const add = (...row) => table.add(ground, ...row);
        const isFull = ground !== "mountains";
        const spans = ["idle", "drag", ...(isFull ? ["crowdedIdle", "crowdedDrag"] : [])];
        const drag = await driver.run("dragRoad", { ground, isCrowded: isFull }, (page, call) => withCpuTime(page, call, spans));
        const cpu = (drag.drag - drag.idle) / drag.frames;
        add("Until one move of a 2 km road's point shows", "ms", drag.single, { atMost: 100, others: { [BAKED]: drag.baked } });
        add("Until a move shows in a drag, median", "ms", drag.wait, { atMost: 100 });
        add("Until a move shows in a drag, 95th percentile", "ms", drag.slowWait);
        add("Main thread, a frame of that drag", "ms", cpu, { atMost: 2 });
        if (!isFull) continue;
        const crowdedCpu = (drag.crowdedDrag - drag.crowdedIdle) / drag.frames;
        add("That wait with 1,000 features elsewhere", "times", drag.crowdedWait / drag.wait, { atMost: 1.5 });
        add("That main thread with 1,000 features elsewhere", "times", crowdedCpu / cpu, { atMost: 1.5 });
        const { bare, withRoads, bytes } = await driver.run("openRoads", { ground });
        add("What 100 km of road add to a save's first ground", "ms", withRoads - bare, { atMost: 1000 });
        add("What 2 km of road add to a save", "B", bytes);
    }
}
