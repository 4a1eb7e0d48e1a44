"""OpenCV's filters on a made-up 1080p frame: UMat against Mat."""
import os
from typing import Any

import cv2
import numpy as np

from workload import ON_OPENCL, Call, chosen, time_row


def make_images() -> list[Any]:
    noise = np.random.default_rng(1).integers(0, 256, (135, 240, 3), np.uint8)
    colour = cv2.resize(noise, (1920, 1080), interpolation=cv2.INTER_CUBIC)
    grey = cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY)
    parts = grey[:480, :640], grey[2:482, 3:643], grey[100:132, 100:132], grey[:1024, :1024].astype(np.float32)
    return [colour, grey, *(part.copy() for part in parts)]


def make_cases(colour: Any, grey: Any, left: Any, right: Any, patch: Any, square: Any) -> dict[str, Call]:
    turn = cv2.getRotationMatrix2D((960, 540), 17, 1.1)
    return {
        "cvtColor": lambda: cv2.cvtColor(colour, cv2.COLOR_BGR2HSV),
        "GaussianBlur": lambda: cv2.GaussianBlur(colour, (7, 7), 0),
        "resize": lambda: cv2.resize(colour, (1280, 720)),
        "warpAffine": lambda: cv2.warpAffine(colour, turn, (1920, 1080)),
        "Canny": lambda: cv2.Canny(grey, 50, 120),
        "medianBlur": lambda: cv2.medianBlur(grey, 5),
        "bilateralFilter": lambda: cv2.bilateralFilter(grey, 9, 30, 5),
        "dilate": lambda: cv2.dilate(grey, np.ones((5, 5), np.uint8)),
        "equalizeHist": lambda: cv2.equalizeHist(grey),
        "integral": lambda: cv2.integral(grey),
        "cornerHarris": lambda: cv2.cornerHarris(grey, 3, 3, 0.04),
        "dft": lambda: cv2.dft(square, flags=cv2.DFT_COMPLEX_OUTPUT),
        "matchTemplate": lambda: cv2.matchTemplate(left, patch, cv2.TM_CCOEFF_NORMED),
        "Farneback": lambda: cv2.calcOpticalFlowFarneback(left, right, None, 0.5, 3, 15, 3, 5, 1.2, 0),
        "NlMeans": lambda: cv2.fastNlMeansDenoising(left, None, 10),
    }


def finished(image: Any) -> Any:
    cv2.ocl.finish()
    return image


def mean_magnitude(image: Any) -> Any:
    return np.abs((image.get() if ON_OPENCL else image).astype(np.float64)).mean()


def main() -> None:
    os.environ.setdefault("OPENCV_OPENCL_DEVICE", ":CPU:")
    cv2.ocl.setUseOpenCL(False)
    images = make_images()
    cv2.ocl.setUseOpenCL(ON_OPENCL)
    if cv2.ocl.useOpenCL() != ON_OPENCL:
        raise RuntimeError("OpenCV found no device")
    cases = make_cases(*(cv2.UMat(image) if ON_OPENCL else image for image in images))
    for name in chosen(cases):
        time_row(f"opencv_{name}", lambda: finished(cases[name]()), mean_magnitude, 2, 40)


if __name__ == "__main__":
    main()
