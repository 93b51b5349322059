/** Property tests repeat exactly. `TEST_SEED=7 npm test` tries other cases. */
export const SEED = Number(process.env.TEST_SEED ?? 1);
