#include "core/drivers/vendor_icd.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "core/api/enums.hpp"
#include "core/support/error.hpp"
#include "generated/calls.hpp"

namespace clshim::drivers {
namespace {

constexpr Word icd2_tag = 0x4F50454E434C3331;

// dlsym also searches the libraries that this one needs, a loader among them.
void* own_symbol(void* library, const char* name) {
    void* symbol = dlsym(library, name);
    link_map* wanted = nullptr;
    link_map* found = nullptr;
    Dl_info info{};
    dlinfo(library, RTLD_DI_LINKMAP, &wanted);
    dladdr1(symbol, &info, reinterpret_cast<void**>(&found), RTLD_DL_LINKMAP);
    return found == wanted ? symbol : nullptr;
}

template <class Function>
Function* icd_function(void* library, const char* name) {
    void* function = own_symbol(library, name);
    auto* by_name = reinterpret_cast<api::GetExtensionFunctionAddress::Function*>(
        own_symbol(library, "clGetExtensionFunctionAddress"));
    if (function == nullptr && by_name != nullptr) function = by_name(name);
    return reinterpret_cast<Function*>(function);
}

// A vendor's table carries no length, but its version says how far it must reach.
std::size_t table_length(const VendorPlatform& platform) {
    using enum api::CallId;
    std::array<char, 1024> text{};
    platform.function<api::GetPlatformInfo>()(platform.handle, CL_PLATFORM_VERSION, text.size() - 1,
                                              text.data(), nullptr);
    unsigned major = 1;
    unsigned minor = 0;
    std::sscanf(text.data(), "OpenCL %u.%u", &major, &minor);
    constexpr std::array<std::pair<unsigned, api::CallId>, 7> last_slots{
        {{31, clGetKernelSuggestedLocalWorkSize},
         {30, clSetContextDestructorCallback},
         {22, clSetProgramSpecializationConstant},
         {21, clSetDefaultDeviceCommandQueue},
         {20, clGetKernelSubGroupInfoKHR},
         {12, clCreateEventFromEGLSyncKHR},
         {0, clCreateEventFromGLsyncKHR}}};
    return 1 + index_of(std::ranges::find_if(last_slots, [&](auto& row) {
                            return major * 10 + minor >= row.first;
                        })->second);
}

VendorPlatform read_platform(void* library, cl_platform_id handle) {
    auto* const* const header = reinterpret_cast<void* const* const*>(handle);
    void* const* table = header[0];
    VendorPlatform platform{handle, std::vector<void*>(api::dispatch_slots),
                            to_word(table[0]) == icd2_tag};
    if (!platform.icd2) {
        platform.functions[1] = table[1];
        std::copy_n(table, table_length(platform), platform.functions.begin());
        return platform;
    }
    auto* address_of = icd_function<void*(cl_platform_id, const char*)>(
        library, "clIcdGetFunctionAddressForPlatformKHR");
    auto* set_data =
        icd_function<cl_int(cl_platform_id, void*)>(library, "clIcdSetPlatformDispatchDataKHR");
    if (address_of == nullptr || set_data == nullptr)
        throw Error("it claims cl_khr_icd 2.0 and lacks its functions");
    for (const api::Signature* slot : api::signatures().first(api::dispatch_slots)) {
        platform.functions[index_of(slot->id)] =
            address_of(handle, std::string(slot->name).c_str());
    }
    // A loader that also has this vendor keeps its own table there.
    if (header[1] == nullptr) set_data(handle, (new std::vector(platform.functions))->data());
    return platform;
}

std::vector<VendorPlatform> platforms_of(const std::string& path) {
    void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (library == nullptr) throw Error("{}", dlerror());
    if (is_clshim(library)) throw Error("it is clshim itself; name a vendor's driver");
    // Asking a loader anything, from inside its own start-up, can hang.
    const bool is_loader = path.find("libOpenCL") != std::string::npos &&
                           own_symbol(library, "clIcdGetPlatformIDsKHR") == nullptr;
    if (is_loader) throw Error("it is an OpenCL loader, not a vendor's ICD");
    auto* enumerate =
        icd_function<api::GetPlatformIDs::Function>(library, "clIcdGetPlatformIDsKHR");
    if (enumerate == nullptr)
        throw Error("it is not an OpenCL ICD: it has no clIcdGetPlatformIDsKHR");

    cl_uint count = 0;
    cl_int status = enumerate(0, nullptr, &count);
    std::vector<cl_platform_id> handles(count);
    if (count > 0) status = enumerate(count, handles.data(), nullptr);
    if (count == 0 || status != CL_SUCCESS)
        throw Error("it has no platform ({})", api::status_text(status));
    std::vector<VendorPlatform> platforms;
    platforms.reserve(count);
    for (cl_platform_id handle : handles) platforms.push_back(read_platform(library, handle));
    return platforms;
}

} // namespace

bool is_clshim(void* library) { return own_symbol(library, "clshim_version") != nullptr; }

std::vector<VendorPlatform> open_platforms(const Listing& listing) {
    try {
        return platforms_of(listing.library);
    } catch (const Error& reason) {
        throw Error("cannot use the driver {}: {}", listing.library, reason.what());
    }
}

std::vector<VendorPlatform> open_platforms(const std::vector<std::string>& names) {
    std::vector<VendorPlatform> platforms;
    std::string reasons;
    for (const Listing& listing : resolve(names)) {
        try {
            for (VendorPlatform& platform : open_platforms(listing)) {
                if (std::ranges::count(platforms, platform.handle, &VendorPlatform::handle) == 0)
                    platforms.push_back(std::move(platform));
            }
        } catch (const Error& reason) {
            if (std::ranges::count(names, "all") == 0) throw;
            reasons += fmt::format(" ({})", reason.what());
        }
    }
    if (platforms.empty())
        throw Error("found no OpenCL driver{}; to run without one, use clshim mock", reasons);
    return platforms;
}

} // namespace clshim::drivers
