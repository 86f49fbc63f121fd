clshim_profile = 1
extends = captured.profile

name = edited
CL_DEVICE_NAME = "Small\x20GPU" # A comment.
CL_DEVICE_GLOBAL_MEM_SIZE = 2 GiB
CL_DEVICE_MAX_COMPUTE_UNITS = 0x10
CL_DEVICE_EXTENSIONS -= cl_khr_fp64
    cl_khr_int64_extended_atomics
image_formats -= CL_HALF_FLOAT
