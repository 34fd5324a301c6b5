"""From rows and objects to documents, whichever format held them."""
