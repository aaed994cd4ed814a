/** At most `width` characters, of which the last is an ellipsis if the text was cut. */
export function shorten(text: string, width: number): string {
  const characters = text.length > width ? [...text] : [];
  return characters.length > width ? `${characters.slice(0, width - 1).join("")}…` : text;
}

/** On one line, with single spaces. */
export const squeeze = (text: string) => text.trim().replace(/\s+/g, " ");
