"""How a collection changes: timelines, rising and fading concepts, and the forecast."""
