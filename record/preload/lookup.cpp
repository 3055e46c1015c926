// Finds the real cuFFT, and stands in for dlsym, so that programs that look cuFFT up by name are recorded too.

#include "record/preload/lookup.hpp"

#include "record/preload/shared_state.hpp"

#include <dlfcn.h>
#include <link.h>

#include <atomic>
#include <cstring>
#include <map>
#include <string>
#include <vector>

namespace fftcheck {
namespace {

using Dlsym = void* (*)(void*, const char*);

/// Allocators and sanitizers call dlsym before the C library is ready, so this calls nothing of theirs.
Dlsym realDlsym() {
    static std::atomic<void*> found;
    for (const char* version : {"GLIBC_2.2.5", "GLIBC_2.17", "GLIBC_2.34"}) {
        if (found == nullptr) {
            found = dlvsym(RTLD_NEXT, "dlsym", version);
        }
    }
    return reinterpret_cast<Dlsym>(found.load());
}

bool isCufftName(const char* name) {
    return name[0] == 'c' && name[1] == 'u' && name[2] == 'f' && name[3] == 'f' && name[4] == 't';
}

Dl_info objectAt(const void* address) {
    Dl_info info{};
    dladdr(address, &info);
    return info;
}

Dl_info thisObject() { return objectAt(reinterpret_cast<const void*>(&objectAt)); }

/// Looks in a loaded object and what it depends on. That object then stays loaded, so that the address stays good.
void* lookIn(const char* path, const char* name) {
    void* handle = path != nullptr ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
    return handle != nullptr ? realDlsym()(handle, name) : nullptr;
}

bool isReal(const void* address) { return address != nullptr && objectAt(address).dli_fbase != thisObject().dli_fbase; }

std::vector<std::string> loadedCuffts() {
    std::vector<std::string> paths;
    dl_iterate_phdr(
        [](dl_phdr_info* object, std::size_t /*size*/, void* found) {
            if (std::strstr(object->dlpi_name, "libcufft") != nullptr) {
                static_cast<std::vector<std::string>*>(found)->emplace_back(object->dlpi_name);
            }
            return 0;
        },
        &paths);
    return paths;
}

struct Known {
    std::map<std::pair<const char*, const void*>, RealFunction> byCaller;
    /// What the program's own dlsym would have given it.
    std::map<std::string, void*> lookedUp;
};

void* search(const char* name, const void* caller) {
    // Python loads cuFFT locally, where RTLD_NEXT cannot see it, and two of its modules may load two versions.
    if (void* own = lookIn(objectAt(caller).dli_fname, name); isReal(own)) {
        return own;
    }
    if (void* lookedUp = Shared<Known>()->lookedUp[name]) {
        return lookedUp;
    }
    void* found = realDlsym()(RTLD_NEXT, name);
    for (const auto& path : loadedCuffts()) {
        found = isReal(found) ? found : lookIn(path.c_str(), name);
    }
    return isReal(found) ? found : nullptr;
}

/// dlsym for one of cuFFT's names.
[[gnu::noinline]] void* lookUpCufft(void* handle, const char* name, const void* caller) {
    void* standIn = lookIn(thisObject().dli_fname, name);
    const bool byScope = handle == RTLD_DEFAULT || handle == RTLD_NEXT;
    void* found = byScope ? nullptr : realDlsym()(handle, name);
    if (byScope || (found != nullptr && !isReal(found))) {
        // A program that asks whether cuFFT is there yet must not take us for it.
        found = lookIn(objectAt(caller).dli_fname, name);
        found = isReal(found) ? found : realDlsym()(RTLD_NEXT, name);
    }
    if (found == nullptr || standIn == nullptr) {
        return found;
    }
    lookIn(objectAt(found).dli_fname, name);
    dlerror(); // our own searches must leave no error behind
    const Shared<Known> known;
    known->lookedUp[name] = found;
    known->byCaller.clear();
    return standIn;
}

} // namespace

RealFunction realFunction(const char* name, const void* caller) {
    if (const RealFunction known = Shared<Known>()->byCaller[{name, caller}]; known.address != nullptr) {
        return known;
    }
    void* address = search(name, caller); // unlocked, since the loader has a lock of its own
    const Dl_info object = objectAt(address);
    lookIn(object.dli_fname, name);
    dlerror();
    return Shared<Known>()->byCaller[{name, caller}] = {address, object.dli_fbase};
}

} // namespace fftcheck

// The real dlsym takes RTLD_NEXT and RTLD_DEFAULT from its return address, so it must be reached by a tail call.
// record/CMakeLists.txt asks for one, and a test holds it to that.
extern "C" [[gnu::visibility("default")]] void* dlsym(void* handle, const char* name) noexcept {
    if (fftcheck::isCufftName(name)) {
        return fftcheck::lookUpCufft(handle, name, __builtin_return_address(0));
    }
    return reinterpret_cast<void* (*)(void*, const char*) noexcept>(fftcheck::realDlsym())(handle, name);
}
