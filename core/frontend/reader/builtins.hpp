// Tells the functions that a driver supplies from those that the program must define.
#pragma once

#include <string>
#include <string_view>
#include <unordered_set>

namespace clshim::frontend {

class Builtins {
public:
    // For a program that overloads nothing: every overloaded function is then a built-in.
    Builtins() = default;
    // `declarations` is OpenCL C that mentions every overloaded built-in.
    explicit Builtins(std::string_view declarations);

    bool contains(std::string_view symbol) const;

private:
    std::unordered_set<std::string> words_;
};

} // namespace clshim::frontend
