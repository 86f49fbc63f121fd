// An argument's bytes on the stub device, as a capture sees them.
#pragma once

#include "core/results/reader.hpp"
#include "stubs/launch.hpp"

namespace clshim::stubs::replay {

class Memory {
public:
    Memory() = default;
    explicit Memory(const Launch::Value& value);

    std::string_view bytes() const {
        return image_ != nullptr ? packed_
                                 : std::string_view(reinterpret_cast<const char*>(storage_.data()),
                                                    storage_.size());
    }
    const results::Content& content() const { return content_; }
    std::string_view chunk(std::size_t index) const {
        return bytes().substr(index * results::Content::chunk_size, results::Content::chunk_size);
    }

    // Takes on `after`, wholly or only where `mask` is set. Throws Error for a damaged capture.
    void become(const results::Reader& capture, const results::Content& after,
                const results::Content* mask);

private:
    void copy_rows(bool to_storage);

    std::span<std::byte> storage_;
    const ImageLayout* image_ = nullptr; // Only of an image with gaps between its rows.
    std::string packed_;
    results::Content content_;
};

} // namespace clshim::stubs::replay
