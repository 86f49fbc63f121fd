#include "core/frontend/toolchain.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "core/frontend/encoding.hpp"
#include "core/support/error.hpp"
#include "core/support/layout.hpp"
#include "core/support/process.hpp"
#include "core/support/text.hpp"

namespace clshim::frontend {
namespace {

constexpr int oldest_clang = 14;
constexpr int newest_clang = 24;

std::string compile_program() { return layout::private_file("clshim-compile"); }

bool use_on_path(std::string_view name, const std::function<bool(const std::string&)>& use) {
    const char* variable = secure_getenv("PATH");
    // Programs that are started with a bare environment have kernels too.
    const std::string directories = fmt::format("{}:/usr/bin", variable != nullptr ? variable : "");
    std::set<std::string_view> tried;
    for (const std::string_view directory : split(directories, ":")) {
        const std::string path = fmt::format("{}/{}", directory, name);
        if (!tried.insert(directory).second || access(path.c_str(), X_OK) != 0) continue;
        // ccache and its kind put links under Clang's name on PATH.
        std::error_code ignored;
        const std::filesystem::path real = std::filesystem::canonical(path, ignored);
        if (real.filename().string().starts_with("clang") && use(real)) return true;
    }
    return false;
}

std::string file_identity(const std::string& path) {
    struct stat status {};
    stat(path.c_str(), &status);
    return fmt::format("{} {} ", status.st_size, status.st_mtime);
}

} // namespace

void for_each_clang(const std::function<bool(const std::string& path)>& use) {
    const char* chosen = secure_getenv("CLSHIM_CLANG");
    if (chosen != nullptr && *chosen != '\0') {
        if (std::string_view(chosen).find('/') != std::string_view::npos ||
            !use_on_path(chosen, [&](const std::string& path) { return use(path), true; })) {
            use(chosen);
        }
        return;
    }
    if (use_on_path("clang", use)) return;
    for (int major = newest_clang; major >= oldest_clang; --major)
        if (use_on_path(fmt::format("clang-{}", major), use)) return;
}

std::string clang_path() {
    std::string found;
    for_each_clang([&](const std::string& path) {
        if (access(path.c_str(), X_OK) == 0) found = path;
        return true;
    });
    return found;
}

std::string toolchain_identity(const std::string& clang) {
    return file_identity(clang) + file_identity(compile_program()) + CLSHIM_VERSION;
}

Reply run_job(const Job& job) {
    try {
        const ChildResult result = run_child({{compile_program()}, encode(job)});
        if (auto reply = decode<Reply>(result.output)) return std::move(*reply);
        return {Reply::Verdict::crashed,
                result.errors + "error: clshim-compile ended without an answer\n"};
    } catch (const Error& error) {
        return {Reply::Verdict::unavailable, fmt::format("error: {}\n", error.what())};
    }
}

} // namespace clshim::frontend
