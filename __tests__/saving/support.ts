import { pause } from "../support/nullScene.js";

export const plain = (terrain) => JSON.parse(JSON.stringify(terrain.serialize()));

/** What a terrain that has just opened reports. */
export async function reportsOf(terrain) {
    const messages: string[] = [];
    terrain.onErrorObservable.add(({ message }) => messages.push(message));
    await pause(5);
    return messages;
}
