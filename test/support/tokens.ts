import { Tiktoken } from 'js-tiktoken/lite';
import cl100k from 'js-tiktoken/ranks/cl100k_base';

const tokenizer = new Tiktoken(cl100k);

/** Uses cl100k_base, but with one token per digit as in Qwen and SmolLM, which gives the higher count. */
export function countTokens(text) {
  return text.split(/(\d)/).reduce((total, part) => total + tokenizer.encode(part).length, 0);
}
