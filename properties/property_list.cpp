#include "properties/property_list.hpp"

namespace fftcheck::properties {

// Each of these is defined in the file of its name, under checks/ or laws/.
Check accuracy(), roundTrip(), fftshift(), memory(), impulse(), linearity(), shift(), parseval(), hermitian(),
    convolutionTheorem(), batchIndependence(), threads(), refusal(), outerProduct(), cpuAgreement(), optimalSize(),
    sequence(), overRead();

const std::vector<Check>& allProperties() {
    static const std::vector<Check> all{
        accuracy(),          roundTrip(), fftshift(), memory(),       impulse(),
        linearity(),         shift(),     parseval(), hermitian(),    convolutionTheorem(),
        batchIndependence(), threads(),   refusal(),  outerProduct(), cpuAgreement(),
        optimalSize(),       sequence(),  overRead()};
    return all;
}

} // namespace fftcheck::properties
