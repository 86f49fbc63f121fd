// A real driver behind profiles. The program sees the profiles' devices and is held to their
// limits, while one device of the driver does the work of them all.
#pragma once

#include <algorithm>

#include "core/drivers/vendor_icd.hpp"
#include "core/pipeline/pipeline.hpp"

namespace clshim::icd::behind {

struct Driver {
    drivers::VendorPlatform platform;
    cl_device_id device;
    profile::Profile profile;

    std::string name() const;
};

// The first device that --driver gives, opened on first use. Throws Error if there is none.
const Driver& driver();

// Leaves only what the driver can do, and says once in a run what that took away.
void fit_to_driver(std::vector<profile::Profile>& profiles);
// Gives a platform of profiles the driver's functions.
void connect(Platform& platform);

// They go below the model's stages and above the translation of handles.
void add_stages(Pipeline& pipeline);
void add_program_stages(Pipeline& pipeline);
void add_kept_build_stages(Pipeline& pipeline);

// These take and give the driver's handles. The binary is empty if there is none.
std::string driver_binary(const Platform& platform, cl_program program);
cl_program program_from_binary(const Context& context, std::string_view binary, cl_int* status);
// Saves an executable that the driver's program holds now, if it can, for a device to go on using.
void keep_build(Program& program, const Build& build);
// Null if it was not saved.
cl_program kept_build(const Program& program, const Build& build);

inline bool is_behind(const Invocation& call) {
    return call.route == Route::wrapped && call.enforced() && call.handles_known;
}

// Adds each `void stage(const api::SomeCall&, Invocation&)` for such calls alone.
template <auto... stages>
void add(Pipeline& pipeline) {
    (pipeline.add(CallOf<stages>::id,
                  [](Invocation& call) {
                      is_behind(call) ? stages(call.as<CallOf<stages>>(), call) : call.proceed();
                  }),
     ...);
}

// The stages below see other arguments for as long as this lives.
class ChangedArguments {
public:
    explicit ChangedArguments(Invocation& call) : call_(call), original_(call.args) {
        std::copy_n(call.args, call.signature.params.size(), args_.begin());
        call.args = args_.data();
    }
    ChangedArguments(const ChangedArguments&) = delete;
    ~ChangedArguments() { call_.args = original_; }

    void set(std::string_view param, Word value) { args_[call_.signature.index_of(param)] = value; }

private:
    Invocation& call_;
    Word* original_;
    std::array<Word, api::max_params> args_{};
};

} // namespace clshim::icd::behind
