#include "runner/journal.hpp"

#include "core/json.hpp"

#include <fcntl.h>
#include <sys/file.h>

namespace fftcheck {

Journal::Journal(const std::filesystem::path& folder)
    : _path(folder / "journal.jsonl"), _file(open(_path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666), _path) {
    if (flock(_file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        throw InUse(fmt::format("--out '{}' is in use by another run: expected a folder of its own", folder.string()));
    }
    std::filesystem::resize_file(_path, 0);
}

void Journal::append(const Result& result) {
    const std::string line = resultToJson(result) + "\n";
    for (std::size_t written = 0; written < line.size();) {
        const ssize_t count = write(_file.get(), line.data() + written, line.size() - written);
        if (count < 0 && errno != EINTR) {
            throw std::system_error(errno, std::generic_category(), "cannot write " + _path);
        }
        written += std::max<ssize_t>(count, 0);
    }
}

} // namespace fftcheck
