import { describe } from "./settings.js";
import { TerrainError } from "./terrainError.js";

/** The closest spelling may be far from what was meant, so the message lists all the options if there are at most this many. */
const MOST_LISTED = 10;

/**
 * Refuses an option that a call does not have, since a misspelt one would otherwise do nothing without a word.
 * `owner` names the call in the message. An option whose value is undefined counts as left out.
 */
export function checkOptionNames(owner: string, options: unknown, known: readonly string[]): void {
    if (typeof options !== "object" || options === null)
        throw new TerrainError(`${owner} takes an object of options; got ${describe(options)}.`);
    for (const [name, value] of Object.entries(options)) {
        if (value === undefined || known.includes(name)) continue;
        const nearest = `The nearest that it has is "${nearestName(name, known)}"`;
        const all = known.length <= MOST_LISTED ? `, of ${known.join(", ")}` : "";
        throw new TerrainError(`${owner} has the unknown option ${describe(name)}. ${nearest}${all}.`);
    }
}

function nearestName(name: string, known: readonly string[]): string {
    const similarities = known.map((other) => similarity(name.toLowerCase(), other.toLowerCase()));
    return known[similarities.indexOf(Math.max(...similarities))];
}

/** The share of their letters, and of their pairs of neighbouring letters, that two words have in common. */
function similarity(first: string, second: string): number {
    const piecesOf = (word: string): Set<string> => new Set([...word].flatMap((letter, at) => [letter, word.slice(at, at + 2)]));
    const ours = piecesOf(first);
    const theirs = piecesOf(second);
    const shared = [...ours].filter((piece) => theirs.has(piece)).length;
    return shared / (ours.size + theirs.size - shared);
}
