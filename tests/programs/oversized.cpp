// Builds that go past clshim's limits. Each prints its status and its log.
#include "tests/programs/client.hpp"

namespace {

using namespace client;

constexpr std::size_t mebibyte = 1 << 20;

void build(const std::string& source, const std::string& options = "") {
    const char* text = source.c_str();
    cl_program program = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
    const cl_int status = clBuildProgram(program, 0, nullptr, options.c_str(), nullptr, nullptr);
    std::string log(mebibyte, '\0');
    OK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, log.size(), log.data(),
                             nullptr));
    std::printf("%d %s", status, log.c_str());
    OK(clReleaseProgram(program));
}

void many_places() {
    std::string source;
    std::string options;
    for (int i = 0; i < 10'000; ++i) {
        source += "#include <absent.h>\n";
        options += " -Iabsent" + std::to_string(i);
    }
    build(source, options);
}

// A string of two gigabytes.
void macros() {
    std::string source = "#define S0 \"" + std::string(mebibyte, 'x') + "\"\n";
    for (int i = 0; i < 11; ++i) {
        const std::string half = " S" + std::to_string(i);
        source += "#define S" + std::to_string(i + 1) + half + half + '\n';
    }
    build(source + "constant char text[] = S11;");
}

} // namespace

int main(int argc, char** argv) {
    return run(argc, argv,
               {{"source", [] { build(std::string(257 * mebibyte, ';')); }},
                {"options", [] { build("", "-DA=" + std::string(4 * mebibyte, '1')); }},
                {"include", [] { build(std::string("#include \"") + argument + '"'); }},
                {"many_places", many_places},
                {"macros", macros}});
}
