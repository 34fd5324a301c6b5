"""RapidOCR's two networks: one finds lines of text, and one reads them. The only user of that library."""

import os
from functools import cache
from pathlib import Path
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # onnxruntime reads it on import

import cv2
import numpy as np
import rapidocr
from rapidocr.ch_ppocr_det import TextDetector
from rapidocr.ch_ppocr_rec import TextRecInput, TextRecognizer
from rapidocr.utils.process_img import get_rotate_crop_image

from semplex.core.kernel import Array

MOST_LINES = 5_000  # in one picture
SETTINGS = {
    "Global.log_level": "critical",
    "EngineConfig.onnxruntime.intra_op_num_threads": 1,  # each core has a process
    "EngineConfig.onnxruntime.inter_op_num_threads": 1,
    "Det.limit_type": "max",
    "Det.limit_side_len": 10**6,  # the caller chooses the size
    "Det.max_candidates": MOST_LINES,
}


def detect(pixels: Array) -> Array:
    """The corners of each line, clockwise from the top left: (lines, 4, 2). `pixels` is RGB."""
    found = _networks()[0](_bgr(pixels)).boxes
    return np.empty((0, 4, 2), np.float32) if found is None else np.asarray(found, np.float32)


def read_line(pixels: Array, corners: Array, is_upside_down: bool = False) -> tuple[str, float]:
    """Its text, and the network's confidence from 0 to 1. An upright line is read downwards."""
    line = get_rotate_crop_image(pixels, np.ascontiguousarray(corners, np.float32))
    found = _networks()[1](TextRecInput(img=_bgr(np.rot90(line, 2 * is_upside_down))))
    return found.txts[0].strip(), float(found.scores[0])


def _bgr(pixels: Array) -> Array:
    return np.ascontiguousarray(pixels[..., ::-1])


@cache
def _networks() -> tuple[Any, Any]:
    """The files in its wheel are named, because it would download one that it chose itself and missed."""
    cv2.setNumThreads(1)
    folder = Path(rapidocr.__file__).parent / "models"
    files = {
        f"{task}.model_path": str(max(folder.glob(f"*_{task.lower()}_*.onnx"))) for task in ("Det", "Rec")
    }
    config = rapidocr.RapidOCR(params=SETTINGS | files).cfg
    config.Det.engine_cfg = config.Rec.engine_cfg = config.EngineConfig.onnxruntime
    config.Rec.font_path = None
    return TextDetector(config.Det), TextRecognizer(config.Rec)
