export async function soilSuite() {}
