# A user's project, which tests/system/package_test.cpp builds against an installed clshim.
cmake_minimum_required(VERSION 3.22)
project(user LANGUAGES CXX)

find_package(clshim 0.1 REQUIRED)
find_package(GTest REQUIRED)
find_package(OpenCL REQUIRED)
include(GoogleTest)
enable_testing()

# The real loader comes first, as it may when the code under test brings it in.
add_executable(host_tests host_test.cpp)
target_compile_options(host_tests PRIVATE -Wall -Wextra -Werror)
set_target_properties(host_tests PROPERTIES NO_SYSTEM_FROM_IMPORTED ON CXX_STANDARD 17)
target_link_libraries(host_tests PRIVATE OpenCL::OpenCL clshim::gtest GTest::gtest_main
                                         ${CMAKE_DL_LIBS})

# Tests that know nothing of clshim.
add_test(NAME unmocked COMMAND clinfo --list)
add_test(NAME nvidia COMMAND sh -c "clinfo --list; echo \"$# [$1] [$2]\"" sh "" "a b")
add_test(NAME needs_opencl COMMAND true)
clshim_mock_tests(TESTS nvidia DEVICES nvidia-h200 nvidia-h200)
clshim_mock_tests(TESTS needs_opencl STRICT)

gtest_discover_tests(host_tests TEST_PREFIX discovered. TEST_FILTER Scaling.StandInComputes)
clshim_mock_tests(MATCHING "^discovered" OPTIONS --log -)
