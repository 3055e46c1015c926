#pragma once

#include "backends/interface/cufft_releases.hpp"

namespace fftcheck::releases {

// The names by which people know a cuFFT. Each function throws BadInput for text that is no such name.

using Releases = std::vector<const backends::CufftRelease*>;

/// The releases of a range of CUDA's, oldest first: "12", "12.6", "12.6.1", "12.0..12.6", "12.4..", or several with
/// commas between them. Empty text stands for all. It is an error if there is none.
Releases releasesInRange(const std::string& range);
/// For "cuda-12.6" or "11.2.6.59", the last release that the name fits. It is null for text that looks like neither,
/// and so may be a library's name or path.
const backends::CufftRelease* releaseNamed(const std::string& name);

/// The versions of cuFFT that come with a CUDA release such as "12.6", or a JetPack such as "6.2". Those before the
/// wheels have no build number. It is empty for one that fftcheck has not heard of.
Strings cufftsOfCuda(const std::string& cuda);
Strings cufftsOfJetPack(const std::string& jetPack);

/// "11.2.6.59 (CUDA 12.6.1)": with the update, where the version is that of one release.
std::string releaseText(const std::string& version);

} // namespace fftcheck::releases
