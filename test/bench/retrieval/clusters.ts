import { dot } from '../../../rag/vectors/contracts.ts';

/** Seeded unit vectors around 100 centres, each as far from its centre as the centres are long. */
export function createClusteredVectors(count, dimensions) {
  let seed = 1;
  const uniform = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const noise = () => uniform() + uniform() + uniform() - 1.5;
  const centres = Array.from({ length: 100 }, () => Float32Array.from({ length: dimensions }, noise));
  return Array.from({ length: count }, () => {
    const vector = centres[Math.floor(uniform() * centres.length)].slice();
    for (let i = 0; i < dimensions; i++) vector[i] += noise();
    const length = Math.sqrt(dot(vector, vector));
    for (let i = 0; i < dimensions; i++) vector[i] /= length;
    return vector;
  });
}

export function findExactNearest(vectors, query, count) {
  const similarities = vectors.map((vector) => dot(vector, query));
  return [...similarities.keys()].sort((a, b) => similarities[b] - similarities[a]).slice(0, count);
}
