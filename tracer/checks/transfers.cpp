// Reading, writing, copying, filling, mapping and migrating buffers.
#include <bit>

#include "core/model/lock.hpp"
#include "tracer/checks/devices.hpp"
#include "tracer/checks/family.hpp"
#include "tracer/checks/handles.hpp"
#include "tracer/checks/memory.hpp"
#include "tracer/checks/wording.hpp"

namespace clshim::checks {
namespace {

constexpr Rule buffer_region_bounds{
    "buffer-region-bounds", "CL_INVALID_VALUE", "reaches past the end of a buffer",
    "Offsets and sizes are in bytes, as is the size of a buffer. Often the buffer was created with "
    "a count of elements."};
constexpr Rule region_empty{
    "region-empty", "CL_INVALID_VALUE", "was given an empty region",
    "A dimension that a region does not use is 1, not 0. A map needs at least one byte, and before "
    "OpenCL 2.0 so does a read, a write or a copy."};
constexpr Rule region_pitch{
    "region-pitch", "CL_INVALID_VALUE", "was given a pitch that does not suit the region",
    "Pitches are in bytes, and 0 means tightly packed. A row pitch holds a row of the region, and "
    "a slice pitch holds all its rows. A copy within one buffer has the same pitches on both "
    "sides."};
constexpr Rule copy_overlap{
    "copy-overlap", "CL_MEM_COPY_OVERLAP", "would copy a region onto itself",
    "A copy is not memmove. Two sub-buffers of one buffer can overlap too."};
constexpr Rule host_access_denied{"host-access-denied", "CL_INVALID_OPERATION",
                                  "needs host access that the object rules out",
                                  "The CL_MEM_HOST_* flags say what the host may do. Kernels, "
                                  "copies and fills are not affected."};
constexpr Rule fill_pattern_size{
    "fill-pattern-size", "CL_INVALID_VALUE", "was given a pattern of an impossible size",
    "A pattern is one OpenCL scalar or vector: 1, 2, 4, 8, 16, 32, 64 or 128 bytes."};
constexpr Rule fill_alignment{
    "fill-alignment", "CL_INVALID_VALUE", "was given a range that is not made of whole patterns",
    "The start and the size of a fill are in bytes, and are multiples of the pattern's size."};
constexpr Rule command_flags{
    "command-flags", "CL_INVALID_VALUE", "was given flags that it does not accept",
    "A map takes CL_MAP_READ, CL_MAP_WRITE, both, or CL_MAP_WRITE_INVALIDATE_REGION alone. A "
    "migration takes the CL_MIGRATE_MEM_OBJECT_* flags."};
constexpr Rule map_overlap{"map-overlap", "CL_INVALID_OPERATION",
                           "would map bytes for writing that are already mapped for writing",
                           "Only regions that are mapped for reading may overlap."};
constexpr Rule unmap_unknown_pointer{
    "unmap-unknown-pointer", "CL_INVALID_VALUE", "was given a pointer that is not mapped",
    "It needs exactly the pointer that the map returned, with the same memory object, once for "
    "each map."};

const Mem& storage_of(const Mem& buffer) {
    return buffer.parent_mem() != nullptr ? *buffer.parent_mem() : buffer;
}

[[gnu::cold, gnu::noinline]] bool refuse_range(Verdict& v, const Mem& buffer, std::size_t offset,
                                               std::size_t size, std::string_view offset_name) {
    const std::size_t limit = usable_size(buffer);
    std::string slip = negative_slip(std::max(offset, size));
    if (slip.empty()) slip = elements_slip(plus(offset, size), limit);
    return v.refuse(Charge(buffer_region_bounds).on(buffer),
                    "{} {} + size {} overruns {} ({} bytes){}",
                    "keep {0} + size at most {4}, or create a larger buffer", offset_name, offset,
                    size, buffer.label(), limit, slip);
}

[[gnu::cold, gnu::noinline]] bool refuse_host_access(Verdict& v, const Mem& mem,
                                                     cl_mem_flags against) {
    return v.refuse(Charge(host_access_denied).on(mem), "{} has {}",
                    "create it without {1}, or copy through another object", mem.label(),
                    mem_flags_text(against));
}

bool check_transfer_size(Verdict& v, const Queue& queue, std::size_t size) {
    return size != 0 || is_at_least(*queue.device, 2, 0) || check_size_not_zero(v, size);
}

template <class Call, cl_map_flags access>
bool check_host_transfer(const Call& args, Verdict& v) {
    return check_buffer_range(v, *args.buffer, args.offset, args.size) &&
           check_transfer_size(v, *args.command_queue, args.size) && v.given(args.ptr, "ptr") &&
           check_host_access(v, *args.buffer, access);
}

bool check_copy_buffer(const api::EnqueueCopyBuffer& args, Verdict& v) {
    const Mem& source = *args.src_buffer;
    const Mem& target = *args.dst_buffer;
    if (!check_buffer_range(v, source, args.src_offset, args.size, "src_offset") ||
        !check_buffer_range(v, target, args.dst_offset, args.size, "dst_offset") ||
        !check_transfer_size(v, *args.command_queue, args.size))
        return false;
    const std::size_t from = source.offset + args.src_offset;
    const std::size_t to = target.offset + args.dst_offset;
    return &storage_of(source) != &storage_of(target) ||
           !ranges_overlap(from, args.size, to, args.size) ||
           refuse_overlap(v, fmt::format("{} bytes at {}", args.size, from),
                          fmt::format("those at {}", to), storage_of(source).label());
}

// One side of a rectangular transfer.
struct RectSide {
    std::string_view name; // What its parameters' names start with.
    const std::size_t* origin;
    std::size_t row_pitch;
    std::size_t slice_pitch;

    Block block(const std::size_t* region) const {
        return Block::at(size3(origin), size3(region), row_pitch, slice_pitch);
    }
};

bool check_rect_side(Verdict& v, const RectSide& side, const std::size_t* region) {
    if (side.origin == nullptr) return v.given(side.origin, fmt::format("{}origin", side.name));
    if (!check_pitches(v, side.name, size3(region), side.row_pitch, side.slice_pitch)) return false;
    const std::size_t row_pitch = side.row_pitch != 0 ? side.row_pitch : region[0];
    return side.slice_pitch % row_pitch == 0 ||
           v.refuse(region_pitch, "{}slice_pitch {} is no multiple of the row pitch, {}",
                    "make a slice a whole number of rows", side.name, side.slice_pitch, row_pitch);
}

bool check_rect_in_buffer(Verdict& v, const Mem& buffer, const RectSide& side,
                          const std::size_t* region) {
    if (!check_rect_side(v, side, region)) return false;
    const Block block = side.block(region);
    if (block.fits(usable_size(buffer))) return true;
    const std::size_t end = plus(block.start, block.span());
    return v.refuse(
        Charge(buffer_region_bounds).on(buffer),
        "region {} at {}origin {}, with pitches {} and {}, ends {}, and {} has {} bytes",
        "give only the first of the three dimensions in bytes, and the others in rows "
        "and slices",
        sizes_text(region), side.name, sizes_text(side.origin), block.row_pitch, block.slice_pitch,
        end == too_large ? "beyond any size" : fmt::format("at byte {}", end), buffer.label(),
        usable_size(buffer));
}

template <class Call, cl_map_flags access>
bool check_host_rect(const Call& args, Verdict& v) {
    const RectSide buffer{"buffer_", args.buffer_origin, args.buffer_row_pitch,
                          args.buffer_slice_pitch};
    const RectSide host{"host_", args.host_origin, args.host_row_pitch, args.host_slice_pitch};
    return check_region_not_zero(v, args.region) &&
           check_rect_in_buffer(v, *args.buffer, buffer, args.region) &&
           check_rect_side(v, host, args.region) && v.given(args.ptr, "ptr") &&
           check_host_block(v, args.ptr, host.block(args.region)) &&
           check_host_access(v, *args.buffer, access);
}

bool check_copy_rect(const api::EnqueueCopyBufferRect& args, Verdict& v) {
    const Mem& source = *args.src_buffer;
    const Mem& target = *args.dst_buffer;
    const RectSide src{"src_", args.src_origin, args.src_row_pitch, args.src_slice_pitch};
    const RectSide dst{"dst_", args.dst_origin, args.dst_row_pitch, args.dst_slice_pitch};
    if (!check_region_not_zero(v, args.region) ||
        !check_rect_in_buffer(v, source, src, args.region) ||
        !check_rect_in_buffer(v, target, dst, args.region))
        return false;
    if (&storage_of(source) != &storage_of(target)) return true;
    Block from = src.block(args.region);
    Block to = dst.block(args.region);
    if (&source == &target &&
        (from.row_pitch != to.row_pitch || from.slice_pitch != to.slice_pitch)) {
        return v.refuse(region_pitch,
                        "within {}, the source has pitches {} and {}, the target {} and {}",
                        "use the same pitches, or copy through a second buffer", source.label(),
                        from.row_pitch, from.slice_pitch, to.row_pitch, to.slice_pitch);
    }
    from.start += source.offset;
    to.start += target.offset;
    return !blocks_overlap(from, to) ||
           refuse_overlap(v,
                          fmt::format("region {} at byte {}", sizes_text(args.region), from.start),
                          fmt::format("that at byte {}", to.start), storage_of(source).label());
}

bool check_fill_buffer(const api::EnqueueFillBuffer& args, Verdict& v) {
    return check_buffer_range(v, *args.buffer, args.offset, args.size) &&
           check_fill(v, args.pattern, args.pattern_size, args.offset, args.size);
}

bool check_map_buffer(const api::EnqueueMapBuffer& args, Verdict& v) {
    const Mem& buffer = *args.buffer;
    return check_buffer_range(v, buffer, args.offset, args.size) &&
           check_size_not_zero(v, args.size) && check_map_flags(v, args.map_flags) &&
           check_host_access(v, buffer, args.map_flags) &&
           check_write_maps_apart(v, buffer, args.map_flags,
                                  Block::at({args.offset, 0, 0}, {args.size, 1, 1}, 0, 0));
}

bool check_unmap(const api::EnqueueUnmapMemObject& args, Verdict& v) {
    const Mem& mem = *args.memobj;
    if (mem.type == CL_MEM_OBJECT_PIPE)
        return refuse_memory_type(v, mem, "memobj", "a buffer or an image");
    std::optional<Mapping> around;
    std::size_t count = 0;
    {
        const ModelLock lock;
        if (const Mapping* mapping = mem.mappings.nearest(args.mapped_ptr)) {
            if (mapping->pointer == args.mapped_ptr) return true;
            if (to_word(args.mapped_ptr) - to_word(mapping->pointer) <= mapping->size)
                around = *mapping;
        }
        count = mem.mappings.size();
    }
    if (around) {
        return v.refuse(Charge(unmap_unknown_pointer).after(&mem, "was mapped", around->mapped),
                        "mapped_ptr is {} bytes past the start of a mapping of {}",
                        "keep the pointer that the map returned, and advance a copy",
                        to_word(args.mapped_ptr) - to_word(around->pointer), mem.label());
    }
    return v.refuse(unmap_unknown_pointer, "mapped_ptr is {}, and {} {}",
                    "unmap each mapping once, with the object that was mapped", args.mapped_ptr,
                    mem.label(), count == 0 ? "is not mapped" : "is mapped only elsewhere");
}

bool check_migrate(const api::EnqueueMigrateMemObjects& args, Verdict& v) {
    return check_migration_flags(v, args.flags);
}

// The block that an existing mapping covers. An image's first and last bytes give its corners.
Block block_of(const Mem& mem, const Mapping& mapping) {
    if (!mem.image) return Block::at({mapping.offset, 0, 0}, {mapping.size, 1, 1}, 0, 0);
    const std::size_t row_pitch = mem.image->row_pitch;
    const std::size_t slice_pitch = mem.image->slice_pitch;
    const std::size_t last = mapping.size - 1;
    return {mapping.offset,
            {last % slice_pitch % row_pitch + 1, last % slice_pitch / row_pitch + 1,
             last / slice_pitch + 1},
            row_pitch,
            slice_pitch};
}

void add_transfer_checks(CheckTable& table) {
    table.add<check_host_transfer<api::EnqueueReadBuffer, CL_MAP_READ>,
              check_host_transfer<api::EnqueueWriteBuffer, CL_MAP_WRITE>,
              check_host_rect<api::EnqueueReadBufferRect, CL_MAP_READ>,
              check_host_rect<api::EnqueueWriteBufferRect, CL_MAP_WRITE>, check_copy_buffer,
              check_copy_rect, check_fill_buffer, check_map_buffer, check_unmap, check_migrate>();
}

constexpr std::array transfer_rules{
    &buffer_region_bounds, &region_empty,   &region_pitch,  &copy_overlap, &host_access_denied,
    &fill_pattern_size,    &fill_alignment, &command_flags, &map_overlap,  &unmap_unknown_pointer};

} // namespace

constexpr Family transfer_family{"Transfers, fills and maps", transfer_rules, add_transfer_checks};

bool check_buffer_range(Verdict& verdict, const Mem& buffer, std::size_t offset, std::size_t size,
                        std::string_view offset_name) {
    return range_fits(offset, size, usable_size(buffer)) ||
           refuse_range(verdict, buffer, offset, size, offset_name);
}

bool check_host_access(Verdict& verdict, const Mem& mem, cl_map_flags access) {
    cl_mem_flags against = 0;
    if ((access & CL_MAP_READ) != 0) against |= CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY;
    if ((access & map_write_flags) != 0) against |= CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY;
    return (mem.flags & against) == 0 || refuse_host_access(verdict, mem, mem.flags & against);
}

bool check_map_flags(Verdict& verdict, cl_map_flags flags) {
    if ((flags & ~cl_map_flags{CL_MAP_READ | CL_MAP_WRITE}) == 0 ||
        flags == CL_MAP_WRITE_INVALIDATE_REGION)
        return true;
    return verdict.refuse(
        command_flags, "the flags are {}",
        "pass CL_MAP_READ, CL_MAP_WRITE, both, or CL_MAP_WRITE_INVALIDATE_REGION alone",
        api::bits_text(flags, api::Group::cl_map_flags));
}

bool check_migration_flags(Verdict& verdict, cl_mem_migration_flags flags) {
    constexpr cl_mem_migration_flags known =
        CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    return (flags & ~known) == 0 ||
           verdict.refuse(command_flags, "flags is {}", "pass 0 or some of {1}",
                          api::bits_text(flags, api::Group::cl_mem_migration_flags),
                          api::bits_text(known, api::Group::cl_mem_migration_flags));
}

bool check_fill(Verdict& verdict, const void* pattern, std::size_t pattern_size, std::size_t start,
                std::size_t size) {
    constexpr std::size_t largest_pattern = sizeof(cl_double16);
    if (!verdict.given(pattern, "pattern")) return false;
    if (!std::has_single_bit(pattern_size) || pattern_size > largest_pattern) {
        return verdict.refuse(fill_pattern_size, "pattern_size is {}",
                              "pass the size of one pattern: a power of two up to 128",
                              pattern_size);
    }
    if (((start | size) & (pattern_size - 1)) == 0) return true;
    const bool bad_size = size % pattern_size != 0;
    return verdict.refuse(fill_alignment, "{} {} is no multiple of pattern_size {}",
                          "give it in bytes: a count of elements times {2}",
                          bad_size ? "size" : "the start", bad_size ? size : start, pattern_size);
}

bool check_size_not_zero(Verdict& verdict, std::size_t size) {
    return size != 0 ||
           verdict.refuse(region_empty, "size is 0", "skip the call when there is nothing to do");
}

bool check_region_not_zero(Verdict& verdict, const std::size_t* region) {
    return verdict.given(region, "region") &&
           ((region[0] != 0 && region[1] != 0 && region[2] != 0) ||
            verdict.refuse(region_empty, "region is {}", "use 1 for a dimension that is not used",
                           sizes_text(region)));
}

bool check_pitches(Verdict& verdict, std::string_view side, const Size3& region,
                   std::size_t row_pitch, std::size_t slice_pitch) {
    if (row_pitch != 0 && row_pitch < region[0]) {
        return verdict.refuse(region_pitch, "{}row_pitch is {}, and a row has {} bytes{}",
                              "give the pitch in bytes, at least {2}, or 0 for packed rows", side,
                              row_pitch, region[0], elements_slip(region[0], row_pitch));
    }
    const std::size_t slice = times(row_pitch != 0 ? row_pitch : region[0], region[1]);
    return slice_pitch == 0 || (slice_pitch >= slice && slice != too_large) ||
           verdict.refuse(region_pitch, "{}slice_pitch is {}, and a slice has {} bytes{}",
                          "give the pitch in bytes, at least {2}, or 0 for packed slices", side,
                          slice_pitch, slice, elements_slip(slice, slice_pitch));
}

bool check_host_block(Verdict& verdict, const void* ptr, const Block& block) {
    constexpr std::size_t largest_object = std::numeric_limits<std::ptrdiff_t>::max();
    return block.fits(std::min(largest_object, too_large - to_word(ptr))) ||
           verdict.refuse(region_pitch,
                          "with pitches {} and {}, the host's region ends beyond any address{}",
                          "check the origin and the pitches on the host's side", block.row_pitch,
                          block.slice_pitch, negative_slip(block.row_pitch));
}

bool check_write_maps_apart(Verdict& verdict, const Mem& mem, cl_map_flags flags,
                            const Block& block) {
    if ((flags & map_write_flags) == 0) return true;
    Mapping earlier{};
    {
        const ModelLock lock;
        const auto near = mem.mappings.writable_in({block.start, block.start + block.span()});
        const auto found = std::ranges::find_if(near, [&](const Mapping* mapping) {
            return blocks_overlap(block, block_of(mem, *mapping));
        });
        if (found == near.end()) return true;
        earlier = **found;
    }
    return verdict.refuse(Charge(map_overlap).after(&mem, "was mapped", earlier.mapped),
                          "the {} bytes at {} overlap a mapping of {} bytes at {} in {}",
                          "unmap the earlier region first, or go on using its pointer",
                          block.span(), block.start, earlier.size, earlier.offset, mem.label());
}

bool refuse_overlap(Verdict& verdict, std::string_view source, std::string_view target,
                    std::string_view within) {
    return verdict.refuse(copy_overlap, "in {2}, the {0} and {1} overlap",
                          "copy through a second object", source, target, within);
}

} // namespace clshim::checks
