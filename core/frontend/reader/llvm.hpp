// The part of LLVM's C interface that clshim uses. That interface is stable, so it is declared here
// and bound at run time to whichever version Clang has.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clshim::frontend::llvm {

using Handle = struct Opaque*;
using Value = struct OpaqueValue*;
using Type = struct OpaqueType*;

// Name without "LLVM", result and parameters.
#define CLSHIM_LLVM_FUNCTIONS(F)                                                                   \
    F(ContextCreate, Handle)                                                                       \
    F(CreateMemoryBufferWithMemoryRange, Handle, const char*, std::size_t, const char*, int)       \
    F(ParseBitcodeInContext2, int, Handle, Handle, Handle*)                                        \
    F(CreatePassBuilderOptions, Handle)                                                            \
    F(RunPasses, Handle, Handle, const char*, Handle, Handle)                                      \
    F(GetErrorMessage, char*, Handle)                                                              \
    F(GetModuleContext, Handle, Handle)                                                            \
    F(GetModuleDataLayout, Handle, Handle)                                                         \
    F(ABISizeOfType, unsigned long long, Handle, Type)                                             \
    F(GetFirstFunction, Value, Handle)                                                             \
    F(GetNextFunction, Value, Value)                                                               \
    F(GetFirstGlobal, Value, Handle)                                                               \
    F(GetNextGlobal, Value, Value)                                                                 \
    F(GetFirstBasicBlock, Handle, Value)                                                           \
    F(GetNextBasicBlock, Handle, Handle)                                                           \
    F(GetFirstInstruction, Value, Handle)                                                          \
    F(GetNextInstruction, Value, Value)                                                            \
    F(GetFirstUse, Handle, Value)                                                                  \
    F(GetNextUse, Handle, Handle)                                                                  \
    F(GetUser, Value, Handle)                                                                      \
    F(GetNumOperands, int, Value)                                                                  \
    F(GetOperand, Value, Value, unsigned)                                                          \
    F(GetNumArgOperands, unsigned, Value)                                                          \
    F(GetCalledValue, Value, Value)                                                                \
    F(GetInstructionOpcode, int, Value)                                                            \
    F(GetValueName2, const char*, Value, std::size_t*)                                             \
    F(GetLinkage, int, Value)                                                                      \
    F(IsDeclaration, int, Value)                                                                   \
    F(IsAConstant, Value, Value)                                                                   \
    F(IsAFunction, Value, Value)                                                                   \
    F(IsAGlobalValue, Value, Value)                                                                \
    F(CountParams, unsigned, Value)                                                                \
    F(GetParam, Value, Value, unsigned)                                                            \
    F(TypeOf, Type, Value)                                                                         \
    F(GlobalGetValueType, Type, Value)                                                             \
    F(GetAllocatedType, Type, Value)                                                               \
    F(GetPointerAddressSpace, unsigned, Type)                                                      \
    F(GetTypeKind, int, Type)                                                                      \
    F(GetElementType, Type, Type)                                                                  \
    F(GetVectorSize, unsigned, Type)                                                               \
    F(GetArrayLength, unsigned, Type)                                                              \
    F(GetStructName, const char*, Type)                                                            \
    F(CountStructElementTypes, unsigned, Type)                                                     \
    F(StructGetTypeAtIndex, Type, Type, unsigned)                                                  \
    F(OffsetOfElement, unsigned long long, Handle, Type, unsigned)                                 \
    F(GetIntTypeWidth, unsigned, Type)                                                             \
    F(ConstIntGetZExtValue, unsigned long long, Value)                                             \
    F(GetEnumAttributeKindForName, unsigned, const char*, std::size_t)                             \
    F(GetEnumAttributeAtIndex, Handle, Value, unsigned, unsigned)                                  \
    F(GetTypeAttributeValue, Type, Handle)                                                         \
    F(GetMDKindIDInContext, unsigned, Handle, const char*, unsigned)                               \
    F(GlobalCopyAllMetadata, Handle, Value, std::size_t*)                                          \
    F(DisposeValueMetadataEntries, void, Handle)                                                   \
    F(ValueMetadataEntriesGetKind, unsigned, Handle, unsigned)                                     \
    F(ValueMetadataEntriesGetMetadata, Handle, Handle, unsigned)                                   \
    F(MetadataAsValue, Value, Handle, Handle)                                                      \
    F(GetMDString, const char*, Value, unsigned*)                                                  \
    F(GetDebugLocFilename, const char*, Value, unsigned*)                                          \
    F(GetDebugLocLine, unsigned, Value)

#define CLSHIM_LLVM_DECLARE(name, Result, ...) inline Result (*name)(__VA_ARGS__);
CLSHIM_LLVM_FUNCTIONS(CLSHIM_LLVM_DECLARE)
#undef CLSHIM_LLVM_DECLARE

enum Opcode {
    allocate = 26,
    load = 27,
    store = 28,
    element_pointer = 29,
    bit_cast = 41,
    compare = 42,
    phi = 44,
    call = 45,
    select = 46,
    insert_element = 51,
    shuffle_vector = 52,
    compare_exchange = 56,
    atomic_update = 57,
    address_space_cast = 60,
    freeze = 68,
};
enum Linkage {
    external = 0,
    available_externally = 1,
    appending = 7,
    internal = 8,
    hidden = 9, // LLVM's "private".
};
enum TypeKind {
    half_type = 1,
    float_type = 2,
    double_type = 3,
    struct_type = 10,
    array_type = 11,
    vector_type = 13
};

// Binds the functions above to the libLLVM that `clang` runs with. Throws Error.
void bind_library_of(const std::string& clang);

std::string_view name_of(Value value);
std::vector<Value> operands(Value user);
std::vector<Value> users(Value value);
std::vector<Value> instructions(Value function);
// "file:line" of an instruction or a function; empty if unknown.
std::string location(Value value);

// A parsed module. It is never freed, as the process ends with it.
class Unit {
public:
    // These two throw Error.
    explicit Unit(std::string_view bitcode);
    void run_passes(const char* pipeline) const;

    std::vector<Value> functions() const;
    std::vector<Value> variables() const;
    std::size_t size_of(Type type) const;
    std::size_t offset_of(Type structure, unsigned member) const;
    // The node that is attached to `function` under that name, or null.
    Value metadata(Value function, std::string_view name) const;

private:
    Handle module_ = nullptr;
};

} // namespace clshim::frontend::llvm
