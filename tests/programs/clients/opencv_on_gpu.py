"""Filters an image on a GPU, as OpenCV does by default, and compares that with the CPU's result."""
import sys

import cv2
import numpy

if not cv2.ocl.useOpenCL():
    sys.exit("OpenCV found no GPU")
print(cv2.ocl.Device.getDefault().name())
image = numpy.random.default_rng(1).integers(0, 256, (120, 160, 3), numpy.uint8)
steps = {
    "grey": lambda x: cv2.cvtColor(x, cv2.COLOR_BGR2GRAY),
    "blur": lambda x: cv2.GaussianBlur(x, (5, 5), 1.5),
    "transpose": cv2.transpose,
}
for name, step in steps.items():
    difference = cv2.absdiff(step(cv2.UMat(image)).get(), step(image)).max()
    print(name, "agrees" if difference <= 1 else "differs")
