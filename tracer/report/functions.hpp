// What kind of work each function does, worked out once from its description.
#pragma once

#include "tracer/format/description.hpp"

namespace clshim::report {

struct Function {
    enum class Does : std::uint8_t {
        other,
        create,
        retain,
        release,
        allocate, // Memory that is known by its address.
        free,
        build,
        launch,
        transfer,
        enqueue, // Any other command.
        finish,
    };

    Function() = default;
    explicit Function(const api::Signature& of);

    const api::Signature* signature = nullptr;
    Does does = Does::other;
    int size_param = api::no_param;
    int region_param = api::no_param;
    int image_param = api::no_param;
    int kernel_param = api::no_param;
};

class Functions {
public:
    const Function& operator[](const api::Signature& signature) {
        Function& known = by_id_[index_of(signature.id)];
        return known.signature == &signature ? known : known = Function(signature);
    }

private:
    std::vector<Function> by_id_ = std::vector<Function>(format::max_call_id);
};

} // namespace clshim::report
