"""Where extraction and embedding run: on this machine, or on a Dask cluster."""
