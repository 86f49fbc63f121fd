#include <sys/resource.h>
#include <sys/stat.h>

#include <thread>

#include <fmt/core.h>

#include "core/frontend/cache.hpp"
#include "tests/unit/frontend_fixture.hpp"

namespace clshim::frontend {
namespace {

constexpr const char* named_by_header = "#include \"name.h\"\nkernel void NAME() {}";
constexpr const char* named_through_macro =
    "#define FILE <name.h>\n#include FILE\nkernel void NAME() {}";

std::vector<std::string> cache_files() {
    std::vector<std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator("cache"))
        if (entry.is_regular_file()) files.push_back(entry.path());
    return files;
}

long work_of_children() {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return usage.ru_minflt + usage.ru_nvcsw + usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
}

TEST_F(Frontend, ARepeatedBuildStartsNoProcess) {
    write("name.h", "#define NAME k\n");
    for (const char* source : {named_by_header, named_through_macro, "oops"}) {
        const long before = work_of_children();
        const Outcome first = try_build(source);
        const long between = work_of_children();
        const Outcome second = try_build(source);
        EXPECT_NE(between, before);
        EXPECT_EQ(work_of_children(), between);
        EXPECT_EQ(second.status, first.status);
        EXPECT_EQ(second.log, first.log);
    }
}

TEST_F(Frontend, NoticesHeadersThatChangeOrAppear) {
    for (const char* source : {named_by_header, named_through_macro}) {
        std::filesystem::remove_all("early");
        std::filesystem::remove_all("late");
        const char* options = "-I early -I late";
        EXPECT_EQ(try_build(source, options).status, CL_BUILD_PROGRAM_FAILURE);
        write("late/name.h", "#define NAME a\n");
        EXPECT_EQ(kernel(source, options).name, "a");
        write("late/name.h", "#define NAME b\n");
        EXPECT_EQ(kernel(source, options).name, "b");
        write("early/name.h", "#define NAME c\n");
        EXPECT_EQ(kernel(source, options).name, "c");
    }
    const char* probing = "#if __has_include(\"extra.h\")\nkernel void k() {}\n#endif";
    EXPECT_EQ(built(probing).kernels.size(), 0U);
    write("extra.h", "");
    EXPECT_EQ(built(probing).kernels.size(), 1U);
}

TEST_F(Frontend, ABadCacheChangesNoResult) {
    const char* source = "kernel void k() {}";
    const std::string expected = save_binary(device(), built(source));
    const std::string file = cache_files().at(0);
    write(file, read_file(file, 1 << 20).substr(0, 40));
    EXPECT_EQ(save_binary(device(), built(source)), expected);
    std::filesystem::remove(file);
    std::filesystem::create_directory(file);
    EXPECT_EQ(save_binary(device(), built(source)), expected);
    write("file", "");
    set_variable("XDG_CACHE_HOME", directory + "/file");
    EXPECT_EQ(save_binary(device(), built(source)), expected);
}

TEST_F(Frontend, TheCacheStaysBounded) {
    for (int i = 0; i < 100; ++i) store_cached({fmt::format("aa{}", i)});
    EXPECT_EQ(cache_files().size(), 64U);
    for (int i = 0; i < 5; ++i)
        store_cached({fmt::format("bb{}", i), {.log = std::string(900'000, 'x')}});
    EXPECT_EQ(cache_files().size(), 66U);
    EXPECT_TRUE(find_cached("bb4"));
}

TEST_F(Frontend, ThreadsShareTheCache) {
    std::vector<std::jthread> threads;
    for (int i = 0; i < 6; ++i) {
        threads.emplace_back([this, name = fmt::format("k{}", i % 2)] {
            EXPECT_EQ(kernel("kernel void NAME() {}", "-DNAME=" + name).name, name);
        });
    }
    threads.clear();
    EXPECT_EQ(cache_files().size(), 2U);
}

TEST_F(Frontend, DigestFollowsTextAndOptionsAlone) {
    const char* source = "#ifdef __IMAGE_SUPPORT__\n#include \"a.h\"\n#endif\n";
    write("one/a.h", "// a\n");
    write("two/a.h", "\xEF\xBB\xBF// a\r\n");
    write("changed/a.h", "// b\n");
    const std::string digest = built(source, "-I one -D N=1").digest;
    EXPECT_EQ(source_digest(source, "-I one -D N=1"), digest);
    EXPECT_NE(built(source, "-I one -D N=2").digest, digest);
    EXPECT_NE(built(source, "-I changed -D N=1").digest, digest);
    set_number(CL_DEVICE_IMAGE_SUPPORT, CL_FALSE);
    EXPECT_EQ(built(source, "-DN=1 -cl-kernel-arg-info -I \"" + directory + "/two\"").digest,
              digest);
}

TEST_F(Frontend, DigestIgnoresAFinalConstantUnlessItIsUsed) {
    const std::string source = "extern constant int n;\nkernel void k(global int* p) { *p = 1; }\n";
    const auto digest = [&](const std::string& tail) { return source_digest(source + tail, ""); };
    EXPECT_EQ(digest("\n\n__constant int unique_1f = 0;"), digest(""));
    EXPECT_NE(digest("constant int n = 1;"), digest("constant int n = 2;"));
}

TEST_F(Frontend, DigestCoversAHeaderThatAMacroNames) {
    write("name.h", "#define NAME k\n");
    const std::string digest = built(named_through_macro).digest;
    write("name.h", "#define NAME j\n");
    EXPECT_NE(built(named_through_macro).digest, digest);
}

TEST_F(Frontend, SaysWhatToInstallWithoutClang) {
    for (const char* clang : {"/no/such/clang", "/bin/true"}) {
        set_variable("CLSHIM_CLANG", clang);
        const Outcome outcome = try_build("kernel void k() {}");
        EXPECT_EQ(outcome.status, CL_COMPILER_NOT_AVAILABLE);
        EXPECT_THAT(outcome.log, testing::HasSubstr("apt install clang"));
        EXPECT_THAT(outcome.log, testing::HasSubstr(clang));
    }
}

TEST_F(Frontend, PassesOverAnUnusableClangOnThePath) {
    write("bin/clang", "#!/bin/sh\n");
    chmod("bin/clang", S_IRWXU);
    set_variable("CLSHIM_CLANG", "");
    set_variable("PATH", directory + "/bin:" + getenv("PATH"));
    EXPECT_EQ(kernel("kernel void k() {}").name, "k");
}

} // namespace
} // namespace clshim::frontend
