# Preloaded for --check deep. It is C so that it needs no runtime, and it runs in every allocation,
# so it is always optimised and never sanitized.
add_library(clshim-heap MODULE heap.c blocks.c)
target_compile_definitions(clshim-heap PRIVATE _GNU_SOURCE)
target_compile_options(clshim-heap PRIVATE -O2 -fno-builtin -fno-sanitize=all)
target_link_options(clshim-heap PRIVATE -fno-sanitize=all LINKER:-z,now)
target_link_libraries(clshim-heap PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(clshim-heap PROPERTIES C_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CLSHIM_PRIVATE_DIR})
add_dependencies(clshim_tracer clshim-heap)
install(TARGETS clshim-heap DESTINATION ${CLSHIM_PRIVATE_DIR})
