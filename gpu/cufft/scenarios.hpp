#pragma once

#include "gpu/cufft/api.hpp"

namespace fftcheck {

class CufftScenarios final : public Scenarios {
public:
    explicit CufftScenarios(const CufftApi& api) : _api(api) {}
    bool play(const std::string& name, const Case& c, Result& result) override;

private:
    const CufftApi& _api;
};

} // namespace fftcheck
