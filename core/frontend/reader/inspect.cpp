#include "core/frontend/reader/inspect.hpp"

#include <algorithm>
#include <utility>

#include "core/frontend/reader/access.hpp"
#include "core/frontend/reader/signature.hpp"

namespace clshim::frontend {
namespace {

// Enough to put pointers in registers and drop dead code, as every driver does. A full -O1 costs
// several times as much, and grows faster than a long function does.
constexpr const char* simplification =
    "always-inline,cgscc(inline,function(sroa,early-cse,sccp,simplifycfg,adce)),globaldce";

// SPIR, NVPTX and AMDGPU agree on these.
constexpr unsigned global_space = 1;
constexpr unsigned local_space = 3;

// Who uses which function or variable.
class UseGraph {
public:
    struct Edge {
        llvm::Value target;
        llvm::Value instruction; // Null in a variable's initialiser.
    };

    explicit UseGraph(const llvm::Unit& unit) : unit_(unit) {}

    // Each function and variable that `roots` lead to, once, with the first use that was found.
    std::vector<Edge> reach(const std::vector<llvm::Value>& roots) {
        std::vector<Edge> found;
        std::unordered_set<llvm::Value> seen(roots.begin(), roots.end());
        const auto follow = [&](llvm::Value from) {
            for (const Edge& edge : node(from).edges)
                if (seen.insert(edge.target).second) found.push_back(edge);
        };
        std::ranges::for_each(roots, follow);
        // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
        for (std::size_t i = 0; i < found.size(); ++i) follow(found[i].target);
        return found;
    }

    // The private memory of its deepest chain of calls.
    std::size_t stack_size(llvm::Value function) {
        Node& own = node(function);
        if (std::exchange(own.stack_includes_callees, true)) return own.stack;
        std::size_t deepest = 0;
        for (const Edge& edge : own.edges) deepest = std::max(deepest, stack_size(edge.target));
        return own.stack += deepest;
    }

private:
    struct Node {
        std::vector<Edge> edges;
        std::size_t stack = 0;
        bool stack_includes_callees = false;
    };

    Node& node(llvm::Value global) {
        const auto [entry, is_new] = nodes_.try_emplace(global);
        Node& node = entry->second;
        if (!is_new) return node;
        std::unordered_set<llvm::Value> seen;
        if (llvm::IsAFunction(global) == nullptr) {
            add_edges(node, global, nullptr, seen);
            return node;
        }
        for (llvm::Value instruction : llvm::instructions(global)) {
            if (llvm::GetInstructionOpcode(instruction) == llvm::allocate)
                node.stack += unit_.size_of(llvm::GetAllocatedType(instruction));
            add_edges(node, instruction, instruction, seen);
        }
        return node;
    }

    static void add_edges(Node& node, llvm::Value user, llvm::Value instruction,
                          std::unordered_set<llvm::Value>& seen) {
        for (llvm::Value operand : llvm::operands(user)) {
            if (llvm::IsAConstant(operand) == nullptr || !seen.insert(operand).second) continue;
            if (llvm::IsAGlobalValue(operand) != nullptr) {
                node.edges.push_back({operand, instruction});
            } else {
                add_edges(node, operand, instruction, seen);
            }
        }
    }

    const llvm::Unit& unit_;
    std::unordered_map<llvm::Value, Node> nodes_;
};

std::size_t size_in_space(const llvm::Unit& unit, llvm::Value global, unsigned space) {
    const bool counts = llvm::IsAFunction(global) == nullptr && llvm::IsDeclaration(global) == 0 &&
                        llvm::GetPointerAddressSpace(llvm::TypeOf(global)) == space;
    return counts ? unit.size_of(llvm::GlobalGetValueType(global)) : 0;
}

// Returns what other programs can link to.
std::vector<llvm::Value> list_definitions(const llvm::Unit& unit, Module& module) {
    std::vector<llvm::Value> exported = unit.functions();
    std::ranges::copy(unit.variables(), std::back_inserter(exported));
    std::erase_if(exported, [](llvm::Value global) {
        // A C99 inline function serves its own program, and no other.
        const int linkage = llvm::GetLinkage(global);
        return llvm::IsDeclaration(global) != 0 || linkage == llvm::available_externally ||
               linkage == llvm::appending || linkage == llvm::internal || linkage == llvm::hidden;
    });
    for (llvm::Value global : exported) {
        auto& list = llvm::GetLinkage(global) == llvm::external ? module.defined : module.weak;
        const std::string& name = list.emplace_back(llvm::name_of(global));
        if (llvm::IsAFunction(global) != nullptr) module.locations[name] = llvm::location(global);
    }
    return exported;
}

void list_undefined(const std::vector<UseGraph::Edge>& uses, const Builtins& builtins,
                    Module& module) {
    for (const auto& [target, instruction] : uses) {
        if (llvm::IsDeclaration(target) == 0 || builtins.contains(llvm::name_of(target))) continue;
        const std::string& name = module.undefined.emplace_back(llvm::name_of(target));
        if (instruction != nullptr) module.locations[name] = llvm::location(instruction);
    }
}

void describe_access(Parameter& parameter, llvm::Value value, AccessAnalysis& analysis) {
    using Takes = Parameter::Takes;
    const bool is_memory = parameter.takes != Takes::value && parameter.takes != Takes::sampler &&
                           parameter.takes != Takes::queue;
    const Access access = is_memory ? analysis.of(value) : Access{};
    const bool cannot_write = parameter.access_qualifier == CL_KERNEL_ARG_ACCESS_READ_ONLY ||
                              parameter.address_qualifier == CL_KERNEL_ARG_ADDRESS_CONSTANT;
    const bool cannot_read = parameter.access_qualifier == CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    parameter.reads = cannot_read ? Use::no : access.reads;
    parameter.writes = cannot_write ? Use::no : access.writes;
}

} // namespace

Module inspect(std::string_view bitcode, const Builtins& builtins, bool whole_program) {
    const llvm::Unit unit(bitcode);
    Module module;
    for (llvm::Value variable : unit.variables())
        module.global_variable_size += size_in_space(unit, variable, global_space);
    unit.run_passes(simplification);
    module.prints = std::ranges::any_of(unit.functions(), [](llvm::Value function) {
        // Some targets have turned it into vprintf or __printf_alloc by now.
        return llvm::IsDeclaration(function) != 0 &&
               llvm::name_of(function).find("printf") != std::string_view::npos;
    });

    std::vector<llvm::Value> kernels = unit.functions();
    std::erase_if(kernels, [&](llvm::Value function) { return !is_kernel(unit, function); });
    UseGraph graph(unit);
    AccessAnalysis analysis(builtins);
    for (llvm::Value kernel : kernels) {
        KernelInfo& info = module.kernels.emplace_back(read_signature(unit, kernel));
        for (unsigned index = 0; index < info.parameters.size(); ++index)
            describe_access(info.parameters[index], llvm::GetParam(kernel, index), analysis);
        for (const UseGraph::Edge& use : graph.reach({kernel}))
            info.local_memory += size_in_space(unit, use.target, local_space);
        info.private_memory = graph.stack_size(kernel);
    }
    const std::vector<llvm::Value> exported = list_definitions(unit, module);
    list_undefined(graph.reach(whole_program ? kernels : exported), builtins, module);
    return module;
}

} // namespace clshim::frontend
