"""Growth, trending lists and their forecast (Roy 2013, sections 4.3.2 and 7.2)."""
