import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { getMaxImageSide, readImageSize } from '../../models/image-size.js';
import type { Provider } from '../../models/types.js';
import type { JudgeInput } from './input.js';

export interface JudgeInputFile {
  file: string;
  input: JudgeInput;
}

/** Throws if an image among the `inputs` of one request exceeds the pixel limit of `provider`. */
export function validateImageSizes(inputs: readonly JudgeInputFile[], provider: Provider): void {
  const images = inputs.flatMap(({ file, input: { image } }) => (image ? [{ file, size: readImageSize(image) }] : []));
  const maxSide = getMaxImageSide(provider, images.length);
  for (const { file, size } of images) {
    if (!size || Math.max(size.width, size.height) <= maxSide) continue;
    throw new CannotCheckError(
      t('{file} is {size} pixels, and {provider} accepts at most {maxSide} on each side.', {
        file,
        size: `${size.width}x${size.height}`,
        provider,
        maxSide: String(maxSide),
      }),
      t('Scale it down or split it.'),
    );
  }
}
