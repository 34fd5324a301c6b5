"""What the other packages stand on: kernels, array types, errors and subprocesses. No search."""
