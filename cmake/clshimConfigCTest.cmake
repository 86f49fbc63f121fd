# CTest reads this before the tests. CMake can neither read nor change a test's command, so the
# launcher goes in front of it here, as each test is added.

if(COMMAND _clshim_select)
    return()
endif()
cmake_policy(VERSION 3.19)

# CTest enters each directory whose tests it reads, but sets no variable to it.
macro(_clshim_find_directory)
    get_filename_component(directory /proc/self/cwd REALPATH)
endmacro()

function(_clshim_select number tests pattern launcher)
    _clshim_find_directory()
    foreach(part directory tests pattern launcher)
        set(_clshim_${number}_${part} "${${part}}" PARENT_SCOPE)
    endforeach()
    # The latest selection of a test counts.
    list(APPEND _clshim_selections ${number})
    list(SORT _clshim_selections COMPARE NATURAL)
    set(_clshim_selections "${_clshim_selections}" PARENT_SCOPE)
endfunction()

function(add_test name program)
    _clshim_find_directory()
    set(launcher "")
    foreach(number IN LISTS _clshim_selections)
        string(FIND "${directory}/" "${_clshim_${number}_directory}/" position)
        set(pattern "${_clshim_${number}_pattern}")
        if(NOT position EQUAL 0 OR program STREQUAL "NOT_AVAILABLE")
            continue()
        elseif(name IN_LIST _clshim_${number}_tests)
            set(launcher ${_clshim_${number}_launcher} --)
        elseif(NOT pattern STREQUAL "" AND name MATCHES "${pattern}")
            set(launcher ${_clshim_${number}_launcher} --)
        endif()
    endforeach()
    # CTest looks for a program in the test's directory too, and the launcher only on PATH.
    set(beside "${directory}/${program}")
    if(launcher AND EXISTS "${beside}" AND NOT IS_DIRECTORY "${beside}")
        set(ARGV1 "${beside}")
    endif()
    # ARGN would lose empty arguments, and split those with semicolons.
    set(arguments "")
    math(EXPR last "${ARGC} - 1")
    foreach(index RANGE 1 ${last})
        string(APPEND arguments " \"\${ARGV${index}}\"")
    endforeach()
    cmake_language(EVAL CODE "_add_test(\"\${name}\" \${launcher} ${arguments})")
endfunction()
