"""A tumour's extent: size, nodes, margins and invasion. The annotators share one reading of the text into terms."""
