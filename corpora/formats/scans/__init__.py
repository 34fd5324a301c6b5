"""Pictures, and pages of PDFs that are only pictures: finding them, and recognising their text."""
