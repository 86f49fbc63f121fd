// Running programs as a user would.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace clshim::test {

using Words = std::vector<std::string>;

struct Outcome {
    int exit_code = -1; // -1 after a signal.
    int signal = 0;
    std::string out;
    std::string err;
};
std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

// Looks the program up on PATH. It sees no CLSHIM_*, OCL_ICD_* or OPENCL_* variables other than the
// NAME=value pairs given, and is ended after two minutes.
Outcome run(const Words& command, const Words& variables = {}, const std::string& input = "");
// The clshim program of this build.
Outcome clshim(const Words& arguments, const Words& variables = {});

Words operator+(Words first, const Words& second);

// The path of a program in tests/programs or examples, as built.
std::string program(const std::string& name);
inline const std::string clshim_program = BINARY_DIR "/bin/clshim";
inline const std::string library = BINARY_DIR "/lib/libclshim.so";
inline const std::string vendors = BINARY_DIR "/share/clshim/vendors/";
// LD_PRELOAD cannot hold a path with spaces.
inline const Words preloaded{"LD_LIBRARY_PATH=" BINARY_DIR "/lib", "LD_PRELOAD=libclshim.so"};
// Debian's, which is the one that has Debian's modules.
inline const std::string python = "/usr/bin/python3";

// A directory that goes away with its contents.
class Scratch {
public:
    Scratch();
    Scratch(const Scratch&) = delete;
    ~Scratch();

    const std::string& path() const { return path_; }
    std::string operator/(const std::string& name) const { return path_ + '/' + name; }
    // Returns the file's path.
    std::string write(const std::string& name, const std::string& content) const;

private:
    std::string path_;
};

std::string contents(const std::string& path);
Words lines(const std::string& text);
std::size_t occurrences(const std::string& text, const std::string& part);

} // namespace clshim::test
