#include "runner/backends.hpp"

#include "build_config.hpp"
#include "runner/paths.hpp"

namespace fftcheck {
namespace {

std::string whyNotBuilt(BuiltInBackend backend) {
    const std::string opencv = FFTCHECK_OPENCV_VERSION;
    const bool onGpu = backend == BuiltInBackend::cufft || backend == BuiltInBackend::opencv;
    if (onGpu && FFTCHECK_HAS_CUDA == 0) {
        return "fftcheck was built without a CUDA toolkit: install one and run scripts/run.sh again";
    }
    if (backend == BuiltInBackend::opencv && FFTCHECK_HAS_OPENCV_CUDA == 0) {
        return fmt::format("{}: 'scripts/run.sh --with-opencv-cuda' builds one with it, or set OpenCV_DIR to your own",
                           opencv.empty() ? "no OpenCV with CUDA was found"
                                          : fmt::format("OpenCV {} was built without CUDA", opencv));
    }
    return backend == BuiltInBackend::opencvCpu && opencv.empty() ? "fftcheck was built without OpenCV" : "";
}

} // namespace

BackendInfo describeBackend(const std::string& name) {
    if (const auto builtIn = findNamed<BuiltInBackend>(name)) {
        const bool onGpu = builtIn == BuiltInBackend::cufft || builtIn == BuiltInBackend::opencv;
        return {name, moduleFolder() / (name + ".so"), *builtIn, onGpu, true, whyNotBuilt(*builtIn)};
    }
    if (std::filesystem::path(name).extension() != ".so") {
        throw BadInput(
            fmt::format("unknown backend '{}': expected auto, {}", name, alternatives(namesOf(BuiltInBackend{}))));
    }
    return {name, std::filesystem::absolute(name)};
}

std::vector<BackendInfo> chooseBackends(const RunOptions& options, const Machine& machine) {
    const bool hardware = machine.hasNvidiaGpu();
    std::vector<BackendInfo> chosen;
    const auto add = [&](const std::string& name, bool required) {
        const auto known = std::find_if(chosen.begin(), chosen.end(), [&](const auto& b) { return b.name == name; });
        if (known != chosen.end()) {
            known->required = known->required || required;
            return;
        }
        BackendInfo& backend = chosen.emplace_back(describeBackend(name));
        backend.required = required;
        if (backend.onGpu && !hardware) {
            backend.unavailable = "this machine has no NVIDIA GPU";
        }
    };
    for (const auto& name : options.backends.empty() ? Strings{"auto"} : options.backends) {
        if (name != "auto") {
            add(name, true);
            continue;
        }
        const bool onGpu = hardware || options.requireGpu;
        add("cufft", onGpu);
        add("opencv", false);
        if (!onGpu) {
            add("fftw", true);
            add("opencv-cpu", false);
        }
    }
    return chosen;
}

} // namespace fftcheck
