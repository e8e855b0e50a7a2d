export const height = () => 23;
