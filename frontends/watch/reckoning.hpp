#pragma once

#include "fixtures/fixture.hpp"
#include "frontends/watch/report.hpp"

namespace fftcheck::watch {

/// Turns what the processes said and counted into a report's issues and counts.
WatchReport reckon(const Ledger& ledger, const Board& board, const std::vector<fixtures::Fixture>& fixtures);

} // namespace fftcheck::watch
