export async function shadowSuite() {}
