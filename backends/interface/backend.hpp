#pragma once

#include "backends/interface/abilities.hpp"
#include "backends/interface/built_in.hpp"
#include "core/results/facts.hpp"
#include "core/support/stopwatch.hpp"

#include <memory>

struct fftcheck_plugin;

namespace fftcheck::backends {

/// What an error says about the machine's memory.
enum class Shortage {
    no,
    /// The library gives this error both for a lack of memory and for faults of its own, so free memory decides.
    ifMemoryIsLow,
    /// It says something of the machine, and nothing of the library.
    yes
};

/// A library call returned an error or threw.
struct LibraryError : std::runtime_error {
    LibraryError(const std::string& call, int code, const std::string& detail, Shortage shortage = Shortage::no)
        : std::runtime_error(fmt::format("{} failed with code {} ({})", call, code, detail)), code(code),
          shortage(shortage) {}
    int code;
    Shortage shortage;
    /// The case that was being planned or executed. The harness fills it in.
    std::string caseText;
};

/// What the library's documentation says about one case.
struct Contract {
    /// Why the library has no way to be asked for this; empty when it has.
    std::string inexpressible;
    /// Why it may answer with an error; empty when it may not. If it accepts, the result must be right.
    std::string mayRefuse;
    bool mayDestroyInput = false;
    /// It normalises although the case does not ask for that. The harness multiplies back.
    bool dividesByPoints = false;
};

/// Memory that the backend's plans can use: the host's or a device's.
class Buffer {
public:
    virtual ~Buffer() = default;
    virtual std::byte* data() = 0;
    virtual void write(Index offset, const void* from, Index bytes) = 0;
    virtual void read(Index offset, void* to, Index bytes) = 0;
    virtual void fill(Index offset, std::uint8_t value, Index bytes) = 0;
};

/// The first element of each side.
struct Operands {
    std::byte* in = nullptr;
    std::byte* out = nullptr;
    /// The second spectrum of `mul`, or the kernel of `conv`.
    std::byte* second = nullptr;
};

class Plan {
public:
    virtual ~Plan() = default;
    /// Returns when the result is complete.
    virtual void execute(const Operands& operands) = 0;
    /// Executes, and returns the seconds that took on the processor that ran it.
    virtual double timedExecute(const Operands& operands) {
        return secondsTaken([&] { execute(operands); });
    }
    virtual Index workSize() const { return 0; }
    /// Called before executing when the case's `work` is not `auto`.
    virtual void setWorkArea(std::byte* /*area*/) {}
    /// Whether the library put its last result somewhere other than the fitting destination that it was given.
    virtual bool movedOutput() const { return false; }
};

/// Plans and executes, and knows nothing of checking. `allocate` and `plan` may be called from several threads.
class Backend {
public:
    explicit Backend(const BackendDescriptor& descriptor) : descriptor(descriptor) {}
    virtual ~Backend() = default;

    const BackendDescriptor& descriptor;

    /// Has at least "library" and "version".
    virtual Facts facts() const = 0;
    /// Returns the largest relative L2 error that one execution of the case may have.
    virtual double limitOf(const Case& c) const { return errorLimit(descriptor.errorModel, c); }
    virtual Contract contract(const Case& c) const = 0;
    virtual std::unique_ptr<Buffer> allocate(Index bytes) = 0;
    virtual std::unique_ptr<Plan> plan(const Case& c) = 0;
    /// The error that has made this process unfit for more work; empty while there is none.
    virtual std::string stickyError() { return ""; }
    /// Whether so little memory is free that the case could have run out of it.
    virtual bool memoryMayBeShort(const Case& /*c*/) { return false; }

    // Optional abilities, null where absent.
    virtual Shifter* shifter() { return nullptr; }
    virtual Meter* meter() { return nullptr; }
    virtual Copier* copier() { return nullptr; }
    virtual OuterProducts* outerProducts() { return nullptr; }
    virtual Scenarios* scenarios() { return nullptr; }
    /// Another implementation whose results users expect to match, such as cv::dft beside cv::cuda::dft.
    virtual Backend* counterpart() { return nullptr; }
};

struct BackendSettings {
    int device = 0;
    /// Empty for the one that the loader finds.
    std::string cufftLibrary;
    /// For the modules that adapt a user's plugin.
    const fftcheck_plugin* plugin = nullptr;
    std::string pluginPath;
};

} // namespace fftcheck::backends

/// The one symbol that a backend's module exports. It throws, with the cause, where the backend cannot run.
extern "C" [[gnu::visibility("default")]] fftcheck::backends::Backend*
fftcheckCreateBackend(const fftcheck::backends::BackendSettings& settings);
