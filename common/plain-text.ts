/** Text from a game or a model must not be able to steer the terminal. */
export function stripControlCodes(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, '\uFFFD');
}
