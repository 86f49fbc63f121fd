// What no driver of the system tests offers.
#include <gmock/gmock.h>

#include "core/results/launch.hpp"

namespace clshim::results {
namespace {

class DescribedLaunch : public testing::Test {
protected:
    DescribedLaunch() {
        device.info = std::make_unique<profile::DeviceInfo>(gpu);
        mem.described = true;
    }
    std::string obstacle() {
        const Binding binding{&argument, &mem};
        return describe_launch(kernel, device, "program", {}, {&binding, 1}).obstacle;
    }

    const profile::Profile gpu = profile::load("generic-gpu").at(0);
    const Argument argument{Argument::Given::bytes};
    Device device;
    Kernel kernel;
    Mem mem;
};

TEST_F(DescribedLaunch, APipeIsInTheWayAndABufferIsNot) {
    EXPECT_EQ(obstacle(), "");
    mem.type = CL_MEM_OBJECT_PIPE;
    EXPECT_THAT(obstacle(), testing::HasSubstr("argument 0 is a pipe"));
}

TEST_F(DescribedLaunch, GlobalVariablesAreInTheWay) {
    kernel.module = std::make_shared<frontend::Module>(frontend::Module{.global_variable_size = 4});
    EXPECT_THAT(obstacle(), testing::HasSubstr("global variables"));
}

} // namespace
} // namespace clshim::results
