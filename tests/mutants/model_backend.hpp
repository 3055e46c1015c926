#pragma once

#include "cpu/host_backend.hpp"

namespace fftcheck {

/// A correct host implementation of all that cuFFT promises, 16-bit types and work areas included, for mutants to
/// decorate. It computes with the reference, and is held to cuFFT's limits.
class ModelBackend : public HostBackend {
public:
    Facts facts() const override { return {{"library", "model"}, {"version", "1.0"}}; }
    ErrorModel errorModel() const override { return ErrorModel::cufft; }
    Contract contract(const Case& c) const override;
    std::unique_ptr<Plan> plan(const Case& c) override;
};

} // namespace fftcheck
