// This program sets the benchmark's floor: cuFFT plans and executes each f32 case of a file once, and nothing is copied
// or checked.
// Run it as `fftcheck-floor CASE_FILE PROCESSES in-order|scrambled`.

#include "core/case/case_file.hpp"
#include "core/case/case_options.hpp"
#include "core/case/layout.hpp"
#include "core/support/text_file.hpp"

#include <cuda_runtime_api.h>
#include <cufftXt.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <random>

namespace fftcheck {
namespace {

void require(int status) {
    if (status != 0) {
        throw std::runtime_error(fmt::format("a CUDA or cuFFT call gave {}", status));
    }
}

void transform(const Case& c, void* in, void* out) {
    const Layout from = inputLayout(c);
    const Layout to = outputLayout(c);
    std::vector<long long> n(c.shape.begin(), c.shape.end());
    std::vector<long long> inembed(from.embed.begin(), from.embed.end());
    std::vector<long long> onembed(to.embed.begin(), to.embed.end());
    const cufftType type = c.kind == Kind::c2c ? CUFFT_C2C : c.kind == Kind::r2c ? CUFFT_R2C : CUFFT_C2R;
    cufftHandle plan = 0;
    std::size_t work = 0;
    require(cufftCreate(&plan));
    require(cufftMakePlanMany64(
        plan, static_cast<int>(n.size()), n.data(), c.advancedLayout() ? inembed.data() : nullptr, from.stride,
        from.dist, c.advancedLayout() ? onembed.data() : nullptr, to.stride, to.dist, type, c.batch, &work));
    require(cufftXtExec(plan, in, out, c.isInverse() ? CUFFT_INVERSE : CUFFT_FORWARD));
    require(cudaDeviceSynchronize());
    require(cufftDestroy(plan));
}

void work(const std::vector<Case>& cases, std::atomic<std::size_t>& next) {
    Index bytes = 0;
    for (const Case& c : cases) {
        bytes = std::max({bytes, inputLayout(c).extentBytes(), outputLayout(c).extentBytes()});
    }
    void* in = nullptr;
    void* out = nullptr;
    require(cudaMalloc(&in, bytes));
    require(cudaMalloc(&out, bytes));
    for (std::size_t i = next++; i < cases.size(); i = next++) {
        transform(cases[i], in, out);
    }
}

bool runAll(const Strings& arguments) {
    if (arguments.size() != 3 || (arguments[2] != "in-order" && arguments[2] != "scrambled")) {
        throw BadInput("expected CASE_FILE PROCESSES in-order|scrambled");
    }
    std::vector<Case> cases;
    CaseFile(arguments[0]).forEachCase([&](const Case& c) {
        if (!c.isTransform() || c.precision != Precision::f32) {
            throw BadInput("expected an f32 transform");
        }
        cases.push_back(c);
    });
    if (arguments[2] == "scrambled") {
        std::shuffle(cases.begin(), cases.end(), std::mt19937());
    }
    auto* next = new (mmap(nullptr, sizeof(std::size_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0))
        std::atomic<std::size_t>(0);
    for (Index left = parseAtLeast(1, arguments[1], "PROCESSES"); left > 0; --left) {
        if (fork() == 0) {
            work(cases, *next);
            _exit(0);
        }
    }
    bool allWell = true;
    for (int status = 0; wait(&status) > 0;) {
        allWell = allWell && status == 0;
    }
    return allWell && *next >= cases.size();
}

} // namespace
} // namespace fftcheck

int main(int argc, char** argv) {
    try {
        return fftcheck::runAll({argv + 1, argv + argc}) ? 0 : 1;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "fftcheck-floor: %s\n", error.what());
        return 1;
    }
}
