// A GoogleTest fixture on the mock.
#pragma once

#include <set>

#include <gtest/gtest.h>

#include "testing.hpp"

namespace clshim::mock {

// It fails the test on a stand-in's error, a leak, or an error or warning that was not expected.
// Those checks come after the derived fixture's TearDown() and its members' destructors.
class Test : public ::testing::Test, public Session {
protected:
    ~Test() override {
        try {
            check_outcome();
        } catch (const std::exception& error) {
            ADD_FAILURE() << error.what();
        }
    }

    // The test then fails unless this rule is broken, before or after.
    void expect_finding(const std::string& rule) { expected_.insert(rule); }
    // For code that keeps its context or programs for the life of the process.
    void allow_leaks() { leaks_allowed_ = true; }

private:
    void check_outcome() {
        for (const std::string& error : take_stand_in_errors()) ADD_FAILURE() << error;
        std::set<std::string> missing = expected_;
        for (const Finding& found : findings()) {
            missing.erase(found.rule);
            if (found.severity != "note" && expected_.count(found.rule) == 0)
                ADD_FAILURE() << "unexpected " << found.severity << ": " << found;
        }
        // A test that stopped half-way has had no chance to release anything.
        if (HasFatalFailure() || IsSkipped()) return;
        for (const std::string& rule : missing) ADD_FAILURE() << "no finding of the rule " << rule;
        if (leaks_allowed_) return;
        for (const Finding& leak : leaks()) ADD_FAILURE() << "leak: " << leak;
    }

    std::set<std::string> expected_;
    bool leaks_allowed_ = false;
};

} // namespace clshim::mock
