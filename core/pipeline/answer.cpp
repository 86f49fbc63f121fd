#include "core/pipeline/answer.hpp"

#include <cstring>

namespace clshim {

void give_answer(Invocation& call, std::optional<std::string_view> bytes) {
    if (!bytes) return call.fail(CL_INVALID_VALUE);
    const api::Param& answer = call.signature.params[call.signature.counted_param];
    if (auto* value = from_word<void*>(call.args[call.signature.counted_param])) {
        if (call.args[answer.length_param] < bytes->size()) return call.fail(CL_INVALID_VALUE);
        if (!bytes->empty()) std::memcpy(value, bytes->data(), bytes->size());
    }
    if (auto* size = from_word<std::size_t*>(call.args[answer.related_param]))
        *size = bytes->size();
}

} // namespace clshim
