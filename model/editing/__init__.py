"""These are the edits of the spec, the document and the canvas, and what is typed or pasted."""
