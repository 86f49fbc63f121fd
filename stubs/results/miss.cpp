#include "stubs/results/miss.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "core/api/enums.hpp"
#include "core/frontend/includes.hpp"
#include "core/model/lock.hpp"
#include "core/support/text.hpp"

namespace clshim::stubs::replay {
namespace {

using results::Operand;

constexpr std::size_t longest_quote = 100;

std::string quoted_text(std::string_view text) {
    return fmt::format("'{}{}'", printable(text.substr(0, longest_quote)),
                       text.size() > longest_quote ? "..." : "");
}

template <class T>
std::string number_text(std::string_view bytes) {
    T value{};
    std::memcpy(&value, bytes.data(), sizeof value);
    return fmt::to_string(value);
}

std::string value_text(std::string_view bytes, std::string_view type) {
    if (type == "float" && bytes.size() == sizeof(float)) return number_text<float>(bytes);
    if (type == "double" && bytes.size() == sizeof(double)) return number_text<double>(bytes);
    if (type == "int" && bytes.size() == sizeof(cl_int)) return number_text<cl_int>(bytes);
    if (type == "uint" && bytes.size() == sizeof(cl_uint)) return number_text<cl_uint>(bytes);
    if (type == "long" && bytes.size() == sizeof(cl_long)) return number_text<cl_long>(bytes);
    if (type == "ulong" && bytes.size() == sizeof(cl_ulong)) return number_text<cl_ulong>(bytes);
    const std::span shown(reinterpret_cast<const unsigned char*>(bytes.data()),
                          std::min(bytes.size(), longest_quote / 3));
    return fmt::format("the bytes {:02x}{}", fmt::join(shown, " "),
                       shown.size() < bytes.size() ? " ..." : "");
}

std::string operand_text(const Operand& operand, const frontend::Parameter& parameter) {
    auto shape = operand.shape;
    shape.resize(6);
    const auto name = [&](std::size_t i) {
        return api::enum_text(static_cast<std::int64_t>(shape[i]));
    };
    switch (operand.kind) {
    case Operand::Kind::value: return value_text(operand.value, parameter.type_name);
    case Operand::Kind::none:
        return parameter.takes == frontend::Parameter::Takes::local
                   ? fmt::format("{} bytes of local memory", shape[0])
                   : "NULL";
    case Operand::Kind::sampler:
        return fmt::format("a sampler with {}, {} and {} coordinates", name(1), name(2),
                           shape[0] != 0 ? "normalized" : "unnormalized");
    case Operand::Kind::buffer: return fmt::format("a buffer of {} bytes", shape[0]);
    case Operand::Kind::image:
        return fmt::format("a {}x{}x{} {} of {} {}", shape[3], shape[4], shape[5], name(0), name(1),
                           name(2));
    default: return fmt::format("byte {} of {} bytes of SVM", shape[1], shape[0]);
    }
}

std::string range_text(const results::Range& range) {
    return fmt::format("global {}, local {}, offset {}", fmt::join(range.global, "x"),
                       range.local.empty() ? "NULL" : fmt::to_string(fmt::join(range.local, "x")),
                       fmt::join(range.offset, ","));
}

bool same_setting(const Operand& a, const Operand& b) {
    return std::tie(a.kind, a.value, a.shape) == std::tie(b.kind, b.value, b.shape);
}

class Comparison {
public:
    Comparison(const Wanted& wanted, const results::Reader& capture,
               const results::Launch& captured)
        : wanted_(wanted), kernel_(*wanted.original.kernel), capture_(capture),
          now_(without_padding(wanted.launch, kernel_)), then_(without_padding(captured, kernel_)) {
    }

    const std::string& obstacle() const { return then_.obstacle; }

    // Another program or device is further off than any arguments, and settings than contents.
    std::size_t distance() const {
        std::size_t sum = (now_.program != then_.program ? 1000 : 0) +
                          (now_.device != then_.device ? 100 : 0) +
                          (now_.range != then_.range ? 4 : 0);
        for (std::size_t i = 0; i < common_operands(); ++i) {
            const Operand& now = now_.operands[i];
            const Operand& then = then_.operands[i];
            if (!same_setting(now, then) || now.overlap != then.overlap) sum += 4;
            if (now.before != then.before && then_.obstacle.empty())
                sum += results::is_output_only(kernel_, now_, i) ? 1 : 2;
        }
        // A binary's source is unknown, so it may well be this one.
        return then_.program.empty() ? sum - 1000 : sum;
    }

    std::vector<std::string> differences() const {
        std::vector<std::string> lines;
        if (now_.device != then_.device)
            lines.push_back(
                changed("the device", quoted_text(now_.device), quoted_text(then_.device)));
        if (now_.program != then_.program) lines.push_back(program_difference());
        if (now_.range != then_.range)
            lines.push_back(changed("the range", range_text(now_.range), range_text(then_.range)));
        for (std::size_t i = 0; i < common_operands(); ++i)
            if (std::string line = operand_difference(i); !line.empty())
                lines.push_back(std::move(line));
        if (now_.operands.size() != then_.operands.size()) {
            lines.push_back(changed("the number of arguments", fmt::to_string(now_.operands.size()),
                                    fmt::to_string(then_.operands.size())));
        }
        return lines;
    }

private:
    static std::string changed(std::string_view what, std::string_view now, std::string_view then) {
        return fmt::format("{} is {}, and was {}", what, now, then);
    }

    std::size_t common_operands() const {
        return std::min(now_.operands.size(), then_.operands.size());
    }

    std::string operand_difference(std::size_t i) const {
        const Operand& now = now_.operands[i];
        const Operand& then = then_.operands[i];
        const frontend::Parameter& parameter = kernel_.info->parameters[i];
        const std::string name = fmt::format("argument {} ({})", i, printable(parameter.name));
        if (!same_setting(now, then))
            return changed(name, operand_text(now, parameter), operand_text(then, parameter));
        if (now.overlap != then.overlap) return name + " overlaps other arguments in another way";
        if (now.before == then.before) return "";
        return name + content_difference(wanted_.memory[i], capture_.content(then.before)) +
               (results::is_output_only(kernel_, now_, i) ? " (the kernel only writes it)" : "");
    }

    std::string content_difference(const Memory& now, const results::Content& then) const {
        if (now.content().size != then.size) return " has another size";
        std::size_t count = 0;
        std::string first;
        for (std::size_t index = 0; index < then.chunks.size(); ++index) {
            if (now.content().chunks[index] == then.chunks[index]) continue;
            const std::string_view is = now.chunk(index);
            const std::string was = capture_.unpack(then, index);
            for (std::size_t i = 0; i < was.size(); ++i) {
                if (is[i] == was[i] || count++ > 0) continue;
                first = changed(fmt::format("byte {}", index * results::Content::chunk_size + i),
                                fmt::format("{:#04x}", static_cast<unsigned char>(is[i])),
                                fmt::format("{:#04x}", static_cast<unsigned char>(was[i])));
            }
        }
        return fmt::format(" differs in {} of {} bytes: {}", count, then.size, first);
    }

    std::string program_difference() const {
        Program& program = *kernel_.program();
        const results::Digest id = results::digest_of(then_.program);
        if (program.from != Program::From::source || !capture_.find(results::Record::program, id))
            return "the source, includes or options of the linked or loaded program differ";
        const auto text = capture_.get<results::ProgramText>(results::Record::program, id);
        std::string options;
        if (const ModelLock lock;
            const Build* build = program.build_used_by(wanted_.original.queue->device.get()))
            options = results::meaningful_options(build->options);
        if (options != text.options)
            return changed("the list of build options", quoted_text(options),
                           quoted_text(text.options));
        const results::Content content = capture_.content(text.source);
        std::string source;
        for (std::size_t i = 0;
             i < content.chunks.size() && source.size() <= program.source.size() * 2; ++i)
            source += capture_.unpack(content, i);
        return source_difference(
            without_byte_order_mark(frontend::without_unused_tail(program.source)),
            without_byte_order_mark(source));
    }

    static std::string source_difference(std::string_view now, std::string_view then) {
        const auto take_line = [](std::string_view& text) {
            std::string_view line = text.substr(0, text.find('\n'));
            text.remove_prefix(std::min(line.size() + 1, text.size()));
            return line.ends_with('\r') ? line.substr(0, line.size() - 1) : line;
        };
        for (std::size_t number = 1; !now.empty() || !then.empty(); ++number) {
            const std::string_view is = take_line(now);
            const std::string_view was = take_line(then);
            if (is != was)
                return changed(fmt::format("line {} of the source", number), quoted_text(trim(is)),
                               quoted_text(trim(was)));
        }
        return "a file that the source includes differs";
    }

    const Wanted& wanted_;
    const Kernel& kernel_;
    const results::Reader& capture_;
    results::Launch now_;
    results::Launch then_;
};

} // namespace

std::string explain_miss(const Wanted& wanted, const Index& index, const results::Reader& capture) {
    const auto candidates = index.named(wanted.launch.kernel);
    if (candidates.empty()) {
        return "No kernel of that name was captured" +
               printable(suggestion(wanted.launch.kernel, index.kernel_names()));
    }
    std::pair<std::size_t, std::size_t> best{SIZE_MAX, 0};
    for (std::size_t i = 0; i < candidates.size(); ++i)
        best = std::min(best, {Comparison(wanted, capture, candidates[i]->launch).distance(), i});
    const Comparison nearest(wanted, capture, candidates[best.second]->launch);
    if (!nearest.obstacle().empty())
        return "The nearest launch could not be captured, because " + printable(nearest.obstacle());
    return fmt::format("Against the nearest captured launch:\n{}",
                       fmt::join(nearest.differences(), ";\n"));
}

} // namespace clshim::stubs::replay
