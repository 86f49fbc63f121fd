"""Adds up waves with PyOpenCL. The digest shows that each device rounds in its own way."""
import hashlib

import numpy as np
import pyopencl as cl

SOURCE = """
kernel void waves(global const float* x, global float* y, int count) {
    float sum = 0;
    for (int n = 1; n <= count; ++n) sum += native_sin(n * x[get_global_id(0)]) / n;
    y[get_global_id(0)] = sum;
}
"""

devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
device = max(devices, key=lambda each: bool(each.type & cl.device_type.GPU))
context = cl.Context([device])
queue = cl.CommandQueue(context)
waves = cl.Kernel(cl.Program(context, SOURCE).build(), "waves")

x = np.arange(1024, dtype=np.float32) / np.float32(256)
y = np.empty_like(x)
flags = cl.mem_flags
x_buffer = cl.Buffer(context, flags.READ_ONLY | flags.COPY_HOST_PTR, hostbuf=x)
y_buffer = cl.Buffer(context, flags.WRITE_ONLY, y.nbytes)
for count in (1, 8):
    waves(queue, x.shape, None, x_buffer, y_buffer, np.int32(count))
    cl.enqueue_copy(queue, y, y_buffer)
    close = np.allclose(y, sum(np.sin(n * x) / n for n in range(1, count + 1)), atol=1e-3)
    digest = hashlib.sha256(y.tobytes()).hexdigest()[:16]
    print(f"{device.name}: {count} waves give {digest}, which is {'correct' if close else 'wrong'}")
