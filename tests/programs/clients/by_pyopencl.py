"""Uploads an array, launches a kernel three times, and prints what it reads back."""
import numpy
import pyopencl as cl

context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
values = numpy.arange(4, dtype=numpy.int32)
buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
source = "kernel void twice(global int* v) { v[get_global_id(0)] *= 2; }"
kernel = cl.Program(context, source).build().twice
for _ in range(3):
    kernel(queue, values.shape, None, buffer)
cl.enqueue_copy(queue, values, buffer)
print(values)
