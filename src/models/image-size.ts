import type { Image, Provider } from './types.js';

export interface ImageSize {
  width: number;
  height: number;
}

/** Returns the longest side, in pixels, that `provider` accepts in a request with `imageCount` images. */
export function getMaxImageSide(provider: Provider, imageCount: number): number {
  if (provider !== 'anthropic') return Infinity;
  return imageCount > 20 ? 2000 : 8000;
}

/** Reads the size from the image's header. Returns undefined if the header is truncated. */
export function readImageSize({ mediaType, data }: Image): ImageSize | undefined {
  try {
    return SIZE_READERS[mediaType](data);
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

const SIZE_READERS: Record<Image['mediaType'], (data: Buffer) => ImageSize> = {
  'image/png': (data) => ({ width: data.readUInt32BE(16), height: data.readUInt32BE(20) }),
  'image/gif': (data) => ({ width: data.readUInt16LE(6), height: data.readUInt16LE(8) }),
  'image/jpeg': readJpegSize,
  'image/webp': readWebpSize,
};

function readJpegSize(data: Buffer): ImageSize {
  for (let offset = 2; ;) {
    const marker = data.readUInt8(offset + 1);
    // C0 to CF start a frame, except for C4, C8 and CC. FF is padding.
    if (marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker))
      return { height: data.readUInt16BE(offset + 5), width: data.readUInt16BE(offset + 7) };
    offset += marker === 0xff ? 1 : 2 + data.readUInt16BE(offset + 2);
  }
}

function readWebpSize(data: Buffer): ImageSize {
  const chunkType = data.toString('latin1', 12, 16);
  if (chunkType === 'VP8X') return { width: data.readUIntLE(24, 3) + 1, height: data.readUIntLE(27, 3) + 1 };
  if (chunkType === 'VP8 ') return { width: data.readUInt16LE(26) & 0x3fff, height: data.readUInt16LE(28) & 0x3fff };
  const bits = data.readUInt32LE(21);
  return { width: (bits & 0x3fff) + 1, height: ((bits >> 14) & 0x3fff) + 1 };
}
