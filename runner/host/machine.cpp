#include "runner/host/machine.hpp"

#include "build_config.hpp"
#include "core/support/text.hpp"

#include <sched.h>
#include <sys/utsname.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <limits>

namespace fftcheck::runner {
namespace fs = std::filesystem;
namespace {

/// Returns the rest of the first line that starts with `key`.
std::string valueAfter(const std::string& text, const std::string& key) {
    for (const auto& line : split(text, "\n")) {
        if (startsWith(line, key)) {
            return trimmed(line.substr(key.size()));
        }
    }
    return "";
}

std::optional<Index> numberAt(const std::string& text, std::size_t position = 0) {
    const Strings parts = words(text);
    return position < parts.size() ? parseWholeNumber(parts[position]) : std::nullopt;
}

std::string timeInUtc() {
    const std::time_t now = std::time(nullptr);
    std::tm parts{};
    char text[32];
    return {text, std::strftime(text, sizeof text, "%FT%TZ", gmtime_r(&now, &parts))};
}

} // namespace

std::string Machine::read(const fs::path& path) const {
    std::string text;
    std::getline(std::ifstream(_root / path.relative_path()), text, '\0');
    return trimmed(text);
}

bool Machine::hasNvidiaGpu() const {
    std::error_code error;
    for (const char* sign :
         {"dev/nvidiactl", "proc/driver/nvidia/version", "etc/nv_tegra_release", "usr/lib/wsl/lib/libcuda.so.1"}) {
        if (fs::exists(_root / sign, error)) {
            return true;
        }
    }
    for (const auto& entry : fs::directory_iterator(_root / "sys/bus/pci/devices", error)) {
        const fs::path device = "sys/bus/pci/devices" / entry.path().filename();
        if (read(device / "vendor") == "0x10de" && startsWith(read(device / "class"), "0x03")) {
            return true;
        }
    }
    return read("proc/device-tree/model").find("Jetson") != std::string::npos;
}

std::vector<fs::path> Machine::cgroupFolders(const std::string& controller) const {
    std::vector<fs::path> folders;
    for (const auto& line : split(read("proc/self/cgroup"), "\n")) {
        const Strings fields = split(line, ":");
        const Strings controllers = fields.size() < 3 ? Strings{"?"} : split(fields[1], ",");
        if (controllers[0].empty() || std::count(controllers.begin(), controllers.end(), controller) > 0) {
            folders.push_back(fs::path("sys/fs/cgroup") / fields[1]);
            for (const auto& part : fs::path(fields[2]).relative_path()) {
                folders.push_back(folders.back() / part);
            }
        }
    }
    return folders;
}

int Machine::usableCores() const {
    cpu_set_t mask;
    Index cores = sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : 1;
    for (const auto& folder : cgroupFolders("cpu")) {
        const std::string version1 = read(folder / "cpu.cfs_quota_us") + " " + read(folder / "cpu.cfs_period_us");
        for (const std::string& limit : {read(folder / "cpu.max"), version1}) {
            const auto quota = numberAt(limit, 0);
            if (const Index period = numberAt(limit, 1).value_or(0); quota && period > 0) {
                cores = std::min(cores, (*quota + period - 1) / period);
            }
        }
    }
    return static_cast<int>(std::max<Index>(cores, 1));
}

Index Machine::availableMemory() const {
    const auto kibibytes = numberAt(valueAfter(read("proc/meminfo"), "MemAvailable:"));
    Index available = kibibytes ? *kibibytes * 1024 : std::numeric_limits<Index>::max();
    for (const auto& folder : cgroupFolders("memory")) {
        // File caches are given up on demand, so only anonymous memory counts as used.
        const std::string statistics = read(folder / "memory.stat");
        for (const auto& [file, used] : {std::pair{"memory.max", "anon "}, {"memory.limit_in_bytes", "total_rss "}}) {
            if (const auto limit = numberAt(read(folder / file))) {
                available = std::min(available, *limit - numberAt(valueAfter(statistics, used)).value_or(0));
            }
        }
    }
    return std::max<Index>(available, 0);
}

Facts Machine::facts() const {
    utsname system{};
    uname(&system);
    Facts facts = jetsonFacts();
    facts.insert({{"fftcheck", FFTCHECK_VERSION},
                  {"os", join(split(valueAfter(read("etc/os-release"), "PRETTY_NAME="), "\""), "")},
                  {"host", system.nodename},
                  {"started", timeInUtc()},
                  {"kernel", system.release},
                  {"architecture", system.machine},
                  {"cores", Index{usableCores()}},
                  {"memory_available", availableMemory()}});
    return facts;
}

Facts Machine::jetsonFacts() const {
    Facts facts;
    // The line looks like "# R36 (release), REVISION: 4.3, GCID: ...". A container may not have the file.
    const std::string line = split(read("etc/nv_tegra_release"), "\n").front();
    const Strings atRevision = split(line, "REVISION:");
    if (startsWith(line, "# R") && atRevision.size() == 2) {
        const std::string release = words(line).at(1).substr(1);
        facts["l4t"] = release + "." + trimmed(split(atRevision[1], ",").front());
        const std::map<std::string, std::string> jetPacks{
            {"32", "4"}, {"35", "5"}, {"36", "6"}, {"38", "7"}, {"39", "7"}};
        facts["jetpack"] = jetPacks.count(release) > 0 ? jetPacks.at(release) : "unknown";
    }
    const std::string model = read("proc/device-tree/model");
    if (facts.empty() && model.find("Jetson") == std::string::npos) {
        return facts;
    }
    facts["board"] = model;
    // nvpmodel keeps "pmode:0002 ..." here, and names the modes in its configuration.
    const Index mode = numberAt(valueAfter(read("var/lib/nvpmodel/status"), "pmode:")).value_or(-1);
    const Strings name = words(valueAfter(read("etc/nvpmodel.conf"), fmt::format("< POWER_MODEL ID={} NAME=", mode)));
    facts["power_mode"] = mode < 0 ? "unknown" : name.empty() ? std::to_string(mode) : name[0];
    return facts;
}

} // namespace fftcheck::runner
