import type { TextModel } from '../adapters/models/api.ts';
import { parseModel } from '../adapters/models/spec.ts';
import type { ExperienceOptions, ChatModel } from '../rag/settings.ts';

const MAX_TIMEOUT_SECONDS = 3600;

/** The options that the ARENA_* variables give. An empty variable counts as unset. */
export function readExperienceOptions(env = process.env): ExperienceOptions {
  const read = (name: string) => env[`ARENA_${name}`]?.trim() || undefined;
  const address = read('MILVUS_ADDRESS');
  const rewordModel = read('REWORD_MODEL');
  const questionModel = read('QUESTION_MODEL');
  const seconds = read('ASK_TIMEOUT');
  if (seconds !== undefined && !(Number(seconds) > 0 && Number(seconds) <= MAX_TIMEOUT_SECONDS)) {
    throw new Error(
      `ARENA_ASK_TIMEOUT is "${seconds}". Give a number of seconds, up to ${MAX_TIMEOUT_SECONDS}.`,
    );
  }
  return {
    timeoutMs: seconds === undefined ? undefined : Number(seconds) * 1000,
    embedder: read('EMBEDDER'),
    milvus:
      address === undefined
        ? undefined
        : {
            address,
            token: read('MILVUS_TOKEN'),
            caFile: read('MILVUS_CA_FILE'),
            database: read('MILVUS_DATABASE'),
            collection: read('MILVUS_COLLECTION'),
          },
    pool: read('POOL'),
    reword: rewordModel === undefined ? undefined : createLazyModel(rewordModel),
    questionModel: questionModel === undefined ? undefined : createLazyModel(questionModel),
  };
}

function createLazyModel(name: string): ChatModel {
  const spec = parseModel(name);
  let model: TextModel | undefined;
  return async (prompt, signal) => {
    model ??= await (await import('../adapters/models/api.ts')).textModel(spec);
    return model(prompt, signal);
  };
}
