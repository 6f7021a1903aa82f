#include "core/io/Events.h"

#include "core/base/Limits.h"
#include "core/scene/FrameRate.h"

#include <QJsonObject>

namespace keyarc {

QJsonArray eventsOf(const Clip& clip, double fps)
{
    QJsonArray events;
    for (const auto& [frame, marker] : clip.markers) {
        if (marker.payload && frame >= clip.start && frame <= clip.end) {
            events << QJsonObject{{"name", marker.name},
                                  {"payload", *marker.payload},
                                  {"time", (frame - clip.start) / fps},
                                  {"frame", frame - clip.start}};
        }
    }
    return events;
}

bool addEvents(Clip& clip, const QJsonArray& events, double fps)
{
    std::map<double, TimeMarker> markers;
    for (const auto& event : events) {
        const double seconds = event[u"time"].toDouble(HUGE_VAL);
        if (std::abs(seconds * fps) > limits::frame || event.toObject().size() != 4 || !event[u"name"].isString()
            || !event[u"payload"].isString()) {
            return false;
        }
        markers[clip.start + frameOfTime(seconds, fps)] = {event[u"name"].toString(), event[u"payload"].toString()};
    }
    if (markers.empty() || std::ssize(markers) != events.size()) {
        return false;
    }
    clip.markers.merge(markers);
    return true;
}

} // namespace keyarc
