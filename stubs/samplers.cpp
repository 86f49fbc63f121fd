#include "stubs/handlers.hpp"
#include "stubs/queries.hpp"

namespace clshim::stubs {
namespace {

constexpr Row<Sampler> sampler_info[]{
    {CL_SAMPLER_REFERENCE_COUNT, [](auto& s) { return reference_count(s); }},
    {CL_SAMPLER_CONTEXT, [](auto& s) { return handle_of(s.context); }},
    {CL_SAMPLER_NORMALIZED_COORDS, [](auto& s) { return value<cl_bool>(s.normalized_coords); }},
    {CL_SAMPLER_ADDRESSING_MODE,
     [](auto& s) { return value<cl_addressing_mode>(s.addressing_mode); }},
    {CL_SAMPLER_FILTER_MODE, [](auto& s) { return value<cl_filter_mode>(s.filter_mode); }},
    {CL_SAMPLER_PROPERTIES, [](auto& s) { return values<Word>(s.properties); }, since_3_0},
};

void get_sampler_info(const api::GetSamplerInfo& args, Invocation& call) {
    answer_from(sampler_info, *args.sampler, call);
}

} // namespace

void add_sampler_handlers(Handlers& handlers) {
    handlers.add<get_sampler_info>();
    handlers.accept<api::CreateSampler, api::CreateSamplerWithProperties, api::RetainSampler,
                    api::ReleaseSampler>();
}

} // namespace clshim::stubs
