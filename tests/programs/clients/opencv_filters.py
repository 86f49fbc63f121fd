"""Runs several operations on UMats, and prints whether an upload came back unchanged."""
import cv2
import numpy

pixels = numpy.arange(256 * 256 * 3).astype(numpy.uint8).reshape(256, 256, 3)
image = cv2.UMat(pixels)
gray = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
blurred = cv2.GaussianBlur(cv2.resize(gray, (128, 128)), (5, 5), 1)
edges = cv2.Sobel(blurred, cv2.CV_32F, 1, 0)
cv2.sumElems(edges)
print(cv2.ocl.useOpenCL(), edges.get().shape, (image.get() == pixels).all())
