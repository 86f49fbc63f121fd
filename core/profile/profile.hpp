// A device as data: what it and its platform answer, and what queries do not tell.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/api/opencl.hpp"

namespace clshim::profile {

// The bytes that clGet*Info returns for each param_name; text includes its final NUL.
using Answers = std::map<cl_uint, std::string>;

struct ImageFormats {
    cl_mem_object_type image_type;
    // One of CL_MEM_READ_ONLY, _WRITE_ONLY, _READ_WRITE and _KERNEL_READ_AND_WRITE.
    cl_mem_flags access;
    std::vector<cl_image_format> formats;
};

struct Profile {
    std::string name;
    std::string source; // Where the figures come from.
    Answers platform;
    // Without the answers that belong to an object: its platform, parent, partition type and count.
    Answers device;
    std::vector<ImageFormats> image_formats;
    std::size_t kernel_work_group_size = 0;
    std::size_t kernel_work_group_multiple = 0;
    std::string compiler_target; // A Clang triple; empty for portable SPIR.
    // Rules that the real driver is known not to enforce. They warn, and the call succeeds.
    std::set<std::string, std::less<>> tolerated_rules;
    std::set<cl_uint> defaulted;       // Queries whose answer the source lacked.
    std::vector<std::string> withheld; // Extensions and features that the stub device lacks.
};

// In Profile::defaulted, this stands for the image formats, and CL_KERNEL_WORK_GROUP_SIZE and
// CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE for the two limits of a kernel.
inline constexpr cl_uint image_formats_key = CL_IMAGE_FORMAT;

inline constexpr std::string_view default_profile = "generic-gpu";

// The devices of a built-in name, a profile file or clinfo's output, as the mock presents them.
// "FILE#1" and "FILE#Radeon" pick one device of several. Throws Error.
std::vector<Profile> load(const std::string& name_or_path);
// The same for the content of a file. `file` names it in messages, and `extends` is relative to it.
std::vector<Profile> parse(std::string_view text, const std::string& file);
// The position of the device that `choice` names, by position or by a part of its name. Throws
// Error, with the devices that there are.
std::size_t pick_device(const std::vector<Profile>& devices, std::string_view choice);
// "#0 NVIDIA H200, #1 gfx1100"
std::string device_list(const std::vector<Profile>& devices);
// A profile file that gives this profile. Defaults are written as marked comments.
std::string file_text(const Profile& profile);

} // namespace clshim::profile
