cmake_minimum_required(VERSION 3.22)
project(clshim VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Mock OpenCL driver and API-tracing shim")

option(CLSHIM_TESTS "Build the tests and benchmarks" OFF)
option(CLSHIM_WERROR "Treat compiler warnings as errors" OFF)
option(CLSHIM_DEVELOP "Rebuild quickly: one file at a time, with shared fmt and libstdc++" OFF)
set(CLSHIM_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

include(cmake/settings.cmake)
include(cmake/dependencies.cmake)

foreach(folder core tracer stubs icd cli examples)
    add_subdirectory(${folder})
endforeach()
include(cmake/clshimConfigInstall.cmake)
include(cmake/packaging.cmake)
if(CLSHIM_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
