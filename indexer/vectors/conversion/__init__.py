"""Turns safetensors weights into a small, quick ONNX graph, without torch."""
