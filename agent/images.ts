// Query results that a model gets as an image.
import { z } from 'zod';
import type { QueryTool } from './contract.ts';

const imageSchema = z.strictObject({ media_type: z.string().startsWith('image/'), base64: z.string() });
export type ImageResult = z.infer<typeof imageSchema>;

declare module './contract.ts' {
  interface QueryResults {
    take_screenshot: ImageResult;
  }
}

export function isImage(result: unknown): result is ImageResult {
  return (
    (result as Partial<ImageResult> | undefined)?.base64 !== undefined &&
    imageSchema.safeParse(result).success
  );
}

/** What the episode log keeps of an image. */
export function summarizeImage({ media_type: mediaType, base64 }: ImageResult) {
  return { media_type: mediaType, byte_count: Buffer.byteLength(base64, 'base64') };
}

export function toDataUrl({ media_type: mediaType, base64 }: ImageResult): string {
  return `data:${mediaType};base64,${base64}`;
}

export function createScreenshotTool(takeScreenshot: () => Promise<Uint8Array>): QueryTool {
  return {
    name: 'take_screenshot',
    description: "An image of the game's window now.",
    schema: z.object({}),
    run: async (): Promise<ImageResult> => ({
      media_type: 'image/jpeg',
      base64: (await takeScreenshot()).toBase64(),
    }),
  };
}
