// Copies the words selected in a document, with their offsets, into the form that adds a fill.

const text = document.getElementById("text");
const fields = document.getElementById("addition")?.elements;

// JavaScript counts UTF-16 units, in which an emoji is two. Offsets count code points.
const codePoints = (string) => [...string].length;

document.addEventListener("selectionchange", () => {
  const selection = getSelection();
  if (!fields || selection.isCollapsed) return;
  const range = selection.getRangeAt(0);
  if (!text.contains(range.commonAncestorContainer)) return;
  const before = new Range();
  before.setStart(text, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const raw = range.toString();
  const words = raw.trim();
  if (!words) return;
  const start = codePoints(before.toString()) + raw.length - raw.trimStart().length;
  fields.start.value = start;
  fields.end.value = start + codePoints(words);
  fields.selected.value = words;
  fields.value.value = words.replace(/\s+/g, " ");
});
