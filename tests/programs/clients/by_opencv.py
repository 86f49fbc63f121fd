"""Adds two images on an OpenCL device."""
import cv2
import numpy

image = cv2.UMat(numpy.full((64, 64), 21, numpy.uint8))
print(cv2.ocl.useOpenCL(), cv2.add(image, image).get()[0, 0])
