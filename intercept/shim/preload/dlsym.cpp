// LD_PRELOAD alone routes a call to our interposer without saying which cuFFT it was meant for, and misses lookups by
// name. So this file gives each real function an entry point of its own, which remembers it. Two things lead there:
//
// - dlsym is interposed, and returns entry points for cuFFT's names.
// - An object's imports are redirected to entry points: at start-up, or at the first dlsym on a library that the
//   program has opened. That covers tail calls, RTLD_DEEPBIND and a cuFFT that is preloaded ahead of us, and resets a
//   weak reference that only we satisfy to null.

#include "intercept/shim/preload/fork_safe_singleton.hpp"
#include "intercept/shim/preload/session_client.hpp"
#include "intercept/shim/preload/symbol_lookup.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <set>
#include <utility>

namespace fftcheck::shim {
namespace {

using AnyFunction = int (*)(ANY_PARAMETERS);

struct Binding {
    RealFunction real;
    AnyFunction interposer = nullptr;
};

constexpr std::size_t mostBindings = 256;
/// Each is set once, before its entry point is given out. So it is read without a lock.
std::array<Binding, mostBindings> bindings;
struct BindingWriter {};

[[gnu::noinline]] AnyFunction selectBinding(std::size_t slot) {
    const Binding& binding = bindings[slot];
    overrideNextLookup(binding.real);
    return binding.interposer;
}

template <std::size_t Slot> int enter(ANY_PARAMETERS) { return selectBinding(Slot)(ANY_ARGUMENTS); }

template <std::size_t... Slots> void* entryPoint(std::size_t slot, std::index_sequence<Slots...> /*all*/) {
    static constexpr AnyFunction entryPoints[] = {enter<Slots>...};
    return reinterpret_cast<void*>(entryPoints[slot]);
}

/// Returns the entry point for a real function. If none is left, the interposer has to find the function by itself.
void* entryPointFor(RealFunction real, void* interposer) {
    const LockedSingleton<BindingWriter> oneWriterAtATime;
    for (std::size_t slot = 0; slot < mostBindings; ++slot) {
        Binding& binding = bindings[slot];
        if (binding.interposer == nullptr) {
            binding = {real, reinterpret_cast<AnyFunction>(interposer)};
        }
        if (binding.real.address == real.address && binding.interposer == reinterpret_cast<AnyFunction>(interposer)) {
            return entryPoint(slot, std::make_index_sequence<mostBindings>());
        }
    }
    return interposer;
}

/// Returns null for a function that we do not interpose.
void* interposerOf(const char* name) {
    return lookIn(objectAt(reinterpret_cast<const void*>(&objectAt)).dli_fname, name);
}

/// `scope` is the handle of the library with which the object was loaded, or null for one loaded at start-up.
void redirectImport(const ElfObject& object, const Import& import, void* scope) {
    void* interposer = interposerOf(import.name);
    if (interposer == nullptr) {
        return;
    }
    void* bound = *import.slot;
    void* local = scope != nullptr ? definitionIn(scope, import) : nullptr;
    void* first = libcDlsym()(RTLD_DEFAULT, import.name);
    const bool isLazy = object.contains(bound);
    void* real = nullptr;
    // An import that goes to a tracer ahead of us is left alone, since the tracer forwards to us.
    if (bound == interposer || (isLazy && (first == interposer || isInCufft(first)))) {
        real = globalDefinition(import);
        real = real != nullptr ? real : local;
    } else if (!isLazy && (bound == local || isInCufft(bound))) {
        real = bound;
    }
    if (real != nullptr || (bound == interposer && import.isOptional)) {
        void* function = real != nullptr ? entryPointFor(functionAt(real, import.name), interposer) : nullptr;
        const LockedSingleton<BindingWriter> oneWriterAtATime;
        object.redirect(import, function);
    }
}

void redirectImports(const ElfObject& object, void* scope) {
    for (const Import& import : object.cufftImports()) {
        redirectImport(object, import, scope);
    }
}

/// Returns the number of objects that were ever loaded, or 0 if the handle is not one of our namespace.
unsigned long long loadCountIfKnown(const void* handle) {
    std::pair<const void*, unsigned long long> query{handle, 0};
    // The loader's list does not change during the callback.
    dl_iterate_phdr(
        [](dl_phdr_info* info, std::size_t /*size*/, void* data) {
            auto& [wanted, count] = *static_cast<decltype(query)*>(data);
            for (const link_map* object = _r_debug.r_map; object != nullptr; object = object->l_next) {
                count = object == wanted ? info->dlpi_adds : count;
            }
            return 1;
        },
        &query);
    return query.second;
}

/// Redirects the imports of an opened library and its dependencies, if they include a cuFFT. No other object is
/// touched, since another thread may be loading or unloading it.
[[gnu::noinline]] void redirectLibrary(void* handle) noexcept try {
    thread_local std::pair<const void*, unsigned long long> last;
    const decltype(last) state{handle, loadCountIfKnown(handle)};
    if (state.second == 0 || std::exchange(last, state) == state) {
        return;
    }
    if (definitionIn(handle, {"cufftCreate"}) == nullptr && definitionIn(handle, {"cufftPlan1d"}) == nullptr) {
        return;
    }
    const std::vector<ElfObject> objects = ElfObject::loaded();
    std::set<const ElfObject*> visited;
    for (std::vector<std::string> names{static_cast<const link_map*>(handle)->l_name}; !names.empty();) {
        const std::string name = std::move(names.back());
        names.pop_back();
        const auto object =
            std::find_if(objects.begin(), objects.end(), [&](const ElfObject& o) { return o.isNamed(name); });
        if (object != objects.end() && visited.insert(&*object).second) {
            redirectImports(*object, handle);
            names.insert(names.end(), object->dependencies().begin(), object->dependencies().end());
        }
    }
} catch (const std::exception&) {
    // The imports stay as the loader bound them.
}

[[gnu::constructor]] void onLibraryLoad() {
    const int errorNumber = errno;
    const std::string& folder = sessionFolder(); // The program may clear its environment later.
    for (const ElfObject& object : ElfObject::loaded()) {
        redirectImports(object, nullptr);
    }
    if (const void* first = libcDlsym()(RTLD_DEFAULT, "dlsym"); !isOurs(first) && !folder.empty()) {
        [[maybe_unused]] const int failed = symlink(objectAt(first).dli_fname, (folder + dlsymHookMarker).c_str());
    }
    dlerror();
    errno = errorNumber;
}

/// Returns the dlsym that the program would have called without us: another library's hook, or the C library's.
Dlsym nextDlsym() {
    static std::atomic<void*> found;
    if (found == nullptr) {
        found = libcDlsym()(RTLD_NEXT, "dlsym");
    }
    return reinterpret_cast<Dlsym>(found.load());
}

[[gnu::noinline]] void* lookUpCufft(void* handle, const char* name, const void* caller) {
    void* interposer = interposerOf(name);
    void* found = nextDlsym()(handle, name);
    // A program that asks whether cuFFT is there yet must not take us for it.
    if (found != nullptr && isOurs(found)) {
        found = libcDlsym()(RTLD_NEXT, name);
    }
    if (found == nullptr && handle == RTLD_DEFAULT) {
        found = lookIn(objectAt(caller).dli_fname, name);
        // If it fails, this last search leaves the error for dlerror to report.
        found = found != nullptr && !isOurs(found) ? found : libcDlsym()(RTLD_NEXT, name);
    }
    return found == nullptr || interposer == nullptr ? found : entryPointFor(functionAt(found, name), interposer);
}

} // namespace
} // namespace fftcheck::shim

// The C library resolves RTLD_NEXT and RTLD_DEFAULT from dlsym's return address, so it must be reached by a tail call.
// intercept/shim/CMakeLists.txt asks the compiler for one, and a test checks it.
extern "C" [[gnu::visibility("default")]] void* dlsym(void* handle, const char* name) noexcept {
    namespace shim = fftcheck::shim;
    if (handle != RTLD_NEXT && handle != RTLD_DEFAULT) {
        shim::redirectLibrary(handle);
        dlerror(); // Our own searches must leave no error behind.
    }
    if (handle != RTLD_NEXT && shim::isCufftName(name)) {
        return shim::lookUpCufft(handle, name, __builtin_return_address(0));
    }
    return shim::nextDlsym()(handle, name);
}
