// The frames of the calling thread's stack. Never unwind under the model's lock: the unwinder takes
// the dynamic linker's.
#pragma once

#include <optional>
#include <vector>

#include "core/api/arguments.hpp"

namespace clshim::hazards {

// One activation of a function. No variable reaches past the end of its frame, or outlives it.
struct Frame {
    Word end;
    Word return_address;
    Word stack_end; // Tells one thread's or fibre's stack from another's.
};

class Stack {
public:
    // Takes a microsecond or two.
    Stack();
    // A quick test that most other addresses fail.
    static bool may_hold(Word address) {
        constexpr Word largest_stack = Word{1} << 28;
        return address - to_word(__builtin_frame_address(0)) < largest_stack;
    }

    std::optional<Frame> frame_of(Word address) const;
    // False for a frame of another stack.
    bool has_left(const Frame& frame) const;

private:
    struct Boundary {
        Word address;
        Word return_address;
    };
    std::vector<Boundary> boundaries_; // From the innermost.
};

} // namespace clshim::hazards
