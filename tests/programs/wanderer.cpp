// Changes directory before its first OpenCL call, and builds a kernel.
#include <unistd.h>

#include "tests/programs/client.hpp"

int main() {
    REQUIRE(chdir("/") == 0);
    client::open();
    OK(clReleaseKernel(client::new_kernel("kernel void k() {}")));
    client::close();
}
