/**
 * Returns the words of `text`, in any script, in lower case and with `ё` replaced by `е`. `camelCase` and `snake_case`
 * names are split.
 */
export function splitIntoWords(text: string): string[] {
  const spacedText = text.normalize('NFC').replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2');
  return (
    spacedText
      .toLowerCase()
      .replaceAll('ё', 'е')
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}
