#pragma once

#include <functional>

namespace fftcheck::backends {

/// Calls into a plugin, whose function gives 0 for success. Any other code, and any exception, becomes a LibraryError
/// that names the call, so that neither is taken for an error of fftcheck's own. If the plugin forks and the child
/// comes back too, the process ends with a message that says so.
void callPlugin(const char* name, const std::function<int()>& call);

} // namespace fftcheck::backends
