#pragma once

#include "fixtures/fixture.hpp"
#include "releases/table.hpp"

namespace fftcheck::releases {

/// How sure it is that a release's defect touches a case.
enum class Basis {
    /// That very case showed it on that release.
    measured,
    /// The release showed it in other cases, and the fixture's predicate is exact.
    inferred,
    /// The predicate is wider than the defect, or the release was not measured.
    possible
};
FFTCHECK_NAMES(Basis, "measured", "inferred", "possible")

/// One defect that touches one case.
struct Exposure {
    const fixtures::Fixture* fixture;
    /// Whether it harms the transform itself. If not, it takes something more to show, such as NaN in the input.
    bool spoils;
    /// The versions of cuFFT that have it, oldest first.
    std::map<Basis, Strings> releases;
};

/// Says which releases of cuFFT spoil a case, from the fixtures and the measured table alone.
class Adviser {
public:
    /// `versions` are those of cuFFT that are asked about, oldest first.
    Adviser(const std::vector<fixtures::Fixture>& fixtures, const ReleaseTable& table, Strings versions);

    std::vector<Exposure> exposuresOf(const Case& c) const;

private:
    struct Defect {
        const fixtures::Fixture* fixture;
        Strings examples;
    };

    std::optional<Basis> basisFor(const fixtures::Fixture& fixture, const std::string& version,
                                  const std::string& text) const;

    const ReleaseTable& _table;
    Strings _versions;
    std::vector<Defect> _defects;
};

} // namespace fftcheck::releases
