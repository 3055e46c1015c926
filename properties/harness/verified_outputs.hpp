#pragma once

#include "properties/harness/test_context.hpp"

#include <array>

namespace fftcheck::properties {

/// Checks many executions of one case cheaply, for sequences and soaks: an output is compared with the reference the
/// first time that its bits are seen, and is known by their checksum after that.
///
/// Executions alternate between two inputs, so that one which writes nothing leaves a wrong output. The second is the
/// negation of the first, so one reference serves both.
class VerifiedOutputs {
public:
    /// Checks the context's own case, shares its input and reference, and diagnoses a wrong output.
    explicit VerifiedOutputs(TestContext& context) : _context(context), _case(context.subject), _isSubject(true) {}
    /// Checks one plan of a sequence.
    VerifiedOutputs(TestContext& context, Case c) : _context(context), _case(std::move(c)) {}

    /// `side` is 0 or 1.
    const Array& input(Index side);
    /// Returns whether the output with this checksum was right, or nothing if it has not been seen.
    std::optional<bool> verdictOn(Index side, std::uint64_t checksum) const;
    /// Returns whether the output is right. A new wrong one is added to the context's result, with `where` at the start
    /// of its message.
    bool verify(Index side, std::uint64_t checksum, const Array& output, const std::string& where);
    /// Only compares, and records nothing.
    bool isRight(Index side, const Array& output) {
        const std::optional<bool> known = verdictOn(side, output.digest());
        return known ? *known : compare(side, output).passes();
    }

private:
    const Array& expected();
    BatchComparison compare(Index side, const Array& output);

    TestContext& _context;
    Case _case;
    bool _isSubject = false;
    std::array<std::optional<Array>, 2> _inputs;
    std::optional<Array> _expected;
    std::map<std::pair<Index, std::uint64_t>, bool> _verdicts;
    Index _wrongOutputs = 0;
};

} // namespace fftcheck::properties
