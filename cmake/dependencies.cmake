# Everything comes from the system's packages; the build downloads nothing.

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_path(OpenCL_INCLUDE_DIR CL/cl_icd.h REQUIRED)
find_library(OpenCL_LIBRARY OpenCL REQUIRED) # For the examples and tests alone.
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(ZSTD_LIBRARY NAMES libzstd.a zstd REQUIRED) # Static, for the reason given below.

add_library(clshim_base INTERFACE)
target_include_directories(clshim_base INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
target_include_directories(clshim_base SYSTEM INTERFACE
    ${OpenCL_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR} ${ZSTD_INCLUDE_DIR}
    $<TARGET_PROPERTY:spdlog::spdlog_header_only,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(clshim_base INTERFACE
    CLSHIM_VERSION="${PROJECT_VERSION}" XXH_INLINE_ALL
    SPDLOG_FMT_EXTERNAL SPDLOG_NO_TLS SPDLOG_NO_THREAD_ID SPDLOG_DISABLE_DEFAULT_LOGGER)
target_compile_options(clshim_base INTERFACE -ffunction-sections -fdata-sections)
target_link_options(clshim_base INTERFACE LINKER:--gc-sections LINKER:--as-needed)
target_link_libraries(clshim_base INTERFACE
    Threads::Threads nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

# A preloaded library must not choose the host's C++ runtime, spdlog or fmt: a conda program, for
# one, needs a newer libstdc++ than the system's. So they are compiled in, and hidden.
if(CLSHIM_DEVELOP OR CLSHIM_SANITIZE)
    target_link_libraries(clshim_base INTERFACE fmt::fmt)
else()
    target_link_libraries(clshim_base INTERFACE fmt::fmt-header-only)
    target_link_options(clshim_base INTERFACE -static-libstdc++)
endif()
