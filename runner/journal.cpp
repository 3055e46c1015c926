#include "runner/journal.hpp"

#include "core/json.hpp"

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <sys/file.h>

namespace fftcheck {

Journal::Journal(const std::filesystem::path& folder, bool resume)
    : _path(folder / "journal.jsonl"),
      _file(open(_path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666), _path) {
    if (flock(_file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        throw InUse(fmt::format("--out '{}' is in use by another run: expected a folder of its own", folder.string()));
    }
    std::filesystem::resize_file(_path, resume ? readBack() : 0);
}

std::size_t Journal::readBack() {
    // A full disk or a power cut leaves half a line, or zeros. Whatever follows that is run again.
    std::size_t whole = 0;
    _reader.open(_path, std::ios::binary);
    for (std::string line; std::getline(_reader, line) && !_reader.eof(); whole += line.size() + 1) {
        try {
            if (startsWith(line, "{\"pin\"")) {
                const Json pin = Json::parse(line);
                _pins[pin.at("pin").get<std::string>()] = pin.at("value").get<std::string>();
            } else if (const Result result = resultFromJson(line);
                       result.status != Status::skipped) { // there may be room now
                _earlier[keyOf(result)] = static_cast<std::streamoff>(whole);
            }
        } catch (const std::exception&) {
            break;
        }
    }
    return whole;
}

void Journal::pin(const std::string& what, const std::string& value) {
    const auto [pinned, isNew] = _pins.try_emplace(what, value);
    if (isNew) {
        appendLine(jsonText({{"pin", what}, {"value", value}}));
    } else if (pinned->second != value) {
        throw BadInput(fmt::format("cannot --resume: {} is now ({}); expected ({}), as in '{}'", what, value,
                                   pinned->second, _path));
    }
}

void Journal::append(const Result& result) { appendLine(resultToJson(result)); }

std::optional<Result> Journal::earlier(std::uint64_t key) {
    const auto found = _earlier.extract(key);
    if (!found) {
        return std::nullopt;
    }
    std::string line;
    _reader.clear();
    std::getline(_reader.seekg(found.mapped()), line);
    return resultFromJson(line);
}

void Journal::appendLine(std::string line) {
    line += '\n';
    for (std::size_t written = 0; written < line.size();) {
        const ssize_t count = write(_file.get(), line.data() + written, line.size() - written);
        if (count < 0 && errno != EINTR) {
            throw std::system_error(errno, std::generic_category(),
                                    "cannot write " + _path + " (--resume will finish the run)");
        }
        written += std::max<ssize_t>(count, 0);
    }
}

} // namespace fftcheck
