"""pyFAI and silx on a made-up 1024 x 1024 detector frame, against their Cython code."""
import functools
import logging
from collections.abc import Callable
from typing import Any

import numpy as np
from pyFAI.detectors import Detector
from pyFAI.integrator.azimuthal import AzimuthalIntegrator

from workload import ON_OPENCL, Call, chosen, time_row


def integration(function: str, split: str, algorithm: str, *bins: int, frame: Any, **options: Any) -> Call:
    detector = Detector(1e-4, 1e-4, max_shape=frame.shape)
    integrator = AzimuthalIntegrator(dist=0.1, poni1=0.05, poni2=0.05, detector=detector, wavelength=1e-10)
    integrator.array_from_unit(unit="q_nm^-1")  # these two are cached, and no work of the device's
    integrator.solidAngleArray()
    method = split, algorithm, "opencl" if ON_OPENCL else "cython"
    return lambda: getattr(integrator, function)(frame, *bins, method=method, **options).intensity


def median_filter(frame: Any) -> Call:
    corner = frame[:256, :256].astype(np.float32)
    if ON_OPENCL:
        from silx.opencl.medfilt import MedianFilter2D
        plan = MedianFilter2D(corner.shape, (5, 5))
        return lambda: plan.medfilt2d(corner)[8:-8, 8:-8]
    from silx.math.medianfilter import medfilt2d
    return lambda: medfilt2d(corner, 5)[8:-8, 8:-8]


CASES: dict[str, Callable[..., Call]] = {
    "csr": functools.partial(integration, "integrate1d", "bbox", "csr", 1000),
    "histogram": functools.partial(integration, "integrate1d", "no", "histogram", 1000),
    "cake": functools.partial(integration, "integrate2d", "bbox", "csr", 300, 180),
    "sigma_clip": functools.partial(integration, "sigma_clip_ng", "no", "csr", 1000, error_model="azimuthal", thres=3),
    "medfilt1d": functools.partial(integration, "medfilt1d_ng", "no", "csr", 1000),
    "medfilt2d": median_filter,
}


def main() -> None:
    logging.disable(logging.WARNING)
    frame = np.random.default_rng(1).poisson(100, (1024, 1024)).astype(np.int32)
    for name in chosen(CASES):
        time_row(f"pyfai_{name}", CASES[name](frame=frame), lambda out: np.nansum(out, dtype=np.float64), 1.5, 12)


if __name__ == "__main__":
    main()
