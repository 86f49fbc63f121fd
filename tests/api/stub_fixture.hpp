// For the tests of what the stub device does with valid calls.
#pragma once

#include <numeric>

#include <gmock/gmock.h>

#include "tests/api/fixture.hpp"

namespace clshim::test {

class StubTest : public MockTest {
protected:
    using Bytes = std::vector<unsigned char>;
    using Sizes = std::array<std::size_t, 3>;

    // `args` are those of a clGet*Info function before param_value_size.
    template <class T, class Query, class... Args>
    static std::vector<T> ask_list(Query query, Args... args) {
        std::size_t size = 0;
        EXPECT_EQ(query(args..., 0, nullptr, &size), CL_SUCCESS);
        std::vector<T> list(size / sizeof(std::array<T, 1>));
        EXPECT_EQ(query(args..., size, list.data(), nullptr), CL_SUCCESS);
        return list;
    }
    template <class T, class Query, class... Args>
    static T ask(Query query, Args... args) {
        std::array<T, 1> value{};
        std::size_t size = 0;
        EXPECT_EQ(query(args..., sizeof value, value.data(), &size), CL_SUCCESS);
        EXPECT_EQ(size, sizeof value);
        return value[0];
    }
    template <class Query, class... Args>
    static std::string ask_text(Query query, Args... args) {
        return ask_list<char>(query, args...).data();
    }

    // 0, 1, 2...
    static Bytes counting(std::size_t size) {
        Bytes bytes(size);
        std::iota(bytes.begin(), bytes.end(), 0);
        return bytes;
    }
    cl_mem buffer_of(Bytes bytes) {
        return own(
            clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data(), &status));
    }
    Bytes read(cl_mem buffer) {
        Bytes bytes(ask<std::size_t>(clGetMemObjectInfo, buffer, CL_MEM_SIZE));
        EXPECT_EQ(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes.size(), bytes.data(), 0,
                                      nullptr, nullptr),
                  CL_SUCCESS);
        return bytes;
    }
    cl_event new_user_event() { return own(clCreateUserEvent(context, &status)); }
    static cl_int status_of(cl_event event) {
        return ask<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
    }
};

} // namespace clshim::test

#define ASSERT_CL(call) ASSERT_EQ(call, CL_SUCCESS)
