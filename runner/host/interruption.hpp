#pragma once

namespace fftcheck::runner {

/// From now on, SIGINT and SIGTERM end the run in good order. The same signal a second time ends the process.
void catchInterruptions();
bool interrupted();

} // namespace fftcheck::runner
