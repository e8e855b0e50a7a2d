export const SCULPT_MODES = ["raise", "lower", "push", "smooth", "flatten", "hole", "fill", "restore"] as const;
export type SculptMode = (typeof SCULPT_MODES)[number];

export const STAMP_MODES = ["add", "set", "max", "min"] as const;
