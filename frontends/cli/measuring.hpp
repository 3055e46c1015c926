#pragma once

#include "frontends/cli/arguments.hpp"
#include "runner/schedule/chosen_backends.hpp"

namespace fftcheck::cli {

/// One case measured on one backend, for `memory` and `time`.
struct Measurement {
    Case subject;
    Facts facts;
    Result result;

    std::optional<double> figure(const std::string& name) const;
};

/// The backends that were asked for and can be tried. Throws Unavailable for a required one that cannot.
std::vector<runner::ChosenBackend> backendsToMeasure(const runner::RunOptions& options);
/// In a fresh process, so that the first call is really the first.
Measurement measure(const runner::ChosenBackend& backend, const runner::RunOptions& options, const Case& c,
                    const properties::Check& check);

/// A column for each measurement, and a row for each (label, figure) that any of them has.
std::string figuresText(const std::vector<Measurement>& columns, const Strings& headings,
                        const std::vector<std::pair<std::string, std::string>>& rows, std::string (*text)(double));
std::string measurementsJson(const std::vector<Measurement>& measurements);
/// A line that says so if every measurement was on the CPU; else empty.
std::string noGpuRemark(const std::vector<Measurement>& measurements);

} // namespace fftcheck::cli
