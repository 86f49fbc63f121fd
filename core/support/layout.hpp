// Where clshim's own files are. The build tree has the layout of an installed one, and both can
// move.
#pragma once

#include <string>
#include <string_view>

namespace clshim::layout {

// The file that this code runs from: libclshim.so or the clshim program.
std::string this_module();
std::string library();
// Holds libclshim.so under the loader's names.
std::string loader_alias_directory();
// For OCL_ICD_VENDORS, with the final slash that some loaders need.
std::string vendor_directory();
// Its .icd file needs an absolute path, which a tree that was unpacked or moved does not have yet.
bool icd_file_is_current();
// A helper program or plug-in that users do not call.
std::string private_file(std::string_view name);

} // namespace clshim::layout
