// The search that the space bar opens has a fixed list too, so our blocks are lines that are added to its page.
import type { OfferedBlock } from "./offeredBlocks.js";

const FILTER = ".graph-search-box-filter";
const LINE_CLASS = "graph-search-box-list-item";

/** Lists the blocks after the editor's own, each time that the search opens, until `signal` aborts. */
export function addToSearch(
    page: Document,
    blocks: readonly OfferedBlock[],
    onChosen: (block: OfferedBlock) => void,
    signal: AbortSignal,
): void {
    const choose = (block: OfferedBlock): void => {
        // A click on what lies behind the search closes it.
        page.querySelector<HTMLElement>("#graph-search-picking-blocker")?.click();
        onChosen(block);
    };
    const lines = blocks.map((block) => {
        const line = Object.assign(page.createElement("div"), { className: LINE_CLASS, textContent: block.label });
        line.addEventListener("click", () => choose(block));
        return line;
    });
    const takeLinesOut = (): void => lines.forEach((line) => line.parentNode?.removeChild(line));
    signal.addEventListener("abort", takeLinesOut);

    const listMatches = ({ target }: Event): void => {
        const filter = page.querySelector<HTMLInputElement>(FILTER);
        if (!filter || target !== filter) return;
        const wanted = filter.value.toLowerCase().trim();
        takeLinesOut();
        const matches = lines.filter((_, index) => blocks[index].label.toLowerCase().includes(wanted));
        page.querySelector(".graph-search-box-list")?.append(...matches);
    };
    page.addEventListener("focusin", listMatches, { signal });
    page.addEventListener("input", listMatches, { signal });

    // Enter takes one of the editor's own blocks if any matches, and the search has closed by now.
    const onKeyDown = ({ code, target }: KeyboardEvent): void => {
        if (code !== "Enter" || target !== page.querySelector(FILTER)) return;
        const first = page.querySelector(`.${LINE_CLASS}`);
        lines.find((line) => line === first)?.click();
    };
    page.addEventListener("keydown", onKeyDown, { signal });
}
