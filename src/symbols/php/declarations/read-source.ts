import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { decodeText } from '../../../core/decode.js';
import { requireSourceSize } from '../../source-size.js';
import { createUnreadableSourceError } from '../../source-tree.js';

const UTF16_BYTE_ORDER_MARKS = new Set([0xfffe, 0xfeff]);

let sharedBuffer = Buffer.allocUnsafe(256 * 1024);

/**
 * Returns the bytes of `file` in an ASCII-compatible encoding. The buffer is shared, and valid only until the next
 * read: allocating one for each file doubles the read time of a large tree.
 */
export function readTransientBytes(file: string): Buffer {
  const bytes = readIntoSharedBuffer(file);
  const isUtf16 = bytes.length >= 2 && UTF16_BYTE_ORDER_MARKS.has(bytes.readUInt16BE(0));
  return isUtf16 ? Buffer.from(decodeText(bytes).text) : bytes;
}

export function readPhpText(file: string): string {
  return decodeText(readIntoSharedBuffer(file)).text;
}

function readIntoSharedBuffer(file: string): Buffer {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, 'r');
    for (let length = 0; ;) {
      if (length === sharedBuffer.length) {
        const size = Math.max(length, fstatSync(descriptor).size);
        requireSourceSize(file, size);
        sharedBuffer = Buffer.concat([sharedBuffer], size + 1);
      }
      const bytesRead = readSync(descriptor, sharedBuffer, length, sharedBuffer.length - length, null);
      if (bytesRead === 0) return sharedBuffer.subarray(0, length);
      length += bytesRead;
    }
  } catch (error) {
    throw createUnreadableSourceError(file, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
