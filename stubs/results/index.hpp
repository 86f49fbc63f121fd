// Finds the captured launch that has the same content as one on the stub device.
#pragma once

#include <set>

#include "core/results/launch.hpp"
#include "core/results/reader.hpp"

namespace clshim::stubs::replay {

// Clears the bytes of values that hold nothing. The capturing side may have had no compiler to ask.
results::Launch without_padding(results::Launch launch, const Kernel& kernel);

// For one thread at a time.
class Index {
public:
    struct Entry {
        results::Digest id;
        results::Launch launch;
    };

    explicit Index(const results::Reader& capture);

    // One with the same inputs. If they gave several outputs, it follows the captured order.
    const Entry* take(const results::Launch& launch, const Kernel& kernel);
    // A few that differ at most in what memory held that the kernel only writes.
    std::vector<const Entry*> similar(const results::Launch& launch, const Kernel& kernel);
    // Those of kernels with this name, beginning with what came next in the captured run.
    std::vector<const Entry*> named(const std::string& kernel) const;
    std::vector<std::string_view> kernel_names() const;

private:
    // Places in `steps_`.
    struct Occurrences {
        std::set<std::size_t> unused;
        std::set<std::size_t> used;
    };

    void index_kernel(const results::Launch& launch, const Kernel& kernel);

    const results::Reader& capture_;
    results::ByDigest<Entry> entries_;
    std::vector<const Entry*> steps_; // Each command's together, and this command's first.
    std::size_t next_step_ = 0;
    // By kernel and program. They are keyed once that kernel is launched, and its code is known.
    std::map<std::pair<std::string, std::string>, std::vector<std::size_t>> unkeyed_;
    results::ByDigest<Occurrences> by_inputs_;
    results::ByDigest<std::vector<const Entry*>> by_read_inputs_;
};

} // namespace clshim::stubs::replay
