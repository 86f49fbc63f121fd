find_package(GTest REQUIRED)
include(GoogleTest)

# clshim_test(NAME FOLDER): a GoogleTest program of the C++ files in that folder.
function(clshim_test name folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_executable(${name} ${sources})
    target_link_libraries(${name} PRIVATE clshim_core GTest::gmock GTest::gtest_main)
    target_compile_definitions(${name} PRIVATE
        SOURCE_DIR="${PROJECT_SOURCE_DIR}" BINARY_DIR="${PROJECT_BINARY_DIR}")
    # Optimising test bodies costs build time and shows nothing.
    target_compile_options(${name} PRIVATE -O0 -g1)
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)
endfunction()

clshim_test(unit_tests unit)
