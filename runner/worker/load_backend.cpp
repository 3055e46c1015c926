#include "runner/worker/load_backend.hpp"

#include <dlfcn.h>
#include <fftcheck/plugin.h>

#include <filesystem>

namespace fftcheck::runner {
namespace {

void* load(const std::string& module, int binding) {
    void* library = dlopen(module.c_str(), binding | RTLD_LOCAL);
    if (library == nullptr) {
        throw std::runtime_error(dlerror());
    }
    return library;
}

std::string adapterFor(const fftcheck_plugin* plugin) {
    if (plugin == nullptr) {
        throw std::runtime_error("its fftcheck_get_plugin gave NULL");
    }
    if (plugin->version < 1 || plugin->version > FFTCHECK_PLUGIN_VERSION) {
        throw std::runtime_error(
            fmt::format("it is a plugin of version {}: expected 1 to {}, which is FFTCHECK_PLUGIN_VERSION",
                        plugin->version, FFTCHECK_PLUGIN_VERSION));
    }
    const auto adapter =
        std::filesystem::read_symlink("/proc/self/exe")
            .replace_filename(plugin->memory == FFTCHECK_DEVICE_MEMORY ? "device-plugin.so" : "host-plugin.so");
    if (plugin->memory == FFTCHECK_DEVICE_MEMORY && !std::filesystem::exists(adapter)) {
        throw std::runtime_error("it works in device memory, and fftcheck was built without a CUDA toolkit");
    }
    return adapter;
}

} // namespace

backends::Backend* loadBackend(const std::string& module, backends::BackendSettings settings) {
    void* library = load(module, RTLD_LAZY);
    if (void* getPlugin = dlsym(library, "fftcheck_get_plugin")) {
        settings.plugin = reinterpret_cast<decltype(&fftcheck_get_plugin)>(getPlugin)();
        settings.pluginPath = std::filesystem::weakly_canonical(module);
        library = load(adapterFor(settings.plugin), RTLD_NOW);
    }
    void* create = dlsym(library, "fftcheckCreateBackend");
    if (create == nullptr) {
        throw std::runtime_error(
            "it is no plugin: expected it to export fftcheck_get_plugin, from <fftcheck/plugin.h>");
    }
    return reinterpret_cast<decltype(&fftcheckCreateBackend)>(create)(settings);
}

} // namespace fftcheck::runner
