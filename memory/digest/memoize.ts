/** Computes a value once for each version of its subject. All callers share the result. */
export function memoizeByVersion<Subject extends { version: number }, T>(
  compute: (subject: Subject) => T,
): (subject: Subject) => T {
  const results = new WeakMap<Subject, { version: number; value: T }>();
  return (subject) => {
    const { version } = subject;
    if (results.get(subject)?.version !== version) results.set(subject, { version, value: compute(subject) });
    return results.get(subject)!.value;
  };
}
