// The rules for mistakes that no driver reports.
#pragma once

#include <span>

#include "tracer/findings/finding.hpp"

namespace clshim::hazards {

std::span<const findings::Rule* const> rules();

namespace rule {

using findings::Rule;
using enum findings::Severity;

inline constexpr Rule read_unwritten{
    "read-unwritten", warning, "",
    "The host reads a region in which nothing has written a single byte. A new buffer or image is "
    "not zeroed, and a copy of undefined bytes is undefined too."};
inline constexpr Rule read_partly_unwritten{
    "read-partly-unwritten", note, "",
    "The host reads a region of which one stretch was never written, or maps unwritten pinned "
    "memory. That is harmless if the program ignores those bytes, as with spare capacity."};
inline constexpr Rule kernel_reads_unwritten{
    "kernel-reads-unwritten", note, "",
    "A kernel has an input in which nothing has written a single byte. Usually an upload is "
    "missing. It is harmless if this launch never takes the branch that reads the input."};
inline constexpr Rule stubbed_results{
    "stubbed-results", note, "",
    "The mock checks a launch but does not run the kernel, so its outputs keep their old contents. "
    "For real results use --driver pocl, --results or a kernel stand-in. Said once per process."};

inline constexpr Rule kernel_uses_released{
    "kernel-uses-released", error, "CL_INVALID_KERNEL_ARGS",
    "A kernel is launched with an argument that has been released since clSetKernelArg. Kernels do "
    "not retain their arguments."};
inline constexpr Rule kernel_writes_read_only{
    "kernel-writes-read-only", warning, "",
    "A kernel writes to a memory object that was created with CL_MEM_READ_ONLY, which is "
    "undefined. The flag says what kernels do, not what the host does."};
inline constexpr Rule kernel_reads_write_only{
    "kernel-reads-write-only", warning, "",
    "A kernel reads from a memory object that was created with CL_MEM_WRITE_ONLY, which is "
    "undefined. The flag says what kernels do, not what the host does."};

inline constexpr Rule used_while_mapped{
    "used-while-mapped", warning, "",
    "A kernel or a transfer uses bytes that are mapped for writing, or writes bytes that are "
    "mapped for reading. The result is undefined."};
inline constexpr Rule released_while_mapped{
    "released-while-mapped", warning, "",
    "The last reference to a memory object is released while a region of it is mapped. Nothing can "
    "unmap it afterwards, and drivers may leak the mapping or drop what was written to it."};

inline constexpr Rule unordered_commands{
    "unordered-commands", warning, "",
    "Two commands use the same bytes, at least one writes them, and nothing makes one wait for the "
    "other. Separate queues are not ordered, nor are the commands of an out-of-order queue, and "
    "clFlush waits for nothing."};
inline constexpr Rule unordered_kernels{
    "unordered-kernels", note, "",
    "Two kernels with the same global offset and by-value arguments use one memory object, at "
    "least "
    "one writes it, and nothing makes one wait for the other. That is a race unless they keep to "
    "separate parts or use atomics."};
inline constexpr Rule endless_wait{
    "endless-wait", error, "",
    "A call waits for a user event that has not been set, or for a command that depends on one, "
    "and the program has no other thread or callback that could set it."};

inline constexpr Rule host_memory_shared{
    "host-memory-shared", warning, "",
    "Commands use two CL_MEM_USE_HOST_PTR objects whose host memory overlaps, and at least one "
    "writes. A driver may cache each separately, so the result is undefined."};
inline constexpr Rule host_memory_too_small{
    "host-memory-too-small", error, "",
    "The host memory given to a call ends before the size given. Stack frames and unmapped pages "
    "are always checked, and heap blocks with --check deep."};
inline constexpr Rule host_memory_gone{
    "host-memory-gone", error, "",
    "Host memory is freed, moved, unmapped or out of scope while a CL_MEM_USE_HOST_PTR object or "
    "a command still needs it. All but an object's stack memory needs --check deep."};
inline constexpr Rule host_memory_freed_early{
    "host-memory-freed-early", note, "",
    "The memory of a CL_MEM_USE_HOST_PTR object is freed before the object is released. No command "
    "used it in between, but a driver may until the release. Needs --check deep."};
inline constexpr Rule host_memory_changed{
    "host-memory-changed", warning, "",
    "The host changes the source of a non-blocking write before it knows that the write is "
    "complete, or the memory of a CL_MEM_USE_HOST_PTR object without mapping it. The device may "
    "see the old bytes or the new. Needs --check deep."};
inline constexpr Rule read_map_written{
    "read-map-written", warning, "",
    "The host writes to a region that is mapped with CL_MAP_READ alone. A driver may keep the "
    "changes or drop them. Needs --check deep."};

} // namespace rule
} // namespace clshim::hazards
