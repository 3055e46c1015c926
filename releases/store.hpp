#pragma once

#include "releases/naming.hpp"

#include <filesystem>
#include <map>

namespace fftcheck::releases {

/// Where the libraries of cuFFT's releases come from: a folder of the user's, or else NVIDIA's wheels, which pip
/// downloads into the cache folder.
class LibraryStore {
public:
    /// With a folder, only the libraries in it or below it are used. Throws BadInput if it has none.
    explicit LibraryStore(const std::string& folder);

    /// Whether `obtain` can give the release.
    bool offers(const backends::CufftRelease& release) const {
        return !_offline || _libraries.count(release.version) > 0;
    }
    /// Says on stderr how much would have to be downloaded for these, if anything. `atMost` is for a search that may
    /// need only some.
    void announce(const Releases& releases, bool atMost = false) const;
    /// The path of its libcufft, with the companion libraries beside it. It throws std::runtime_error, with the cause,
    /// if the download fails, and leaves nothing of it behind.
    std::filesystem::path obtain(const backends::CufftRelease& release);

private:
    void findLibraries();

    bool _offline;
    std::filesystem::path _folder;
    /// By cuFFT's version.
    std::map<std::string, std::filesystem::path> _libraries;
};

} // namespace fftcheck::releases
