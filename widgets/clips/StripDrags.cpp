#include "widgets/clips/StripDrags.h"

#include "core/base/Numbers.h"
#include "core/edit/clips/Strips.h"
#include "core/sequence/Sequence.h"
#include "widgets/controls/OperationDrag.h"

namespace keyarc {
namespace {

class StripDrag : public OperationDrag {
public:
    StripDrag(StripView& view, const Pointer& press, const StripHit& hit)
        : OperationDrag(view.editor())
        , m_view(view)
        , m_press(press)
        , m_hit(hit)
        , m_old(view.editor().clip().strip(hit.id))
        , m_lap(repeatLength(editor().document(), editor().clipIndex(), hit.id) / m_old.speed)
        , m_tracks(static_cast<int>(view.editor().clip().tracks.size()))
    {
    }

    void start() override
    {
        editor().selectStrip(m_hit.id);
        OperationDrag::start();
    }

    void move(const Pointer& pointer) override
    {
        const Axis& time = m_view.timeAxis();
        const double shift = time.numberAt(pointer.position.x()) - time.numberAt(m_press.position.x());
        const auto moved = [&](double frame) { return editor().snapFrame(frame + shift); };
        const double length = std::max(moved(m_old.end()) - m_old.start, 1.0);
        const double half = (m_old.end() - m_old.start) / 2;
        switch (m_hit.grip) {
        case StripGrip::Body: {
            // Rows are counted from the press, since a new track shifts them under the mouse.
            const double rows = (m_press.position.y() - pointer.position.y()) / StripView::rowHeight;
            const int track = std::clamp(m_hit.id.track + static_cast<int>(std::lround(rows)), 0, m_tracks);
            showOn("strip.move",
                   {{"start", moved(m_old.start)},
                    {"to_track", track + 1},
                    {"alone", pointer.shift()},
                    {"snap", !pointer.control()}});
            break;
        }
        case StripGrip::Start: showOn("strip.trim", {{"start", std::min(moved(m_old.start), m_old.end() - 1)}}); break;
        case StripGrip::End:
            pointer.control() ? showOn("strip.retime", {{"speed", m_old.speed * 2 * half / length}})
                              : showOn("strip.trim", {{"end", m_old.start + length}, {"ripple", pointer.shift()}});
            break;
        case StripGrip::Repeat: {
            constexpr double magnet = 8; // Pixels.
            const double whole = std::max(std::round(length / m_lap), 1.0);
            const bool snaps = std::abs(whole * m_lap - length) * time.scale < magnet;
            showOn("strip.repeat", {{"repeats", snaps ? whole : length / m_lap}});
            break;
        }
        case StripGrip::FadeIn: showOn("strip.fade", {{"fade_in", std::clamp(moved(m_old.fadeIn), 0.0, half)}}); break;
        case StripGrip::FadeOut:
            showOn("strip.fade", {{"fade_out", std::clamp(-moved(-m_old.fadeOut), 0.0, half)}});
            break;
        }
    }

    [[nodiscard]] QString hint() const override
    {
        const StripId id = editor().selection().strip;
        if (!refusal().isEmpty() || !editor().clip().hasStrip(id)) {
            return refusal();
        }
        const Strip& strip = editor().clip().strip(id);
        return QString("%1, frames %2 to %3   ·   %4   ·   Esc: cancel")
            .arg(stripLabel(strip), formatNumber(strip.start, 1), formatNumber(strip.end(), 1),
                 hintFor(m_hit.grip).section("   ·   ", 1))
            .replace("   ·      ·   ", "   ·   ");
    }

private:
    void showOn(const QString& id, Arguments arguments)
    {
        arguments.insert({{"track", m_hit.id.track + 1}, {"strip", m_hit.id.strip + 1}});
        show(id, arguments);
    }

    StripView& m_view;
    Pointer m_press;
    StripHit m_hit;
    Strip m_old;
    double m_lap; ///< The frames that a repeat lasts.
    int m_tracks;
};

} // namespace

bool fadesAt(const Clip& clip, const StripId& id, Side side)
{
    const StripId first{id.track, id.strip - (side == Side::In ? 1 : 0)};
    const StripId second{id.track, first.strip + 1};
    return !isLowestTrack(clip, id.track)
        && !(clip.hasStrip(first) && clip.hasStrip(second)
             && clip.strip(second).start <= clip.strip(first).end() + frameTolerance);
}

std::optional<StripHit> stripHitAt(const StripView& view, const Vec2& pixel)
{
    constexpr double reach = 6; // Pixels.
    const Clip& clip = view.editor().clip();
    const int track = view.trackAt(pixel.y());
    std::optional<StripHit> found;
    double nearest = HUGE_VAL;
    for (StripId id{track, 0}; clip.hasStrip(id); ++id.strip) {
        const QRectF bar = view.barOf(id);
        const auto offer = [&](StripGrip grip, double pixels) {
            pixels -= id == view.editor().selection().strip ? 0.01 : 0;
            if (pixels <= reach && pixels <= nearest) {
                nearest = pixels;
                found = {id, grip};
            }
        };
        const bool inside = pixel.x() >= bar.left() && pixel.x() <= bar.right();
        const double outside = inside ? 0 : 2; // Of two strips that touch, the one under the mouse wins.
        const bool high = pixel.y() < bar.top() + 0.35 * bar.height();
        offer(StripGrip::Body, inside ? reach : HUGE_VAL);
        if (bar.width() > 3 * reach || !inside) {
            offer(StripGrip::Start, std::abs(pixel.x() - bar.left()) + outside);
            offer(high ? StripGrip::Repeat : StripGrip::End, std::abs(pixel.x() - bar.right()) + outside);
        }
        const double scale = view.timeAxis().scale;
        if (high && fadesAt(clip, id, Side::In)) {
            offer(StripGrip::FadeIn,
                  std::abs(pixel.x() - bar.left() - std::min(clip.strip(id).fadeIn * scale, bar.width() / 2)));
        }
        if (high && fadesAt(clip, id, Side::Out)) {
            offer(StripGrip::FadeOut,
                  std::abs(pixel.x() - bar.right() + std::min(clip.strip(id).fadeOut * scale, bar.width() / 2)));
        }
    }
    return found;
}

std::unique_ptr<Drag> makeStripDrag(StripView& view, const Pointer& press, const StripHit& hit)
{
    auto drag = std::make_unique<StripDrag>(view, press, hit);
    drag->click = [&editor = view.editor(), id = hit.id] { editor.selectStrip(id); };
    return drag;
}

QString hintFor(StripGrip grip)
{
    switch (grip) {
    case StripGrip::Body:
        return "Drag: move, in step   ·   Ctrl: to any frame   ·   Shift: without the strips after it";
    case StripGrip::Start: return "Drag: trim the start";
    case StripGrip::End: return "Drag: trim the end   ·   Shift: and move the strips after it   ·   Ctrl: retime";
    case StripGrip::Repeat: return "Drag: repeat";
    default: return "Drag: change the fade";
    }
}

} // namespace keyarc
