#pragma once

#include "backends/interface/abilities.hpp"

namespace fftcheck::gpu {

class DeviceOuterProducts final : public backends::OuterProducts {
public:
    void fill(std::byte* data, const Layout& layout, const backends::OuterProductSum& sum) override;
    Deviation compare(const std::byte* data, const Layout& layout, const backends::OuterProductSum& sum) override;
};

} // namespace fftcheck::gpu
