/** At most `width` characters, of which the last is an ellipsis if the text was cut. */
export function shorten(text: string, width: number): string {
  const characters = text.length > width ? [...text] : [];
  return characters.length > width ? `${characters.slice(0, width - 1).join("")}…` : text;
}
