// The cl_loader_layers interface, revisions 1.0.0 and 1.0.1. Older headers lack the second, so it
// is declared here.
#include <algorithm>
#include <cstring>

#include "icd/entry.hpp"

#pragma GCC visibility push(default)
extern "C" {

cl_int clGetLayerInfo(cl_uint param_name, size_t param_value_size, void* param_value,
                      size_t* param_value_size_ret) {
    constexpr cl_uint ask_api_version = 0x4240;
    constexpr cl_uint ask_name = 0x4241;
    constexpr cl_uint api_version = 100;
    if (param_name != ask_api_version && param_name != ask_name) return CL_INVALID_VALUE;
    const void* value = param_name == ask_name ? static_cast<const void*>("clshim") : &api_version;
    const size_t size = param_name == ask_name ? sizeof "clshim" : sizeof api_version;
    if (param_value != nullptr && param_value_size < size) return CL_INVALID_VALUE;
    if (param_value != nullptr) std::memcpy(param_value, value, size);
    if (param_value_size_ret != nullptr) *param_value_size_ret = size;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, void* const* target_dispatch, cl_uint* num_entries_ret,
                   void* const** layer_dispatch_ret) {
    using namespace clshim;
    if (target_dispatch == nullptr || num_entries_ret == nullptr || layer_dispatch_ret == nullptr)
        return CL_INVALID_VALUE;
    void* const* entries = icd::entry_points(icd::Door::layer);
    // Listed twice, the layer would be its own target.
    if (num_entries == 0 || target_dispatch[0] == entries[0]) return CL_INVALID_VALUE;
    *num_entries_ret = std::min<cl_uint>(num_entries, api::dispatch_slots);
    *layer_dispatch_ret = entries;
    // A second loader in the process shares the first one's target, and with it its platforms.
    for (cl_uint slot = 0; slot < *num_entries_ret; ++slot) {
        if (icd::layer_target[slot] == nullptr) icd::layer_target[slot] = target_dispatch[slot];
    }
    return CL_SUCCESS;
}

cl_int clInitLayerWithProperties(cl_uint num_entries, void* const* target_dispatch,
                                 cl_uint* num_entries_ret, void* const** layer_dispatch_ret,
                                 const cl_properties* /*properties*/) {
    return clInitLayer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}

// The library is never unloaded, and reports when the process exits.
cl_int clDeinitLayer() { return CL_SUCCESS; }

} // extern "C"
#pragma GCC visibility pop
