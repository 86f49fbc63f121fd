"""Opens the loader that the command line names, and makes five calls."""
import ctypes
import sys

cl = ctypes.CDLL(sys.argv[1])
platform, device = ctypes.c_void_p(), ctypes.c_void_p()
name = ctypes.create_string_buffer(256)
cl.clCreateContext.restype = ctypes.c_void_p
assert cl.clGetPlatformIDs(1, ctypes.byref(platform), None) == 0
assert cl.clGetPlatformInfo(platform, 0x0902, ctypes.c_size_t(256), name, None) == 0
assert cl.clGetDeviceIDs(platform, ctypes.c_uint64(0xFFFFFFFF), 1, ctypes.byref(device), None) == 0
context = ctypes.c_void_p(cl.clCreateContext(None, 1, ctypes.byref(device), None, None, None))
assert cl.clReleaseContext(context) == 0
print(name.value.decode())
