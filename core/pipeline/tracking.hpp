// The stages that keep the object model in step with the program.
#pragma once

#include "core/pipeline/pipeline.hpp"

namespace clshim {

// Creation, retain and release. Vendors' handles that come out of a call become the program's.
void track_lifetimes(Pipeline& pipeline);
// Kernel arguments, mappings, SVM allocations, queue properties and user events.
void track_state(Pipeline& pipeline);
// Reads programs with the front end. On the stub device, its verdict is the call's status.
void track_builds(Pipeline& pipeline);

// Fills in call.created from the arguments, which must be valid.
void describe_created(Invocation& call);
void describe_kernel(Kernel& kernel, Program& program, std::string name);
// CL_COMMAND_*, or 0 for a function that the model does not follow.
cl_command_type command_type_of(api::CallId id);

// The devices that a call names, without duplicates; `all` if it names none.
std::vector<Ref<Device>> listed_devices(const cl_device_id* list, cl_uint count,
                                        const std::vector<Ref<Device>>& all = {});
// The root devices of a platform of profiles that clGetDeviceIDs gives for this type.
std::vector<Ref<Device>> devices_of_type(const Platform& platform, cl_device_type type);

// For a stage that returns several new objects on the stub device: an object that is the child of
// the call's subject, to describe and then publish.
Ref<Object> make_child(const Invocation& call, api::Kind kind);

} // namespace clshim
