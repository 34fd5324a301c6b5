"""Where extraction, embedding and OCR run: on this machine, or on a Dask cluster."""
