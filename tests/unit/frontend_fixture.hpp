// A device, a scratch directory and an empty cache for tests of the kernel front end.
#pragma once

#include <filesystem>

#include <gmock/gmock.h>

#include "core/frontend/compiler.hpp"
#include "core/support/files.hpp"

namespace clshim::frontend {

class Frontend : public testing::Test {
protected:
    Frontend() {
        std::string name = std::filesystem::temp_directory_path() / "clshim test XXXXXX";
        directory = mkdtemp(name.data());
        std::filesystem::current_path(directory);
        set_variable("XDG_CACHE_HOME", directory + "/cache");
    }
    ~Frontend() override {
        for (const auto& [name, value] : variables_)
            value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
        std::filesystem::current_path(start_);
        std::filesystem::remove_all(directory);
    }

    void set_variable(const std::string& name, const std::string& value) {
        const char* before = getenv(name.c_str());
        variables_.emplace(name, before ? std::optional<std::string>(before) : std::nullopt);
        setenv(name.c_str(), value.c_str(), 1);
    }
    void set_text(cl_device_info name, const std::string& text) { gpu.device[name] = text + '\0'; }
    void set_number(cl_device_info name, cl_uint value) {
        gpu.device[name].assign(reinterpret_cast<const char*>(&value), sizeof value);
    }
    static void write(const std::string& path, std::string_view text) {
        make_directories(std::filesystem::absolute(path).parent_path());
        replace_file(path, text);
    }

    profile::DeviceInfo device() const { return profile::DeviceInfo(gpu); }
    Outcome try_build(std::string_view source, std::string_view options = "") const {
        return build(device(), source, options);
    }
    static std::shared_ptr<const Module> module_of(const Outcome& outcome) {
        if (outcome.status != CL_SUCCESS) throw std::runtime_error(outcome.log);
        return outcome.module;
    }
    Module built(std::string_view source, std::string_view options = "") const {
        return *module_of(try_build(source, options));
    }
    KernelInfo kernel(std::string_view source, std::string_view options = "") const {
        return built(source, options).kernels.at(0);
    }
    std::shared_ptr<const Module> object(std::string_view source,
                                         const std::vector<Header>& headers = {}) const {
        return module_of(compile(device(), source, "", headers));
    }
    Outcome try_link(const std::vector<std::shared_ptr<const Module>>& inputs,
                     std::string_view options = "") const {
        return link(device(), inputs, options);
    }

    profile::Profile gpu = profile::load("generic-gpu").at(0);
    std::string directory;

private:
    std::filesystem::path start_ = std::filesystem::current_path();
    std::map<std::string, std::optional<std::string>> variables_;
};

} // namespace clshim::frontend
