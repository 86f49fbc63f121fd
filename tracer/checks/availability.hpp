// Functions that need a version of OpenCL or an optional feature.
#pragma once

#include "tracer/checks/verdict.hpp"

namespace clshim::checks {

struct Feature;

struct Needs {
    cl_version version = 0; // 0 for OpenCL 1.0 and for extensions.
    const Feature* feature = nullptr;
};

Needs needs_of(const api::Signature& signature);

bool check_needs(Verdict& verdict, const Needs& needs);

// It comes before the rules for handles: a driver without the feature looks at nothing else.
inline bool check_availability(Verdict& verdict, const Needs& needs) {
    return (needs.version == 0 && needs.feature == nullptr) || check_needs(verdict, needs);
}

inline constexpr std::string_view lack_of_images = "no images (CL_DEVICE_IMAGE_SUPPORT)";
inline constexpr std::string_view lack_of_svm =
    "no shared virtual memory (CL_DEVICE_SVM_CAPABILITIES)";

// `lack` reads like "no pipes (CL_DEVICE_PIPE_SUPPORT)".
[[gnu::cold]] bool refuse_missing_feature(Verdict& verdict, const Object& object,
                                          std::string_view lack, cl_int code = CL_SUCCESS);

} // namespace clshim::checks
