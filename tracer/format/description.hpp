// What a trace file says about itself: its process, and how each function's records are laid out.
#pragma once

#include <memory>
#include <optional>

#include "core/api/description.hpp"
#include "tracer/format/layout.hpp"

namespace clshim::format {

inline constexpr std::size_t max_call_id = 4096;

// The functions as the writer knew them. Only what decoding and printing need is filled in.
class Schema {
public:
    const api::Signature* find(Word id) const { return id < by_id_.size() ? by_id_[id] : nullptr; }

    // Null if the bytes are damaged. It keeps a copy of them.
    static std::shared_ptr<const Schema> parse(std::string_view bytes);

private:
    std::string bytes_;
    std::vector<api::Signature> signatures_;
    std::vector<std::vector<api::Param>> params_;
    std::vector<const api::Signature*> by_id_;
};

struct Description {
    Process process;
    std::string_view schema; // For Schema::parse.
};

std::string encode_description(const Process& process);
std::optional<Description> decode_description(std::string_view bytes);

} // namespace clshim::format
