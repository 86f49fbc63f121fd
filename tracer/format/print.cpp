#include "tracer/format/print.hpp"

namespace clshim::format {
namespace {

constexpr api::Type status_type{api::Meaning::status, sizeof(cl_int), api::Kind::none,
                                api::Group::status};

// An object's name or a constant says which parameter it is.
bool explains_itself(const Call& call, std::size_t index) {
    const api::Param& param = call.signature->params[index];
    const api::Meaning meaning = param.type.meaning;
    const bool named = meaning == api::Meaning::handle || meaning == api::Meaning::enumeration ||
                       meaning == api::Meaning::bits;
    return named && param.shape == api::Shape::scalar && call.argument(index).peek() != 0;
}

void print_result(ValuePrinter& printer, const Call& call) {
    Cursor in = call.result();
    printer.scalar(call.signature->result.type, read_scalar(in, call.signature->result.type));
}

} // namespace

void print_text(Line& line, const Call& call, const Style& style, std::string_view if_unfinished) {
    const api::Signature& signature = *call.signature;
    ValuePrinter printer(line, style);
    if (signature.role == api::Role::callback) line << "callback ";
    style.colour ? line << bold << signature.name << plain_text : line << signature.name;
    line << '(';
    for (std::size_t i = 0; i < signature.params.size(); ++i) {
        if (static_cast<int>(i) == signature.errcode_param) continue;
        if (i > 0) line << ", ";
        if (!explains_itself(call, i)) line << signature.params[i].name << '=';
        printer.argument(call, i);
    }
    line << ')';
    if (!call.returned) {
        line << style.paint(red) << if_unfinished << style.paint(plain_text);
        return;
    }
    if (signature.returns_value) line << " =";
    if (call.has_result()) {
        line << ' ';
        print_result(printer, call);
    }
    if (signature.returns_status() || signature.errcode_param != api::no_param) {
        line << ' ';
        if (call.status == CL_SUCCESS) {
            line << "CL_SUCCESS";
        } else {
            line << style.paint(red);
            printer.scalar(status_type, {{}, to_word(call.status)});
            line << style.paint(plain_text);
        }
    }
    if (!style.stable) (line << "  ").duration(call.duration_ns);
}

void print_json_members(Line& line, const Call& call, const Style& style) {
    const api::Signature& signature = *call.signature;
    ValuePrinter printer(line, style);
    line << R"("call":")" << signature.name << R"(","args":{)";
    for (std::size_t i = 0; i < signature.params.size(); ++i) {
        line << (i > 0 ? ",\"" : "\"") << signature.params[i].name << "\":";
        printer.argument(call, i);
    }
    line << R"(},"status":)";
    if (!call.returned) {
        line << R"(null,"result":null)";
        return;
    }
    printer.scalar(status_type, {{}, to_word(call.status)});
    line << R"(,"result":)";
    if (call.has_result()) {
        print_result(printer, call);
    } else {
        line << "null";
    }
}

} // namespace clshim::format
