set(generated ${PROJECT_BINARY_DIR}/generated)
file(GLOB generator ${PROJECT_SOURCE_DIR}/scripts/apigen/*.py)
set(tables ids.hpp calls.hpp signatures.hpp entries.inc header_checks.inc enumerators.inc
           queries.inc symbols.map)
list(TRANSFORM tables PREPEND ${generated}/)
add_custom_command(
    OUTPUT ${generated}/stamp
    BYPRODUCTS ${tables}
    COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/scripts/generate_api.py
            ${CMAKE_CURRENT_SOURCE_DIR}/api ${OpenCL_INCLUDE_DIR} ${generated}
    COMMAND ${CMAKE_COMMAND} -E touch ${generated}/stamp
    DEPENDS api/functions.txt api/types.txt api/queries.txt ${generator}
            ${PROJECT_SOURCE_DIR}/scripts/generate_api.py ${OpenCL_INCLUDE_DIR}/CL/cl_icd.h
    COMMENT "Generating the API tables"
    VERBATIM)
add_custom_target(clshim_generated DEPENDS ${generated}/stamp)

# The built-in profiles are part of the library, so that it needs no file at run time.
file(GLOB profiles CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/profiles/*.profile)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${profiles})
foreach(profile ${profiles})
    cmake_path(GET profile STEM LAST_ONLY name)
    file(READ ${profile} text)
    string(APPEND profile_rows "{\"${name}\", R\"profile(${text})profile\"},\n")
endforeach()
file(CONFIGURE OUTPUT ${generated}/profiles.inc CONTENT "@profile_rows@" @ONLY)

clshim_library(clshim_core api drivers frontend model pipeline profile results settings support)
target_link_libraries(clshim_core PRIVATE ${ZSTD_LIBRARY})

# The library runs this program to read kernels, so whatever links the library needs it too.
file(GLOB reader_sources CONFIGURE_DEPENDS frontend/reader/*.cpp)
add_executable(clshim-compile ${reader_sources} frontend/encoding.cpp frontend/module.cpp
               support/files.cpp support/process.cpp support/text.cpp)
target_link_libraries(clshim-compile PRIVATE clshim_base)
set_target_properties(clshim-compile PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CLSHIM_PRIVATE_DIR})
add_dependencies(clshim_core clshim-compile)
install(TARGETS clshim-compile DESTINATION ${CLSHIM_PRIVATE_DIR})
