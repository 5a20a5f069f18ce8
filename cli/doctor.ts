import { plural } from '../common/lists.ts';
import { runDiagnostics, type DiagnosticOptions, type Finding } from './diagnostics.ts';
import { print, printJson } from './terminal.ts';

export async function doctorCommand(flags: DiagnosticOptions & { json?: boolean }): Promise<void> {
  const findings: Finding[] = [];
  for await (const finding of runDiagnostics(flags)) {
    findings.push(finding);
    if (!flags.json) print(`${finding.ok ? 'ok  ' : 'FAIL'}  ${finding.check.padEnd(10)} ${finding.text}`);
  }
  if (flags.json) printJson({ findings });
  const failed = findings.filter(({ ok }) => !ok).length;
  if (failed > 0) throw new Error(`${plural(failed, 'check')} failed.`);
}
