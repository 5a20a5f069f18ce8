/** Standard normal quantiles, for two-sided intervals. */
export const Z_95 = 1.96;
export const Z_99 = 2.576;

/** Student's t for a normal quantile, by Cornish-Fisher expansion: within 1% from 3 degrees of freedom. */
export function studentT(z: number, degrees: number): number {
  return (
    z +
    (z ** 3 + z) / (4 * degrees) +
    (5 * z ** 5 + 16 * z ** 3 + 3 * z) / (96 * degrees ** 2) +
    (3 * z ** 7 + 19 * z ** 5 + 17 * z ** 3 - 15 * z) / (384 * degrees ** 3) +
    (79 * z ** 9 + 776 * z ** 7 + 1482 * z ** 5 - 1920 * z ** 3 - 945 * z) / (92160 * degrees ** 4)
  );
}
