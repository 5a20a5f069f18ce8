import { sum } from '../../common/lists.ts';

export interface Estimate {
  difference: number;
  standardError: number;
  degrees: number;
}

const EPSILON = 1e-9;

function dot(a: readonly number[], b: readonly number[]): number {
  let total = 0;
  for (let index = 0; index < a.length; index++) total += a[index]! * b[index]!;
  return total;
}

function removeProjection(column: readonly number[], basis: readonly number[][]): number[] {
  const residual = [...column];
  for (const axis of basis) {
    const coefficient = dot(residual, axis);
    for (let index = 0; index < axis.length; index++) residual[index]! -= coefficient * axis[index]!;
  }
  return residual;
}

export interface Regression {
  /** Weights a column, and removes what the controls explain of it. */
  getResidual: (column: readonly number[]) => number[];
  degrees: number;
}

/** Weighted least squares that holds the `controls` fixed. */
export function createRegression(controls: number[][], weights: number[]): Regression {
  const roots = weights.map(Math.sqrt);
  const basis: number[][] = [];
  const getResidual = (column: readonly number[]) =>
    removeProjection(
      column.map((value, index) => value * roots[index]!),
      basis,
    );
  for (const column of [weights.map(() => 1), ...controls]) {
    const residual = getResidual(column);
    const length = Math.sqrt(dot(residual, residual));
    if (length > EPSILON) basis.push(residual.map((value) => value / length));
  }
  return { getResidual, degrees: weights.length - basis.length - 1 };
}

/**
 * The effect of a treatment on an outcome, from their residuals `x` and `y`.
 * Undefined when the controls already explain who was treated, or too few episodes are left over.
 */
export function estimateEffect(x: number[], y: number[], degrees: number): Estimate | undefined {
  const sumOfSquares = dot(x, x);
  if (sumOfSquares < EPSILON || degrees < 2) return undefined;

  const difference = dot(x, y) / sumOfSquares;
  const residuals = y.map((value, index) => value - difference * x[index]!);
  const pooled = dot(residuals, residuals) / degrees / sumOfSquares;
  // Scores are heteroscedastic (a death is far from the mean), so take the larger of the pooled and HC1 variances.
  const robust =
    (sum(residuals.map((value, i) => (value * x[i]!) ** 2)) / sumOfSquares ** 2) * (y.length / degrees);
  return { difference, standardError: Math.sqrt(Math.max(pooled, robust)), degrees };
}
