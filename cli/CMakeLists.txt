file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(clshim_cli ${sources})
set_target_properties(clshim_cli PROPERTIES OUTPUT_NAME clshim EXPORT_NAME cli)
target_link_libraries(clshim_cli PRIVATE clshim_tracer)
target_include_directories(clshim_cli SYSTEM PRIVATE $<TARGET_PROPERTY:CLI11::CLI11,INTERFACE_INCLUDE_DIRECTORIES>)
add_dependencies(clshim_cli clshim)
if(NOT CLSHIM_DEVELOP AND NOT CLSHIM_SANITIZE)
    # Each library that it loads, libm too, and each page that it relocates is time added to every
    # short test.
    target_link_options(clshim_cli PRIVATE -static-libgcc -no-pie)
endif()
# CLI11 is large, and runs once.
set_source_files_properties(command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O1)
install(TARGETS clshim_cli EXPORT clshim RUNTIME DESTINATION bin)

add_custom_command(TARGET clshim_cli POST_BUILD
    COMMAND clshim_cli --manual-page > clshim.1
    COMMAND clshim_cli --completion-script > clshim.bash)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/clshim.1 DESTINATION share/man/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/clshim.bash
        DESTINATION share/bash-completion/completions RENAME clshim)
