#pragma once

#include "cpu/host_backend.hpp"

namespace fftcheck {

/// cv::dft. Real transforms go through its CCS packing, as most programs' do.
class OpenCvCpuBackend final : public HostBackend, private Scenarios {
public:
    OpenCvCpuBackend();

    Facts facts() const override;
    ErrorModel errorModel() const override { return ErrorModel::opencvCpu; }
    Contract contract(const Case& c) const override;
    std::unique_ptr<Plan> plan(const Case& c) override;
    Scenarios* scenarios() override { return this; }

private:
    bool play(const std::string& name, const Case& c, Result& result) override;
};

} // namespace fftcheck
