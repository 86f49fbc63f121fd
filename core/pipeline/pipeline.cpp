#include "core/pipeline/pipeline.hpp"

namespace clshim {

void Pipeline::add(api::CallId id, Stage stage) {
    for (const api::Signature* signature : api::signatures()) {
        if (signature->behaves_as == id) chains_[index_of(signature->id)].push_back(stage);
    }
}

void Pipeline::add_where(const std::function<bool(const api::Signature&)>& wanted, Stage stage) {
    for (const api::Signature* signature : api::signatures()) {
        if (wanted(*signature)) chains_[index_of(signature->id)].push_back(stage);
    }
}

void Pipeline::add_everywhere(Stage stage) {
    add_where([](const api::Signature& each) { return each.role != api::Role::callback; }, stage);
}

void Pipeline::end_of_program_only_stages() {
    for (std::size_t id = 0; id < chains_.size(); ++id)
        program_only_[id] = static_cast<std::uint8_t>(chains_[id].size());
}

void Pipeline::run_exit_actions() const {
    // Last in, first out, so that the recorder outlasts whatever reports to it.
    for (auto action = exit_actions_.rbegin(); action != exit_actions_.rend(); ++action)
        (*action)();
}

} // namespace clshim
