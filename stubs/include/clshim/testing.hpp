// Unit tests of OpenCL host code, in any test framework. For GoogleTest, see <clshim/gtest.hpp>.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <ostream>
#include <utility>

#include "launch.hpp"

namespace clshim::mock {

struct Call {
    explicit Call(const clshim_call& given)
        : name(given.name), status(given.status), text(given.text) {
        for (std::size_t i = 0; i < given.num_arguments; ++i)
            arguments.emplace(given.argument_names[i], given.argument_texts[i]);
    }

    std::string name;
    std::int32_t status;
    std::string text;
    std::map<std::string, std::string> arguments; // By the specification's names, as text.
};

struct Finding {
    explicit Finding(const clshim_finding& given)
        : rule(given.rule), severity(given.severity), call(given.call), text(given.text),
          count(given.count) {}

    std::string rule;
    std::string severity; // "error", "warning" or "note".
    std::string call;
    std::string text;
    std::size_t count;
};

inline std::ostream& operator<<(std::ostream& out, const Call& call) { return out << call.text; }
inline std::ostream& operator<<(std::ostream& out, const Finding& found) {
    return out << found.text;
}
inline std::ostream& operator<<(std::ostream& out, const Launch& launch) {
    return out << launch.kernel << " on " << launch.device;
}

// One test's use of the mock. Only one may exist at a time. Its functions throw Error if misused.
class Session {
public:
    Session() { check(clshim_test_begin()); }
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session() { clshim_test_end(); }

    // Each is a built-in name or a file. It must come before the first OpenCL call.
    template <class... Names>
    void use_devices(const Names&... profiles) {
        const std::vector<std::string> names{std::string(profiles)...};
        std::vector<const char*> texts;
        texts.reserve(names.size());
        for (const std::string& name : names) texts.push_back(name.c_str());
        check(clshim_test_use_devices(texts.data(), texts.size()));
    }

    // `function` runs once for each launch of the kernel. It takes a `const Launch&`, or one
    // parameter for each of the kernel's (see Argument::as), or both. If it throws, the command
    // fails with CL_OUT_OF_RESOURCES and take_stand_in_errors() has the reason.
    template <class Function>
    void stand_in(const std::string& kernel, Function function) {
        // One that is replaced may still be running.
        StandIn& added = stand_ins_.emplace_back(StandIn{this, adapt(std::function(function))});
        check(clshim_test_stand_in(kernel.c_str(), run_stand_in, &added));
    }

    // As for --fail: "clCreateBuffer:2=CL_OUT_OF_RESOURCES". Occurrences count from now.
    void fail(const std::string& fault) { check(clshim_test_fail(fault.c_str())); }

    // In the order in which they returned. No name means all.
    std::vector<Call> calls(std::string_view name = {}) const {
        return gather(clshim_test_calls, &Call::name, name);
    }
    // In the order in which they ran, with or without a stand-in.
    std::vector<Launch> launches(std::string_view kernel = {}) const {
        return gather(clshim_test_launches, &Launch::kernel, kernel);
    }
    std::vector<Finding> findings(std::string_view rule = {}) const {
        return gather(clshim_test_findings, &Finding::rule, rule);
    }
    // One for each call site whose objects have not all been released.
    std::vector<Finding> leaks(std::string_view call = {}) const {
        return gather(clshim_test_leaks, &Finding::call, call);
    }
    std::vector<std::string> take_stand_in_errors() {
        const std::lock_guard lock(mutex_);
        return std::exchange(errors_, {});
    }

private:
    using Body = std::function<void(const Launch&)>;
    struct StandIn {
        Session* session;
        Body body;
    };

    static void check(const char* error) {
        if (error != nullptr) throw Error(std::string("clshim: ") + error);
    }

    static Body adapt(Body function) { return function; }
    template <class... Parameters>
    static Body adapt(std::function<void(const Launch&, Parameters...)> function) {
        return [function](const Launch& launch) {
            call_with(function, launch, std::index_sequence_for<Parameters...>());
        };
    }
    template <class... Parameters>
    static Body adapt(std::function<void(Parameters...)> function) {
        return adapt(std::function(
            [function](const Launch&, Parameters... arguments) { function(arguments...); }));
    }
    template <class... Parameters, std::size_t... index>
    static void call_with(const std::function<void(const Launch&, Parameters...)>& function,
                          const Launch& launch, std::index_sequence<index...> /*indices*/) {
        if (launch.arguments.size() != sizeof...(index)) {
            throw Error("it takes " + std::to_string(sizeof...(index)) + " of the kernel's " +
                        std::to_string(launch.arguments.size()) + " arguments");
        }
        function(launch, launch.arguments[index].template as<std::decay_t<Parameters>>()...);
    }

    static std::int32_t run_stand_in(const clshim_launch* launch, void* user_data) noexcept {
        const StandIn& stand_in = *static_cast<StandIn*>(user_data);
        std::string reason = "it threw an exception";
        try {
            stand_in.body(Launch(*launch));
            return 0;
        } catch (const std::exception& error) {
            reason = error.what();
        } catch (...) { // NOLINT(bugprone-empty-catch)
        }
        const std::lock_guard lock(stand_in.session->mutex_);
        stand_in.session->errors_.push_back("the stand-in for " + std::string(launch->kernel) +
                                            " failed: " + reason);
        constexpr std::int32_t out_of_resources = -5;
        return out_of_resources;
    }

    template <class Item, class Raw>
    static std::vector<Item> gather(const char* (*list)(void (*)(const Raw*, void*), void*),
                                    std::string Item::*key, std::string_view wanted) {
        std::vector<Item> items;
        auto add = [&](const Raw& raw) {
            if (Item item(raw); wanted.empty() || item.*key == wanted)
                items.push_back(std::move(item));
        };
        check(list(
            [](const Raw* raw, void* to) noexcept { (*static_cast<decltype(add)*>(to))(*raw); },
            &add));
        return items;
    }

    std::list<StandIn> stand_ins_;
    std::mutex mutex_;
    std::vector<std::string> errors_;
};

} // namespace clshim::mock
