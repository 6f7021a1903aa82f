#include "core/edit/clips/Clips.h"

#include "core/base/Limits.h"
#include "core/base/Names.h"
#include "core/edit/clips/Seams.h"

#include <QSet>

namespace keyarc {
namespace {

QString freeName(const Document& document, const QString& wanted)
{
    QSet<QString> names;
    for (const Shared<Clip>& clip : document.clips) {
        names.insert(clip->name);
    }
    return uniqueName(wanted, names);
}

/// A cycle stores a copy of each first key one period later. This moves the copy when the period changes, or it would
/// be left behind as a key of its own.
void moveSeam(Clip& clip, double oldPeriod)
{
    if (oldPeriod <= 0 || clip.period() <= 0 || clip.period() == oldPeriod) {
        return;
    }
    clip.channels.editEach([&](const ChannelId&, Channel& channel) {
        KeyList& keys = channel.curve.keys;
        const double opening = keys.frame(std::min(keys.countUpTo(clip.start - frameTolerance), keys.size() - 1));
        if (const auto closing = keys.indexAt(opening + oldPeriod);
            closing && !keys.indexAt(opening + clip.period()) && std::abs(opening + clip.period()) <= limits::frame) {
            Key key = keys.key(*closing);
            const double old = std::exchange(key.frame, opening + clip.period());
            keys = keys.changed({&old, 1}, {&key, 1});
        }
    });
}

} // namespace

int appendClip(Document& document, Clip clip)
{
    clip.name = freeName(document, clip.name);
    document.clips.emplace_back(std::move(clip));
    return static_cast<int>(document.clips.size()) - 1;
}

int addClip(Document& document, int like)
{
    return appendClip(document, {.start = document.clips[like]->start, .end = document.clips[like]->end});
}

int duplicateClip(Document& document, int clip)
{
    return appendClip(document, *document.clips[clip]);
}

void renameClip(Document& document, int clip, const QString& name)
{
    if (const QString wanted = name.trimmed(); !wanted.isEmpty() && wanted != document.clips[clip]->name) {
        document.clips[clip].edit().name = freeName(document, wanted);
    }
}

void removeClip(Document& document, int clip)
{
    if (document.clips.size() > 1) {
        document.clips.erase(document.clips.begin() + clip);
    }
}

void setClipStart(Document& document, int clip, double frame)
{
    withSeamRespread(document, clip, [&](Clip& edited) {
        edited.start = std::clamp(frame, -limits::frame, limits::frame);
        edited.end = std::max(edited.end, edited.start);
    });
}

void setClipEnd(Document& document, int clip, double frame)
{
    withSeamRespread(document, clip, [&](Clip& edited) {
        const double period = edited.period();
        edited.end = std::clamp(frame, -limits::frame, limits::frame);
        edited.start = std::min(edited.start, edited.end);
        moveSeam(edited, period);
    });
}

} // namespace keyarc
