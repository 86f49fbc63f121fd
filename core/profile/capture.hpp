// Asks a real driver for everything that a profile holds.
#pragma once

#include "core/drivers/vendor_icd.hpp"
#include "core/profile/profile.hpp"

namespace clshim::profile {

struct DriverCalls {
    decltype(&clGetPlatformInfo) get_platform_info;
    decltype(&clGetDeviceInfo) get_device_info;
    decltype(&clCreateContext) create_context;
    decltype(&clReleaseContext) release_context;
    decltype(&clGetSupportedImageFormats) get_supported_image_formats;
    decltype(&clCreateProgramWithSource) create_program_with_source;
    decltype(&clBuildProgram) build_program;
    decltype(&clReleaseProgram) release_program;
    decltype(&clCreateKernel) create_kernel;
    decltype(&clGetKernelWorkGroupInfo) get_kernel_work_group_info;
    decltype(&clReleaseKernel) release_kernel;
};

// The device as the driver shows it, without its UUIDs: nothing is withheld, and what the driver
// refuses is left out. parse(file_text(profile)) gives the device as the mock presents it.
Profile capture(const DriverCalls& driver, cl_platform_id platform, cl_device_id device);
Profile capture(const drivers::VendorPlatform& platform, cl_device_id device);
std::vector<cl_device_id> devices_of(const drivers::VendorPlatform& platform);
// The same for each device of a vendor's platform.
std::vector<Profile> capture(const drivers::VendorPlatform& platform);
// Without a kernel's limits, for which the driver would have to start its compiler.
Profile capture_quickly(const drivers::VendorPlatform& platform, cl_device_id device);

} // namespace clshim::profile
