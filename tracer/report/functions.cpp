#include "tracer/report/functions.hpp"

namespace clshim::report {
namespace {

using enum Function::Does;

Function::Does work_of(const Function& function) {
    const api::Signature& signature = *function.signature;
    const std::string_view name = signature.name;
    if (name == "clBuildProgram" || name == "clCompileProgram" || name == "clLinkProgram")
        return build;
    if (name.starts_with("clCreate") || name == "clCloneKernel") return create;
    if (name.starts_with("clRetain")) return retain;
    if (name.starts_with("clRelease")) return release;
    if (name == "clSVMAlloc" || name.ends_with("MemAllocINTEL")) return allocate;
    if (name.ends_with("SVMFree") || name.ends_with("FreeINTEL")) return Function::Does::free;
    if (name == "clFinish") return finish;
    if (!name.starts_with("clEnqueue")) return other;
    if (function.kernel_param != api::no_param) return launch;
    const bool sized =
        function.size_param != api::no_param || function.region_param != api::no_param;
    return sized && name != "clEnqueueMemAdviseINTEL" ? transfer : enqueue;
}

} // namespace

Function::Function(const api::Signature& of)
    : signature(&of), size_param(of.index_of("size")), region_param(of.index_of("region")),
      kernel_param(of.index_of("kernel")) {
    for (int i = 0; i < std::ssize(of.params); ++i) {
        if (of.params[i].name.ends_with("image")) image_param = i;
    }
    does = work_of(*this);
}

} // namespace clshim::report
