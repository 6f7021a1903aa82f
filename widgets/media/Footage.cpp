#include "widgets/media/Footage.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/base/Names.h"
#include "widgets/media/Ffmpeg.h"

#include <QCache>
#include <QFileInfo>
#include <mutex>

namespace keyarc {
namespace {

[[noreturn]] void refuseLength()
{
    throw Error(QString("it has more frames than the limit of %1").arg(limits::footageFrames));
}

/// One line of ffprobe's compact form: "packet|pts=0|flags=K_".
QHash<QByteArray, QByteArray> fieldsOfLine(const QByteArray& line)
{
    QHash<QByteArray, QByteArray> fields;
    for (const QByteArray& field : line.split('|')) {
        const auto equals = field.indexOf('=');
        fields.insert(field.left(std::max<qsizetype>(equals, 0)), field.mid(equals + 1));
    }
    return fields;
}

struct VideoPacket {
    std::optional<qint64> shown;
    std::optional<qint64> decoded;
    bool key;
};

/// The stamp that the decoder gives each frame, and whether that is a key frame. AVI and MPEG files leave out the times
/// of showing, and a frame then takes the time of the packet that pushes it out, `delay` packets after its own.
std::map<qint64, bool> stampsOf(std::vector<VideoPacket> packets, std::size_t delay)
{
    std::erase_if(packets, [](const VideoPacket& packet) { return !packet.shown && !packet.decoded; });
    const bool told = std::ranges::all_of(packets, [](const VideoPacket& packet) { return packet.shown.has_value(); });
    const auto decodedAt = [&](std::size_t index) {
        return packets[index].decoded.value_or(packets[index].shown.value_or(0));
    };
    std::map<qint64, bool> stamps;
    for (std::size_t index = 0; index < packets.size(); ++index) {
        const std::size_t pusher = std::min(index + delay, packets.size() - 1);
        const qint64 gap = pusher > 0 ? decodedAt(pusher) - decodedAt(pusher - 1) : 1;
        stamps[told ? packets[index].shown.value_or(0) : decodedAt(pusher) + qint64(index + delay - pusher) * gap] =
            packets[index].key;
    }
    return stamps;
}

/// Phones vary their rate, so the times are those of the packets. Listing them decodes nothing.
Footage probeVideo(const QString& path, Progress& progress)
{
    Ffmpeg ffprobe;
    ffprobe.launch("video",
                   QStringList{"-v", "error", "-select_streams", "V:0", "-of", "compact", "-show_entries",
                               "packet=pts,dts,flags:stream=time_base,width,height,color_space,nb_frames,has_b_frames"}
                       + videoInput(path),
                   "ffprobe");
    constexpr auto most = qsizetype{limits::footageFrames} * 100;
    const QByteArray listing = ffprobe.collect(progress, most);
    listing.size() > most ? refuseLength() : void();
    const QString remark = ffprobe.lastRemark();
    if (!ffprobe.succeeded()) {
        throw Error("it is damaged, or is not a video (" + remark + ")");
    }

    QHash<QByteArray, QByteArray> stream;
    std::vector<VideoPacket> kept;
    int packets = 0;
    for (const QByteArray& line : listing.split('\n')) {
        const auto fields = fieldsOfLine(line);
        const auto timeOf = [&](const char* name) {
            return fields[name] == "N/A" ? std::nullopt : std::optional(fields[name].toLongLong());
        };
        stream = fields.contains("time_base") ? fields : stream;
        packets += int(fields.contains("flags"));
        // An edit list marks with D the frames that were trimmed away.
        if (fields.contains("flags") && !fields["flags"].contains('D')) {
            kept.push_back({timeOf("pts"), timeOf("dts"), fields["flags"].contains('K')});
        }
    }
    const std::map<qint64, bool> keyByStamp = stampsOf(std::move(kept), stream["has_b_frames"].toUInt());
    const QByteArrayList base = stream["time_base"].split('/');
    Footage footage{.link = path,
                    .tick = base.value(0).toDouble() / base.value(1).toDouble(),
                    .keyFrames = {0},
                    .isBt709 = stream["color_space"] == "bt709"
                        || (stream["color_space"] == "unknown"
                            && std::max(stream["width"].toInt(), stream["height"].toInt()) >= 1280)};
    if (keyByStamp.empty() || stream["width"].toInt() <= 0 || !(footage.tick > 0 && footage.tick < HUGE_VAL)) {
        throw Error("it holds no pictures that can be read");
    }
    std::ssize(keyByStamp) > limits::footageFrames ? refuseLength() : void();
    if (std::max(stream["width"].toInt(), stream["height"].toInt()) > limits::pictureSide) {
        throw Error(QString("a video may be at most %1 pixels a side").arg(limits::pictureSide));
    }

    std::vector<double> gaps;
    for (const auto& [stamp, key] : keyByStamp) {
        key && !footage.stamps.empty() ? footage.keyFrames.push_back(int(footage.stamps.size())) : void();
        footage.stamps.empty() ? void()
                               : gaps.push_back((double(stamp) - double(footage.stamps.back())) * footage.tick);
        footage.stamps.push_back(stamp);
        footage.times.starts.push_back((double(stamp) - double(footage.stamps.front())) * footage.tick);
    }
    std::ranges::sort(gaps);
    footage.times.inSeconds = true;
    footage.times.step = gaps.empty() ? 1 : gaps[gaps.size() / 2];
    // ffprobe also remarks on files that are whole.
    if (const int declared = stream["nb_frames"].toInt(); !remark.isEmpty() && (declared == 0 || declared > packets)) {
        footage.times.damage =
            QString("%1: it is damaged, and only %2 could be found").arg(path, counted(footage.stamps.size(), "frame"));
    }
    return footage;
}

/// Operations and views ask for the same video in turn.
std::shared_ptr<const Footage> probedOnce(const QString& path, Progress& progress)
{
    struct Probed {
        std::pair<QDateTime, qint64> version;
        std::shared_ptr<const Footage> footage;
    };
    static std::mutex mutex;
    static QCache<QString, Probed> recent(8);
    const auto version = versionOfFootage(path);
    if (const std::scoped_lock lock(mutex); recent.contains(path) && recent[path]->version == version) {
        return recent[path]->footage;
    }
    auto footage = std::make_shared<const Footage>(probeVideo(path, progress));
    const std::scoped_lock lock(mutex);
    recent.insert(path, new Probed{version, footage});
    return footage;
}

} // namespace

std::shared_ptr<const Footage> openFootage(const QString& link, Progress& progress)
try {
    Footage footage{.link = link, .pictures = picturesOf(link)};
    if (footage.pictures.empty()) {
        if (const QFileInfo file(link); !file.isFile()) {
            throw Error(file.isDir() ? "there are no pictures in this folder" : "it is missing");
        }
        return probedOnce(link, progress);
    }
    std::ssize(footage.pictures) > limits::footageFrames ? refuseLength() : void();
    for (const FootagePicture& picture : footage.pictures) {
        footage.times.starts.push_back(picture.number - footage.pictures.front().number);
    }
    return std::make_shared<const Footage>(std::move(footage));
} catch (const Error& error) {
    throw Error(link + ": " + error.message());
}

std::pair<QDateTime, qint64> versionOfFootage(const QString& link)
{
    std::vector<FootagePicture> files = picturesOf(link);
    files.push_back({link, 0});
    std::pair<QDateTime, qint64> version;
    for (const FootagePicture& one : files) {
        if (const QFileInfo file(one.path); file.isFile()) {
            version = {std::max(version.first, file.lastModified()), version.second + file.size() + 1};
        }
    }
    return version;
}

const QStringList& videoExtensions()
{
    static const QStringList all{"mp4",  "mov", "m4v", "webm", "mkv", "avi", "gif", "mts",
                                 "m2ts", "ts",  "mpg", "ogv",  "wmv", "flv", "mxf"};
    return all;
}

} // namespace keyarc
