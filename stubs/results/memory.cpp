#include "stubs/results/memory.hpp"

#include <cstring>

#include "core/results/launch.hpp"

namespace clshim::stubs::replay {

Memory::Memory(const Launch::Value& value)
    : storage_(value.svm ? value.svm->writable_bytes() : value.memory()) {
    const std::size_t size = results::Binding{&value.argument, value.mem()}.size();
    if (value.mem() != nullptr && value.mem()->image && storage_.size() > size) {
        image_ = &*value.mem()->image;
        packed_.resize(size);
        copy_rows(false);
    }
    content_ = results::Content::of(bytes());
}

void Memory::copy_rows(bool to_storage) {
    const auto [pixels, rows, slices] = image_->spatial(image_->extent.data(), 1);
    const std::size_t size = pixels * image_->element_size;
    for (std::size_t row = 0; row < rows * slices; ++row) {
        const std::size_t at = row / rows * image_->slice_pitch + row % rows * image_->row_pitch;
        if (at + size > storage_.size()) return;
        to_storage ? std::memcpy(&storage_[at], &packed_[row * size], size)
                   : std::memcpy(&packed_[row * size], &storage_[at], size);
    }
}

void Memory::become(const results::Reader& capture, const results::Content& after,
                    const results::Content* mask) {
    if (after.size != content_.size || (mask != nullptr && mask->size != content_.size))
        results::refuse_damaged(capture.path(), "an output has the wrong size");
    bool changed = false;
    for (std::size_t index = 0; index < after.chunks.size(); ++index) {
        // Inputs are never written: they may be the program's read-only memory.
        if (after.chunks[index] == content_.chunks[index]) continue;
        char* place = const_cast<char*>(chunk(index).data());
        const std::string bytes = capture.unpack(after, index);
        changed = true;
        if (mask == nullptr) {
            bytes.copy(place, bytes.size());
            continue;
        }
        const std::string written = capture.unpack(*mask, index);
        for (std::size_t i = 0; i < bytes.size(); ++i)
            if (written[i] != 0) place[i] = bytes[i];
    }
    if (changed && image_ != nullptr) copy_rows(true);
}

} // namespace clshim::stubs::replay
