import { z } from 'zod';
import type { QueryTool } from './contract.ts';

/** Infers the input type of `run` from `schema`. */
export function defineQueryTool<Schema extends z.ZodObject, Result>(
  tool: QueryTool<Schema, Result>,
): QueryTool {
  return tool;
}

export function createCountSchema(defaultCount: number) {
  return z.int().min(1).default(defaultCount).describe(`How many at most (default ${defaultCount}).`);
}
