#pragma once

#include "core/ops/SceneEditor.h"
#include "core/view/Graph.h"
#include "widgets/keys/PlayedCache.h"

#include <QColor>
#include <set>

namespace keyarc {

/// One curve as the user sees it: a scalar channel, or one line of a quaternion channel.
struct LineId {
    ChannelId channel;
    int line = 0;

    auto operator<=>(const LineId&) const = default;
};

/// Which curves the curve editor lists and shows, and their graphs. None of it is part of the document.
class Channels : public QObject {
    Q_OBJECT

public:
    explicit Channels(SceneEditor& editor);

    /// The lines of the selected nodes or, with none selected, of the scene, plus the lines of kept channels and of
    /// channels with selected keys. Only lines that pass the filter are listed, and those that never move give way to
    /// those that do.
    [[nodiscard]] const std::vector<LineId>& listed() const { return m_listed; }
    /// The channels that an edit means when no key is selected: those shown, and the still ones unless the user has
    /// narrowed the view.
    [[nodiscard]] std::vector<ChannelId> meantChannels() const;
    /// The soloed lines if there are any. Otherwise the kept lines, plus the chosen lines or, with none chosen, those
    /// of the active layer. A timing line must be chosen or soloed, unless a filter would leave nothing else.
    [[nodiscard]] const std::vector<LineId>& shown() const { return m_shown; }
    [[nodiscard]] std::vector<ChannelId> shownChannels() const;

    [[nodiscard]] const std::set<LineId>& chosen() const { return m_chosen; }
    void choose(std::set<LineId> lines);
    [[nodiscard]] bool isSolo(const LineId& id) const { return m_solo.contains(id); }
    void setSolo(std::span<const LineId> lines, bool on);
    [[nodiscard]] bool isKept(const LineId& id) const { return m_kept.contains(id.channel); }
    void setKept(std::span<const LineId> lines, bool on);
    /// How many lines are left out, or could be, because they never move.
    [[nodiscard]] int stillCount() const { return m_stillCount; }
    [[nodiscard]] bool showsStill() const { return m_showsStill; }
    void setShowsStill(bool on);

    /// A line passes if every word of `text` is in its name or its node's name.
    void setFilter(const QString& text);
    /// Deselects the keys of channels that are not shown, which must not be edited unseen.
    void dropUnseenKeys();

    /// The graph of the channel's playedCurve().
    [[nodiscard]] std::shared_ptr<const Graph> graph(const ChannelId& id) const;
    /// The Euler angles that the curves of a node's quaternion show at this frame; zero if it has no such channel.
    [[nodiscard]] Vec3 anglesAt(NodeId node, double frame) const;
    [[nodiscard]] QString label(const LineId& id) const;
    [[nodiscard]] static QColor color(const LineId& id);

signals:
    void listChanged();
    void shownChanged();
    /// The soloed or the kept lines have changed, or the count of still ones.
    void marksChanged();

private:
    [[nodiscard]] std::vector<LineId> findListed() const;
    [[nodiscard]] std::vector<LineId> withoutStill(std::vector<LineId> lines);
    [[nodiscard]] std::vector<LineId> findShown() const;
    /// If all of a node's lines are chosen, also chooses the lines of any channel that it has gained.
    void widenChoice(const std::vector<LineId>& listed);
    void refresh();

    SceneEditor& m_editor;
    std::vector<LineId> m_listed;
    std::vector<LineId> m_shown;
    std::set<LineId> m_chosen;
    std::set<LineId> m_solo;
    std::set<ChannelId> m_kept;
    QString m_filter;
    bool m_showsStill = false;
    int m_stillCount = 0;
    std::map<ChannelId, KeyList> m_still; ///< With the keys that were found to be still.
    /// Listed since the selection of nodes last changed. They stay, so that no edit makes its curve vanish.
    std::set<ChannelId> m_lasting;
    std::vector<NodeId> m_lastingFor;
    mutable PlayedCache<Graph> m_graphs;
};

/// A node's name, a layer's, or "Scene".
[[nodiscard]] QString ownerName(const SceneEditor& editor, const Address& address);

} // namespace keyarc
