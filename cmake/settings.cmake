# Compiler settings, and the helper that every folder builds its library with.

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree has the layout of an installed one, so that programs find each other in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CLSHIM_PRIVATE_DIR lib/clshim)

if(NOT CLSHIM_DEVELOP)
    # Most of the compiler's and the linter's time goes into headers, so files are read in batches.
    set(CMAKE_UNITY_BUILD ON)
    set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
endif()

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${CLSHIM_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # GCC 12 and 13 raise these falsely inside the standard library, and for references to static data.
    add_compile_options(-Wno-restrict -Wno-array-bounds -Wno-stringop-overread
                        $<$<COMPILE_LANGUAGE:CXX>:-Wno-dangling-reference>)
endif()
if(CLSHIM_SANITIZE)
    add_compile_options(-fsanitize=${CLSHIM_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${CLSHIM_SANITIZE})
endif()

# clshim_library(NAME FOLDER...): a static library of the C++ files in those folders.
function(clshim_library name)
    list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
    file(GLOB sources CONFIGURE_DEPENDS ${patterns})
    add_library(${name} STATIC ${sources})
    # A batch is a folder, so that a call's path through one feature can be inlined as a whole.
    set_target_properties(${name} PROPERTIES UNITY_BUILD_MODE GROUP)
    foreach(source ${sources})
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(GET folder FILENAME folder)
        string(MAKE_C_IDENTIFIER ${folder} folder)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
    endforeach()
    target_link_libraries(${name} PUBLIC clshim_base)
    add_dependencies(${name} clshim_generated)
endfunction()

# clshim_client(SOURCE): a program that knows only OpenCL and its loader, as users' programs do.
function(clshim_client source)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
    target_include_directories(${name} SYSTEM PRIVATE ${OpenCL_INCLUDE_DIR})
    target_link_libraries(${name} PRIVATE ${OpenCL_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})
    target_compile_options(${name} PRIVATE -O0 -g)
    set_target_properties(${name} PROPERTIES
        UNITY_BUILD OFF RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/programs)
endfunction()
