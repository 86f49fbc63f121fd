#include "core/profile/capture.hpp"
#include "tests/unit/profile_helpers.hpp"

namespace clshim::profile {
namespace {

// The handles point to the answers.
template <class Handle>
cl_int answer_from(Handle handle, cl_uint name, size_t size, void* value, size_t* size_ret) {
    const auto& answers = *reinterpret_cast<const Answers*>(handle);
    if (!answers.contains(name)) return CL_INVALID_VALUE;
    if (size_ret != nullptr) *size_ret = answers.at(name).size();
    if (value != nullptr) answers.at(name).copy(static_cast<char*>(value), size);
    return CL_SUCCESS;
}

} // namespace

TEST(ProfileCapture, ARealDriverGivesItsFormatsAndKernelLimits) {
    const auto platforms = drivers::open_platforms(std::vector<std::string>{"pocl"});
    const Profile captured = capture(platforms.at(0)).at(0);
    const Profile profile = parse(file_text(captured), "x").at(0);
    EXPECT_EQ(answer(profile, CL_PLATFORM_NAME), "Portable Computing Language");
    EXPECT_EQ(answer(profile, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
              answer(captured, CL_DEVICE_MAX_MEM_ALLOC_SIZE));
    EXPECT_TRUE(has_format(profile, CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, {CL_R, CL_FLOAT}));
    EXPECT_FALSE(profile.defaulted.contains(image_formats_key));
    EXPECT_FALSE(profile.defaulted.contains(CL_KERNEL_WORK_GROUP_SIZE));
}

TEST(ProfileCapture, EverythingButTheUuidsIsKeptEvenWithoutAContext) {
    Profile device = load("generic-gpu").at(0);
    const DriverCalls driver{
        answer_from<cl_platform_id>, answer_from<cl_device_id>,
        [](auto, auto, auto, auto, auto, auto) -> cl_context { return nullptr; }};
    const Profile captured = capture(driver, reinterpret_cast<cl_platform_id>(&device.platform),
                                     reinterpret_cast<cl_device_id>(&device.device));
    EXPECT_THAT(file_text(captured), testing::Not(testing::HasSubstr("UID")));
    std::erase_if(device.device, [](const auto& entry) {
        return entry.first >= CL_DEVICE_UUID_KHR && entry.first <= CL_DEVICE_NODE_MASK_KHR;
    });
    EXPECT_EQ(captured.device, device.device);
    EXPECT_EQ(captured.platform, device.platform);
}

} // namespace clshim::profile
