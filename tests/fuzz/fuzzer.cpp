// libFuzzer's entry point. The variable PARSER chooses the parser.
#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/parsers.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const char* const chosen = getenv("PARSER");
    static const auto parse = clshim::fuzz::parsers().at(chosen != nullptr ? chosen : "trace");
    parse(std::string(data, data + size));
    return 0;
}
