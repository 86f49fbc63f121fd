#include "tests/support/run.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <ostream>

#include "core/support/files.hpp"
#include "core/support/process.hpp"
#include "core/support/text.hpp"

namespace clshim::test {

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
    return stream << "exit code " << outcome.exit_code << ", signal " << outcome.signal
                  << "\n--- stdout\n"
                  << outcome.out.substr(0, 4000) << "\n--- stderr\n"
                  << outcome.err.substr(0, 4000);
}

Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Outcome run(const Words& command, const Words& variables, const std::string& input) {
    Words line{"/usr/bin/timeout", "--kill-after=5", "120", "env"};
    for (const char* name : {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "OPENCL_VENDOR_PATH",
                             "OPENCL_LAYERS", "CONDA_PREFIX"}) {
        line = line + Words{"-u", name};
    }
    // Kernels that PoCL and clshim have compiled are shared between tests, and not with the user.
    line.emplace_back("XDG_CACHE_HOME=" BINARY_DIR "/cache");
    // PoCL 3.1 cannot link a program if its cache's path has a space.
    if (std::string_view(BINARY_DIR).find(' ') != std::string_view::npos) {
        line.push_back("POCL_CACHE_DIR=" + std::filesystem::temp_directory_path().string() +
                       "/clshim-tests-pocl-" + std::to_string(getuid()));
    }
    const ChildResult result = run_child({line + variables + command, input});
    const int status = result.status.value();
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1,
            WIFSIGNALED(status) ? WTERMSIG(status) : 0, result.output, result.errors};
}

Outcome clshim(const Words& arguments, const Words& variables) {
    return run(Words{clshim_program} + arguments, variables);
}

std::string program(const std::string& name) { return BINARY_DIR "/programs/" + name; }

Scratch::Scratch() : path_(std::filesystem::temp_directory_path() / "clshim test.XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr)
        throw std::system_error(errno, std::generic_category(), path_);
}

Scratch::~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::string Scratch::write(const std::string& name, const std::string& content) const {
    const std::filesystem::path file = *this / name;
    create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << content;
    return file;
}

std::string contents(const std::string& path) { return read_file(path, SIZE_MAX); }

Words lines(const std::string& text) {
    const auto parts = split(text, "\n");
    return {parts.begin(), parts.end()};
}

std::size_t occurrences(const std::string& text, const std::string& part) {
    std::size_t count = 0;
    for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + part.size()))
        ++count;
    return count;
}

} // namespace clshim::test
