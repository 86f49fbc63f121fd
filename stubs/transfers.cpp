// Reads, writes, copies, fills, maps and migrations.
#include <algorithm>
#include <cstring>

#include "core/model/registry.hpp"
#include "stubs/handlers.hpp"
#include "stubs/patterns.hpp"
#include "stubs/pixels.hpp"
#include "stubs/scheduler.hpp"
#include "stubs/svm.hpp"

namespace clshim::stubs {
namespace {

// One side of a transfer, as bytes. Rows end where the memory object's storage does.
template <class Byte>
class Rows {
public:
    Rows(const Region& region, std::span<Byte> (*bytes_of)(Mem&))
        : region_(region),
          bytes_(region.mem != nullptr ? bytes_of(*region.mem) : std::span<Byte>()) {}

    std::span<Byte> at(std::size_t row, std::size_t slice, std::size_t size) const {
        const Word start = region_.start + row * region_.row_pitch + slice * region_.slice_pitch;
        if (region_.mem == nullptr) return {from_word<Byte*>(start), size};
        if (start >= bytes_.size()) return {};
        const auto part = bytes_.subspan(start, std::min(size, bytes_.size() - start));
        if constexpr (!std::is_const_v<Byte>) storage_of(*region_.mem).expect_write(part);
        return part;
    }

private:
    const Region& region_;
    std::span<Byte> bytes_;
};

// Rows with no gaps between them count as one.
template <class Visit>
void for_each_row(const Transfer& transfer, Visit visit) {
    const auto is_packed = [&](const std::optional<Region>& side) {
        return !side || (side->row_pitch == transfer.extent[0] &&
                         side->span(transfer.extent) == transfer.bytes());
    };
    if (transfer.is_one_row()) return visit(0, 0, transfer.extent[0]);
    if (is_packed(transfer.source) && is_packed(transfer.target))
        return visit(0, 0, transfer.bytes());
    for (std::size_t slice = 0; slice < transfer.extent[2]; ++slice) {
        for (std::size_t row = 0; row < transfer.extent[1]; ++row)
            visit(row, slice, transfer.extent[0]);
    }
}

void copy_rows(const Transfer& transfer) {
    const Rows source(*transfer.source, readable_bytes);
    const Rows target(*transfer.target, writable_bytes);
    for_each_row(transfer, [&](std::size_t row, std::size_t slice, std::size_t size) {
        const auto from = source.at(row, slice, size);
        const auto to = target.at(row, slice, from.size());
        // The two overlap when a CL_MEM_USE_HOST_PTR buffer is read into its own host_ptr.
        if (!to.empty()) std::memmove(to.data(), from.data(), to.size());
    });
}

[[gnu::noinline]] void fill_rows(const Transfer& transfer, Pattern pattern) {
    // Clearing a new buffer is common, and must not cost a huge one's size in host memory.
    Mem* mem = transfer.target->mem;
    if (mem != nullptr && storage_of(*mem).all_zero() && is_all(pattern, {})) return;
    const Rows target(*transfer.target, writable_bytes);
    for_each_row(transfer, [&](std::size_t row, std::size_t slice, std::size_t size) {
        repeat(pattern, target.at(row, slice, size));
    });
}

cl_int run_transfer(const Transfer& transfer, Pattern pattern) {
    transfer.source ? copy_rows(transfer) : fill_rows(transfer, pattern);
    return CL_SUCCESS;
}

class KeptTransfer : public Work {
public:
    KeptTransfer(const Context& context, const Transfer& transfer, Pattern pattern)
        : transfer_(transfer),
          pattern_(pattern.begin(), pattern.end()), held_{hold(context, transfer.source),
                                                          hold(context, transfer.target)} {}

    cl_int run() override { return run_transfer(transfer_, pattern_); }
    std::unique_ptr<Work> keep() override { return std::make_unique<KeptTransfer>(*this); }

private:
    using Held = std::pair<Ref<Mem>, std::shared_ptr<Storage>>;

    static Held hold(const Context& context, const std::optional<Region>& side) {
        if (!side) return {};
        return {side->mem, side->mem == nullptr ? share_svm(context, side->start) : nullptr};
    }

    Transfer transfer_;
    std::vector<std::byte> pattern_;
    std::array<Held, 2> held_;
};

class TransferWork : public Work {
public:
    TransferWork(const Context& context, const Transfer& transfer, Pattern pattern)
        : context_(context), transfer_(transfer), pattern_(pattern) {}

    [[gnu::flatten]] cl_int run() override { return run_transfer(transfer_, pattern_); }
    std::unique_ptr<Work> keep() override {
        return std::make_unique<KeptTransfer>(context_, transfer_, pattern_);
    }

private:
    const Context& context_;
    const Transfer& transfer_;
    Pattern pattern_;
};

// Host and device share the bytes, so a map, an unmap or a migration only keeps its objects alive.
class Holding : public Work {
public:
    explicit Holding(std::span<const cl_mem> objects) : objects_(objects) {}

    cl_int run() override { return CL_SUCCESS; }
    std::unique_ptr<Work> keep() override {
        auto kept = std::make_unique<Holding>(std::span<const cl_mem>());
        for (cl_mem handle : objects_) kept->held_.emplace_back(find<Mem>(handle));
        return kept;
    }

private:
    std::span<const cl_mem> objects_;
    std::vector<Ref<Mem>> held_;
};

void enqueue_holding(Invocation& call, const Mem& mem) {
    cl_mem handle = mem.cl_handle();
    Holding work({&handle, 1});
    enqueue(call, &work, {.blocking = call.blocks(), .idle = true});
}

// Null if the call has failed.
const Transfer* prepare_transfer(Invocation& call) {
    const Transfer* transfer = call.transfer();
    const auto has_room = [](const std::optional<Region>& side) {
        return !side || side->mem == nullptr || storage_of(*side->mem).commit();
    };
    if (transfer != nullptr && has_room(transfer->source) && has_room(transfer->target))
        return transfer;
    call.fail(transfer != nullptr ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_INVALID_VALUE);
    return nullptr;
}

void enqueue_transfer(Invocation& call, Pattern pattern) {
    constexpr std::size_t most_brief_bytes = std::size_t{8} << 10;
    const Transfer* transfer = prepare_transfer(call);
    if (transfer == nullptr) return;
    TransferWork work(*call.subject->context, *transfer, pattern);
    enqueue(call, &work,
            {.blocking = call.blocks(), .brief = transfer->bytes() <= most_brief_bytes});
}

template <class Call>
void enqueue_fill(const Call& args, Invocation& call) {
    enqueue_transfer(call, {static_cast<const std::byte*>(args.pattern), args.pattern_size});
}

void enqueue_image_fill(const api::EnqueueFillImage& args, Invocation& call) {
    const Pixel pixel = encode_pixel(args.image->image->format, args.fill_color);
    enqueue_transfer(call, {pixel.data(), args.image->image->element_size});
}

void enqueue_map(Invocation& call) {
    const Transfer* transfer = prepare_transfer(call);
    if (transfer == nullptr) return;
    const Region& region = *transfer->source;
    const auto bytes = writable_bytes(*region.mem);
    if (region.start > bytes.size() || region.span(transfer->extent) > bytes.size() - region.start)
        return call.fail(CL_MAP_FAILURE);
    call.result = to_word(bytes.data() + region.start);
    enqueue_holding(call, *region.mem);
}

void enqueue_image_map(const api::EnqueueMapImage& args, Invocation& call) {
    const ImageLayout& layout = *args.image->image;
    *args.image_row_pitch = layout.row_pitch;
    if (args.image_slice_pitch != nullptr)
        *args.image_slice_pitch = layout.has_slices() ? layout.slice_pitch : 0;
    enqueue_map(call);
}

void enqueue_unmap(const api::EnqueueUnmapMemObject& args, Invocation& call) {
    enqueue_holding(call, *args.memobj);
}

void enqueue_migration(const api::EnqueueMigrateMemObjects& args, Invocation& call) {
    const std::span objects(args.mem_objects, args.num_mem_objects);
    for (cl_mem handle : objects) {
        if (!storage_of(*find<Mem>(handle)).reserve())
            return call.fail(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    }
    Holding work(objects);
    enqueue(call, &work, {.idle = true});
}

} // namespace

void add_transfer_handlers(Handlers& handlers) {
    using namespace api;
    handlers.add_for<EnqueueReadBuffer, EnqueueWriteBuffer, EnqueueCopyBuffer,
                     EnqueueReadBufferRect, EnqueueWriteBufferRect, EnqueueCopyBufferRect,
                     EnqueueReadImage, EnqueueWriteImage, EnqueueCopyImage,
                     EnqueueCopyImageToBuffer, EnqueueCopyBufferToImage, EnqueueSVMMemcpy>(
        [](Invocation& call) { enqueue_transfer(call, {}); });
    handlers.add_for<EnqueueMapBuffer>(enqueue_map);
    handlers.add<enqueue_fill<EnqueueFillBuffer>, enqueue_fill<EnqueueSVMMemFill>,
                 enqueue_image_fill, enqueue_image_map, enqueue_unmap, enqueue_migration>();
}

} // namespace clshim::stubs
