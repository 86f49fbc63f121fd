#include "tracer/format/call.hpp"

namespace clshim::format {
namespace {

void skip_sequence(Cursor& in) {
    const SequenceStart start = in.sequence();
    if (start.form == Form::bytes) in.bytes(start.length);
    if (start.form != Form::words && start.form != Form::pieces) return;
    for (Word i = 0; i < start.length && in.intact(); ++i) {
        if (start.form == Form::words) {
            in.word();
        } else if (const SequenceStart piece = in.sequence(); piece.form == Form::bytes) {
            in.bytes(piece.length);
        } else if (piece.form != Form::unread) {
            in.fail();
        }
    }
}

void read_values(Cursor& in, Call& call, bool outputs) {
    const auto params = call.signature->params;
    for (std::size_t i = 0; i < params.size(); ++i) {
        if (params[i].output != outputs) continue;
        call.values[i] = in.position();
        if (params[i].shape == api::Shape::scalar) {
            read_scalar(in, params[i].type);
        } else {
            skip_sequence(in);
        }
    }
}

} // namespace

void read_inputs(Cursor& in, Call& call) {
    read_values(in, call, false);
    call.inputs_end = in.position();
}

void read_outputs(Cursor& in, Call& call) {
    call.values.back() = in.position();
    if (call.has_result()) read_scalar(in, call.signature->result.type);
    read_values(in, call, true);
    call.outputs_end = in.position();
    call.returned = true;
}

} // namespace clshim::format
