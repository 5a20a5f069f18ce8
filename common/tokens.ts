/** Errs high for common tokenizers: short words, each digit, each sign and each non-Latin character. */
export function estimateTokens(text: string): number {
  return text.match(/[a-z]{1,8}|\S/gi)?.length ?? 0;
}
