#pragma once

namespace fftcheck::runner {

/// From now on, SIGINT and SIGTERM end the run in good order. A second one ends the process.
void catchInterruptions();
bool interrupted();

} // namespace fftcheck::runner
