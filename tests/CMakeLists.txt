find_package(GTest REQUIRED)
include(GoogleTest)

add_library(test_support STATIC support/run.cpp)
target_link_libraries(test_support PUBLIC clshim_core GTest::gmock)
target_compile_definitions(test_support PUBLIC
    SOURCE_DIR="${PROJECT_SOURCE_DIR}" BINARY_DIR="${PROJECT_BINARY_DIR}")
# Optimising test bodies costs build time and shows nothing.
target_compile_options(test_support PUBLIC -O0 -g1)

# clshim_test(FOLDER LIBRARY...): the GoogleTest program FOLDER_tests.
function(clshim_test folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_executable(${folder}_tests ${sources})
    target_link_libraries(${folder}_tests PRIVATE ${ARGN} test_support GTest::gtest_main)
    gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST
                         PROPERTIES TIMEOUT 300 LABELS ${folder})
endfunction()

clshim_test(unit clshim_tracer) # Parts of clshim, with no OpenCL.
clshim_test(api clshim)         # OpenCL calls on the mock, in the test's own process.
clshim_test(system)             # Whole programs, under clshim, as users run them.

file(GLOB programs CONFIGURE_DEPENDS programs/*.c programs/*.cpp)
foreach(source ${programs})
    clshim_client(${source})
endforeach()

target_sources(unit_tests PRIVATE fuzz/parsers.cpp)
if(CLSHIM_SANITIZE MATCHES fuzzer)
    add_executable(fuzzer fuzz/fuzzer.cpp fuzz/parsers.cpp)
    target_link_libraries(fuzzer PRIVATE clshim_tracer -fsanitize=fuzzer)
endif()

find_package(benchmark REQUIRED)
clshim_client(bench/one_kernel.c)
clshim_client(bench/workloads.cpp)
target_link_libraries(workloads PRIVATE benchmark::benchmark)
target_sources(workloads PRIVATE bench/wide.cpp bench/wrapped.cpp)
set_source_files_properties(bench/workloads.cpp bench/wide.cpp PROPERTIES COMPILE_OPTIONS -O2)
clshim_client(misuse/misuse.c)

# Users' builds with a sanitizer. AddressSanitizer and ThreadSanitizer cannot be combined.
function(clshim_sanitized_client name sanitizer)
    file(CONFIGURE OUTPUT ${sanitizer}_${name}.cpp CONTENT "#include \"tests/programs/${name}.cpp\"\n")
    clshim_client(${CMAKE_CURRENT_BINARY_DIR}/${sanitizer}_${name}.cpp)
    target_compile_options(${sanitizer}_${name} PRIVATE -fsanitize=${sanitizer})
    target_link_options(${sanitizer}_${name} PRIVATE -fsanitize=${sanitizer})
endfunction()
if(NOT CLSHIM_SANITIZE MATCHES thread)
    clshim_sanitized_client(host_hazards address)
    clshim_sanitized_client(rough address)
endif()
if(NOT CLSHIM_SANITIZE MATCHES address)
    clshim_sanitized_client(rough thread)
endif()
