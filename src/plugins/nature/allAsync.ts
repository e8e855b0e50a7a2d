/** Like `Promise.all`, but rejects only when all have ended, so that nothing arrives after a failure has been cleared up. */
export async function allAsync(work: readonly Promise<void>[]): Promise<void> {
    await Promise.allSettled(work);
    await Promise.all(work);
}
