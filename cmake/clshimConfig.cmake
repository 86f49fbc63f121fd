# find_package(clshim). Every path is relative to this file, so the installed tree may move.

if(CMAKE_VERSION VERSION_LESS 3.19)
    set(clshim_FOUND FALSE)
    set(clshim_NOT_FOUND_MESSAGE "clshim's package needs CMake 3.19 or later")
    return()
endif()
cmake_policy(VERSION 3.19)
include("${CMAKE_CURRENT_LIST_DIR}/clshimTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/clshimConfigTests.cmake")
if(TARGET clshim::testing)
    return()
endif()

get_filename_component(_clshim_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
add_library(clshim::testing INTERFACE IMPORTED)
target_include_directories(clshim::testing INTERFACE "${_clshim_prefix}/include")
target_compile_features(clshim::testing INTERFACE cxx_std_17)
target_link_libraries(clshim::testing INTERFACE clshim::clshim)
# Options come before libraries, so clshim's cl* symbols win over those of any loader that is linked
# too. A DT_RPATH, unlike a DT_RUNPATH, also gives clshim to libraries that open the loader by name.
target_link_options(clshim::testing INTERFACE
    "SHELL:-Wl,--push-state,--no-as-needed \"${_clshim_prefix}/lib/libclshim.so\" -Wl,--pop-state"
    "SHELL:-Wl,--disable-new-dtags -Xlinker -rpath -Xlinker \"${_clshim_prefix}/lib/clshim/loader\"")
unset(_clshim_prefix)

# The project finds GoogleTest itself, so that it has only one.
add_library(clshim::gtest INTERFACE IMPORTED)
target_link_libraries(clshim::gtest INTERFACE clshim::testing GTest::gtest)
