/** Returns each task's median time in ms. The tasks are interleaved, so that load affects them equally. */
export async function timeInterleaved(tasks, rounds = 15, clock = () => performance.now()) {
  const times = tasks.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, task] of tasks.entries()) {
      const startTime = clock();
      await task(round);
      times[index].push(clock() - startTime);
    }
  }
  return times.map((list) => list.sort((a, b) => a - b)[rounds >> 1]);
}

/** Under load, wall-clock time favours a short task, which is seldom preempted. */
export function getCpuTimeMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}
