/** Markup that is ours. Anything else in a template is text. */
export class Html {
  constructor(readonly markup: string) {}
}

type Content = Html | string | false | null | undefined | readonly Content[];

function markupOf(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (typeof content === 'string') return content.replaceAll(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
  return content ? content.map(markupOf).join('') : '';
}

export function markup(strings: TemplateStringsArray, ...contents: Content[]): Html {
  return new Html(strings.map((text, at) => text + markupOf(contents[at])).join(''));
}
