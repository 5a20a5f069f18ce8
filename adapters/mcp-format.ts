// Tools and results in MCP's format, which the Claude Agent SDK also uses.
import type { ModelTool } from './models/tools.ts';
import { getImage, IMAGE_NOTICE, type ToolHost } from './models/turn.ts';

/** Clients ask for approval of each call unless both hints are false. A move affects only the game. */
export const ACTION_ANNOTATIONS = { readOnlyHint: false, destructiveHint: false, openWorldHint: false };
export const QUERY_ANNOTATIONS = { ...ACTION_ANNOTATIONS, readOnlyHint: true };

export function toMcpTool({ name, description, parameters, kind, isWrite }: ModelTool) {
  return {
    name,
    description,
    inputSchema: parameters as { type: 'object' },
    annotations: kind === 'query' && !isWrite ? QUERY_ANNOTATIONS : ACTION_ANNOTATIONS,
  };
}

/** `host` is the one that a tool's `text` came from. */
export function toMcpResult(text: string, host?: ToolHost) {
  const image = host && text === IMAGE_NOTICE ? getImage(host) : undefined;
  const block = image
    ? { type: 'image' as const, mimeType: image.media_type, data: image.base64 }
    : { type: 'text' as const, text };
  return { content: [block], isError: text.startsWith('Error: ') };
}
