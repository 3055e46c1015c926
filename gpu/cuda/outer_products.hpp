#pragma once

#include "core/abilities.hpp"

namespace fftcheck {

class DeviceOuterProducts final : public OuterProducts {
public:
    void fill(std::byte* data, const Layout& layout, const OuterProductSum& sum) override;
    Deviation compare(const std::byte* data, const Layout& layout, const OuterProductSum& sum) override;
};

} // namespace fftcheck
