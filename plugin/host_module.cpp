#include "cpu/host_backend.hpp"
#include "plugin/adapter.hpp"

namespace fftcheck {
namespace {

class HostPlugin final : public HostBackend {
public:
    explicit HostPlugin(const BackendSettings& settings) : _adapter(settings, [] {}) {}

    Facts facts() const override { return _adapter.facts(); }
    ErrorModel errorModel() const override { return ErrorModel::fftw; }
    Contract contract(const Case& c) const override { return _adapter.contract(c); }
    std::unique_ptr<Plan> plan(const Case& c) override { return _adapter.plan(c); }
    fftcheck::Shifter* shifter() override { return _adapter.shifter(); }

private:
    PluginAdapter _adapter;
};

} // namespace
} // namespace fftcheck

fftcheck::Backend* fftcheckCreateBackend(const fftcheck::BackendSettings& settings) {
    return new fftcheck::HostPlugin(settings);
}
