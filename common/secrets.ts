const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD)$/i;
/** A shorter value is a placeholder, such as "none" or "ollama", and may well be an ordinary word. */
const MIN_SECRET_LENGTH = 9;
const URL_LOGIN = /:\/\/[^\s/:@]{0,256}:[^\s/@]{1,256}@/g;

/** Returns a function that blanks the keys now in the environment, and any password in a URL. */
export function createSecretRedactor(): (text: string) => string {
  const secrets = Object.keys(process.env)
    .filter((name) => SECRET_NAME.test(name))
    .map((name) => process.env[name]!.trim())
    .filter(({ length }) => length >= MIN_SECRET_LENGTH)
    .sort((a, b) => b.length - a.length);
  return (text) => {
    for (const secret of secrets) text = text.replaceAll(secret, '…');
    return text.includes('@') ? text.replace(URL_LOGIN, '://…@') : text;
  };
}

export function redactSecrets(text: string): string {
  return createSecretRedactor()(text);
}
