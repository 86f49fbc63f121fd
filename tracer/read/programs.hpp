// The programs of a run: their source or binaries, and their builds.
#pragma once

#include "tracer/read/names.hpp"
#include "tracer/read/run.hpp"

namespace clshim::read {

struct ProgramText {
    std::string_view extension; // ".cl", ".spv" or ".bin"
    std::string bytes;
};

// Nothing unless the call created a program from source, binaries or IL.
std::optional<ProgramText> program_text(const format::Call& call);
// The program that the call built, compiled or linked. Its code is 0 for any other call.
Name built_program(const format::Call& call);

// Writes program-N.cl, .options and .log for each program, in a folder for each process if there
// are several. Returns how many programs there were. Throws Error, and never replaces a file.
std::size_t extract_programs(Run& run, const std::string& directory);

} // namespace clshim::read
