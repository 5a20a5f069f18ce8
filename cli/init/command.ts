import { resolve } from 'node:path';
import { createProject } from './project.ts';
import { print } from '../terminal.ts';

export async function initCommand(directory: string, { starter }: { starter: string }): Promise<void> {
  await createProject(directory, starter);
  const path = resolve(directory);
  print(`Created a ${starter} project. Its agent is agent.ts. Next:

  cd ${/^[\w./\\:-]+$/.test(path) ? path : `"${path}"`}
  npm install
  npm start
  npm test`);
}
