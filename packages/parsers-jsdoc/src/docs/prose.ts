const LINK = /\{@link(?:code|plain)?\s+([^\s|}]+)\s*\|?\s*([^}]*)\}/g;

function linkText(_: string, target: string, label: string): string {
  const words = label.trim();
  if (!words) return target;
  return /^https?:/.test(target) ? `${words} (${target})` : words;
}

/** A comment's text as a reader should see it, with each `{@link}` in words. None if it is blank. */
export function prose(text: string | undefined): string | undefined {
  return (
    text
      ?.replaceAll(LINK, linkText)
      .replaceAll(/\{@inheritDoc[^}]*\}/gi, '')
      .trim() || undefined
  );
}
