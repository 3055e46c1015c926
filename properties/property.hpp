#pragma once

#include "core/case.hpp"

namespace fftcheck {

class Trial;
using Check = void (*)(Trial&);

/// Something that must hold of a case. It checks, and knows nothing of the library.
struct Property {
    std::string name;
    std::string statement;
    Check check;
    bool (*appliesTo)(const Case&);
    /// The backends with the ability that it needs, separated by spaces; empty for all.
    std::string backends;

    bool runsOn(const std::string& backend) const;
};

const std::vector<Property>& properties();
Strings propertyNames();
/// Null when there is none of that name.
const Property* findProperty(const std::string& name);

/// A law runs several transforms and slow index formulas, so it stops at sizes where that is quick.
bool lawsApplyTo(const Case& c);

} // namespace fftcheck
