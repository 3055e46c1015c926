#pragma once

#include "gpu/cuda/resources.hpp"
#include "gpu/cufft/request.hpp"

namespace fftcheck {

class CufftPlan final : public Plan {
public:
    CufftPlan(const CufftApi& api, const Case& c);

    void execute(const Operands& operands) override;
    double timedExecute(const Operands& operands) override;
    Index workSize() const override;
    void setWorkArea(std::byte* area) override;

private:
    void prepare(const Operands& operands);
    void launch(const Operands& operands);
    void callExec(const Operands& operands);

    const CufftApi& _api;
    Case _case;
    CufftRequest _request;
    /// Null for the default stream.
    Stream _stream;
    CufftHandle _handle;
    GraphExec _graph;
    Operands _captured;
};

} // namespace fftcheck
