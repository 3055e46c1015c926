#include "core/case_options.hpp"
#include "cpu/host_backend.hpp"
#include "reference/fftw.hpp"

namespace fftcheck {
namespace {

/// FFTW plans for particular addresses, so planning waits for the first execution.
class DeferredPlan final : public Plan {
public:
    explicit DeferredPlan(Case c) : _case(std::move(c)) {}

    void execute(const Operands& operands) override {
        if (!_plan || operands.in != _bound.in || operands.out != _bound.out) {
            _plan.emplace(_case, inputLayout(_case), outputLayout(_case), operands.in, operands.out, 1);
            _bound = operands;
        }
        if (!*_plan) {
            throw LibraryError("fftw_plan_guru64_dft", 0, "no plan");
        }
        _plan->execute();
    }

private:
    Case _case;
    Operands _bound;
    std::optional<FftwPlan> _plan;
};

class FftwBackend final : public HostBackend {
public:
    Facts facts() const override { return {{"library", "FFTW"}, {"version", fftwVersion()}, {"path", fftwPath()}}; }
    ErrorModel errorModel() const override { return ErrorModel::fftw; }

    Contract contract(const Case& c) const override {
        const std::string foreign = firstOptionOutside(
            c, "inverse inplace batch inembed istride idist ioffset onembed ostride odist ooffset input seed");
        Contract contract;
        if (!c.isTransform() || is16Bit(c.precision)) {
            contract.inexpressible = "FFTW has only c2c, r2c and c2r, in f32 and f64";
        } else if (!foreign.empty()) {
            contract.inexpressible = fmt::format("FFTW has no '{}'", foreign);
        } else if (c.inplace && !sidesCoincide(c)) {
            contract.inexpressible = "in place, both sides must have their rows at the same addresses";
        }
        contract.mayDestroyInput = c.kind == Kind::c2r;
        return contract;
    }

    std::unique_ptr<Plan> plan(const Case& c) override { return std::make_unique<DeferredPlan>(c); }
};

} // namespace
} // namespace fftcheck

fftcheck::Backend* fftcheckCreateBackend(const fftcheck::BackendSettings& /*settings*/) {
    return new fftcheck::FftwBackend;
}
