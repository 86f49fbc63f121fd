"""Multiplies a small and a large matrix with CLBlast, which has other kernels for each."""
import ctypes
from ctypes import c_float, c_size_t, c_void_p

import numpy
import pyopencl as cl

ROW_MAJOR, NO_TRANSPOSE = 101, 111

context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
sgemm = ctypes.CDLL("libclblast.so.1").CLBlastSgemm
for n in (16, 1500):
    ones = numpy.ones((n, n), numpy.float32)
    buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=ones) for _ in range(3)]
    a, b, c = ((c_void_p(each.int_ptr), c_size_t(0), c_size_t(n)) for each in buffers)
    print(sgemm(ROW_MAJOR, NO_TRANSPOSE, NO_TRANSPOSE, *[c_size_t(n)] * 3, c_float(1), *a, *b,
                c_float(0), *c, ctypes.byref(c_void_p(queue.int_ptr)), None))
    queue.finish()
