#pragma once

#include "core/results/report.hpp"

namespace fftcheck::reports {

/// Results that are neither passes nor failures, and that have one backend and one reason.
struct Remark {
    /// How much it matters to the reader, the most first.
    enum class Weight {
        /// No fixture describes it.
        unexplained,
        /// A fixture describes it, and it showed while a case of the user's was checked, without spoiling that case.
        nearUsersCase,
        /// A fixture describes it, and it showed only in cases that fftcheck chose.
        elsewhere
    };

    Weight weight;
    Status status;
    std::string backend;
    std::size_t count = 0;
    /// The fixture and its title, or else the first case and its message.
    std::string what;
    /// The fixture's workaround, if there is one.
    std::string fix;
};

/// In order of weight. Defects that spoil the user's cases are left to `affectedCases`.
std::vector<Remark> remarksOf(const Report& report);
/// "'r2c f32 8', 'r2c f32 9' and 12 more"
std::string casesText(const Strings& cases);

} // namespace fftcheck::reports
