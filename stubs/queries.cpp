#include "stubs/queries.hpp"

#include <algorithm>

#include "core/pipeline/answer.hpp"

namespace clshim::stubs {

Answer handle_of(const Object* object) {
    return value<Word>(object != nullptr ? object->handle : 0);
}

Answer reference_count(const Object& object) { return value<cl_uint>(object.references); }

bool has_version(const Platform& platform, cl_version version) {
    return std::ranges::any_of(platform.devices, [version](const Device* device) {
        return device->info->api_version() >= version;
    });
}

void give(Invocation& call, const Answer& answer) {
    if (answer.status != CL_SUCCESS) return call.fail(answer.status);
    give_answer(call, answer.bytes);
}

} // namespace clshim::stubs
