#include "tracer/capture/footprint.hpp"

#include <algorithm>

namespace clshim::capture {
namespace {

using results::Operand;

// The copies must not take device memory that the program needs.
constexpr std::size_t most_copied = std::size_t{256} << 20;
constexpr std::size_t least_share_of_device = 16;

bool can_be_copied(const Operand& operand) {
    return operand.kind != Operand::Kind::svm && operand.overlap.empty() &&
           (operand.kind != Operand::Kind::image ||
            operand.shape[0] != CL_MEM_OBJECT_IMAGE1D_BUFFER);
}

std::string inverted(std::string_view bytes) {
    std::string result(bytes);
    for (char& byte : result) byte = static_cast<char>(~byte);
    return result;
}

// 0xff for each byte that was written. Nothing if the two runs wrote different things.
std::optional<std::string> written_bytes(std::string_view before, std::string_view after,
                                         std::string_view again) {
    std::string mask(before.size(), '\0');
    for (std::size_t i = 0; i < mask.size(); ++i) {
        if (after[i] == again[i]) {
            mask[i] = '\xff';
        } else if (after[i] != before[i] || again[i] != static_cast<char>(~before[i])) {
            return std::nullopt;
        }
    }
    return mask;
}

class FootprintJob : public Job {
public:
    FootprintJob(HeldQueue queue, const Digest& launch_id, Observed observed, Rerun rerun)
        : Job(*rerun.platform, std::move(queue)), launch_id_(launch_id),
          observed_(std::move(observed)), rerun_(std::move(rerun)),
          memory_(observed_.before.size()), again_(observed_.before.size()) {}

    void start() {
        const results::Launch& launch = observed_.launch;
        kernel_ = {platform_, call_driver<api::CreateKernel>(platform_, rerun_.program.get(),
                                                             launch.kernel.c_str(), nullptr)};
        if (kernel_.get() == nullptr) return;
        for (cl_uint i = 0; i < launch.operands.size(); ++i)
            if (!bind(i)) return;
        const auto& [offset, global, local] = launch.range;
        enqueue<api::EnqueueNDRangeKernel>(kernel_.get(), static_cast<cl_uint>(global.size()),
                                           offset.data(), global.data(),
                                           local.empty() ? nullptr : local.data());
        for (std::size_t i = 0; i < again_.size(); ++i) {
            if (rerun_.output_only[i])
                again_[i] = read(launch.operands[i], memory_[i].get(), 0, observed_.before[i].size);
        }
        call_driver<api::Flush>(platform_, queue());
    }

    void finish() override {
        std::vector<std::string> masks(again_.size());
        for (std::size_t i = 0; i < again_.size(); ++i) {
            if (!rerun_.output_only[i]) continue;
            auto mask = written_bytes(observed_.before[i].bytes(), observed_.after[i].bytes(),
                                      again_[i].bytes());
            if (!mask) return;
            masks[i] = std::move(*mask);
        }
        store([&](Batch& batch) {
            std::vector<Digest> contents;
            for (const std::string& mask : masks)
                contents.push_back(mask.empty() ? Digest{} : batch.add_content(mask));
            batch.add(Record::footprint, launch_id_, results::encoded(contents));
        });
    }

private:
    bool bind(cl_uint index) {
        const auto set = [&](std::size_t size, const void* value) {
            return call_driver<api::SetKernelArg>(platform_, kernel_.get(), index, size, value) ==
                   CL_SUCCESS;
        };
        const Operand& operand = observed_.launch.operands[index];
        if (operand.kind == Operand::Kind::value)
            return set(operand.value.size(), operand.value.data());
        if (operand.kind == Operand::Kind::none) return set(operand.shape[0], nullptr);
        Word handle = to_word(rerun_.samplers[index].get());
        if (operand.is_memory()) {
            Snapshot& before = observed_.before[index];
            add_weight(3 * before.size); // The copy, and the two snapshots.
            std::string other = rerun_.output_only[index] ? inverted(before.bytes()) : "";
            memory_[index] = {platform_,
                              create(operand, other.empty() ? before.data.get() : other.data())};
            handle = to_word(memory_[index].get());
            if (!rerun_.output_only[index]) {
                before = {};
                observed_.after[index] = {};
            }
        }
        return handle != 0 && set(sizeof handle, &handle);
    }

    cl_mem create(const Operand& operand, void* bytes) const {
        constexpr cl_mem_flags flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
        const auto& shape = operand.shape;
        if (operand.kind == Operand::Kind::buffer)
            return call_driver<api::CreateBuffer>(platform_, rerun_.context, flags, shape[0], bytes,
                                                  nullptr);
        const cl_image_format format{static_cast<cl_uint>(shape[1]),
                                     static_cast<cl_uint>(shape[2])};
        const auto type = static_cast<cl_mem_object_type>(shape[0]);
        const cl_image_desc desc{type, shape[3], shape[4], shape[5],
                                 shape[type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 4 : 5]};
        if (platform_.driver[index_of(api::CreateImage::id)] == nullptr) return nullptr;
        return call_driver<api::CreateImage>(platform_, rerun_.context, flags, &format, &desc,
                                             bytes, nullptr);
    }

    Digest launch_id_;
    Observed observed_;
    Rerun rerun_;
    HeldKernel kernel_;
    std::vector<HeldMem> memory_;
    std::vector<Snapshot> again_;
};

} // namespace

std::optional<Rerun> Rerun::prepare(const Kernel& kernel, const Queue& queue,
                                    const results::Launch& launch,
                                    std::span<const results::Binding> bindings) {
    if (kernel.info == nullptr || kernel.module->prints ||
        !std::ranges::all_of(launch.operands, can_be_copied))
        return std::nullopt;
    std::vector<bool> output_only;
    std::size_t total = 0;
    for (const results::Binding& binding : bindings) {
        output_only.push_back(results::is_output_only(kernel, launch, output_only.size()));
        total += binding.size();
    }
    if (std::ranges::count(output_only, true) == 0 || total > most_copied ||
        total > queue.device->info->number(CL_DEVICE_GLOBAL_MEM_SIZE) / least_share_of_device)
        return std::nullopt;

    const Platform& platform = *queue.platform;
    Rerun rerun{&platform,
                real_handle(*queue.context),
                real_handle(*queue.device),
                HeldProgram::retained<api::RetainProgram>(platform, real_handle(*kernel.program())),
                std::vector<HeldSampler>(bindings.size()),
                std::move(output_only)};
    for (std::size_t i = 0; i < bindings.size(); ++i) {
        if (launch.operands[i].kind != Operand::Kind::sampler) continue;
        rerun.samplers[i] = HeldSampler::retained<api::RetainSampler>(
            platform, from_word<cl_sampler>(bindings[i].object->real));
    }
    return rerun;
}

void find_footprint(const Digest& launch_id, Observed observed, Rerun rerun) {
    const Platform& platform = *rerun.platform;
    HeldQueue queue(platform, call_driver<api::CreateCommandQueue>(platform, rerun.context,
                                                                   rerun.device, 0, nullptr));
    if (queue.get() == nullptr) return;
    auto job = std::make_unique<FootprintJob>(std::move(queue), launch_id, std::move(observed),
                                              std::move(rerun));
    job->start();
    submit(std::move(job));
}

} // namespace clshim::capture
