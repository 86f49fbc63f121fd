// Finding the real ICD loader, past clshim under the loader's name.
#pragma once

#include <string>
#include <vector>

namespace clshim::drivers {

// Null if the file is absent, is clshim, or has no OpenCL functions.
void* open_loader(const std::string& path, int flags = 0);

// Where the dynamic linker looks on behalf of the module that holds this address, its cache aside.
std::vector<std::string> search_path_of(const void* address);

// The path of the loader that a program would get; empty if there is none.
std::string system_loader();

} // namespace clshim::drivers
