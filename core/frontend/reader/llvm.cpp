#include "core/frontend/reader/llvm.hpp"

#include <dlfcn.h>

#include "core/support/error.hpp"
#include "core/support/process.hpp"
#include "core/support/text.hpp"

namespace clshim::frontend::llvm {
namespace {

// Asks the dynamic loader, as ldd does. Its lines read "libLLVM.so => PATH (ADDRESS)".
std::string library_of(const std::string& clang) {
    const std::string listing =
        run_child({.arguments = {clang, "--version"}, .variables = {"LD_TRACE_LOADED_OBJECTS=1"}})
            .output;
    for (const std::string_view line : split(listing, "\n")) {
        const std::size_t arrow = line.find("=> ");
        if (trim(line).starts_with("libLLVM") && arrow != std::string_view::npos)
            return std::string(line.substr(0, line.rfind(" (")).substr(arrow + 3));
    }
    throw Error("{} is not a Clang that uses a shared libLLVM, as distributions' packages do",
                clang);
}

template <class Function>
void bind_function(void* library, const char* name, Function& function) {
    function = reinterpret_cast<Function>(dlsym(library, name));
    if (function == nullptr) throw Error("this Clang's LLVM is too old: it lacks {}", name);
}

template <class Item>
std::vector<Item> chain(Item first, Item (*next)(Item)) {
    std::vector<Item> items;
    for (Item item = first; item != nullptr; item = next(item)) items.push_back(item);
    return items;
}

} // namespace

void bind_library_of(const std::string& clang) {
    void* library = dlopen(library_of(clang).c_str(), RTLD_LAZY);
    if (library == nullptr) throw Error("cannot load LLVM: {}", dlerror());
#define CLSHIM_LLVM_BIND(name, ...) bind_function(library, "LLVM" #name, name);
    CLSHIM_LLVM_FUNCTIONS(CLSHIM_LLVM_BIND)
#undef CLSHIM_LLVM_BIND
}

std::string_view name_of(Value value) {
    std::size_t length = 0;
    const char* name = GetValueName2(value, &length);
    return {name, length};
}

std::vector<Value> operands(Value user) {
    std::vector<Value> values(static_cast<std::size_t>(GetNumOperands(user)));
    for (unsigned i = 0; i < values.size(); ++i) values[i] = GetOperand(user, i);
    return values;
}

std::vector<Value> users(Value value) {
    std::vector<Value> values;
    for (Handle use : chain(GetFirstUse(value), GetNextUse)) values.push_back(GetUser(use));
    return values;
}

std::vector<Value> instructions(Value function) {
    std::vector<Value> values;
    for (Handle block : chain(GetFirstBasicBlock(function), GetNextBasicBlock))
        for (Value value : chain(GetFirstInstruction(block), GetNextInstruction))
            values.push_back(value);
    return values;
}

std::string location(Value value) {
    const unsigned line = GetDebugLocLine(value);
    if (line == 0) return "";
    unsigned length = 0;
    const char* file = GetDebugLocFilename(value, &length);
    return fmt::format("{}:{}", std::string_view(file, length), line);
}

Unit::Unit(std::string_view bitcode) {
    Handle buffer = CreateMemoryBufferWithMemoryRange(bitcode.data(), bitcode.size(), "", 0);
    if (ParseBitcodeInContext2(ContextCreate(), buffer, &module_) != 0)
        throw Error("LLVM cannot read Clang's output");
}

void Unit::run_passes(const char* pipeline) const {
    if (Handle error = RunPasses(module_, pipeline, nullptr, CreatePassBuilderOptions()))
        throw Error("LLVM cannot simplify the program: {}", GetErrorMessage(error));
}

std::vector<Value> Unit::functions() const {
    return chain(GetFirstFunction(module_), GetNextFunction);
}

std::vector<Value> Unit::variables() const { return chain(GetFirstGlobal(module_), GetNextGlobal); }

std::size_t Unit::size_of(Type type) const {
    return ABISizeOfType(GetModuleDataLayout(module_), type);
}

std::size_t Unit::offset_of(Type structure, unsigned member) const {
    return OffsetOfElement(GetModuleDataLayout(module_), structure, member);
}

Value Unit::metadata(Value function, std::string_view name) const {
    Handle context = GetModuleContext(module_);
    const unsigned kind =
        GetMDKindIDInContext(context, name.data(), static_cast<unsigned>(name.size()));
    std::size_t count = 0;
    Handle entries = GlobalCopyAllMetadata(function, &count);
    Value node = nullptr;
    for (unsigned i = 0; i < count; ++i) {
        if (ValueMetadataEntriesGetKind(entries, i) == kind)
            node = MetadataAsValue(context, ValueMetadataEntriesGetMetadata(entries, i));
    }
    DisposeValueMetadataEntries(entries);
    return node;
}

} // namespace clshim::frontend::llvm
