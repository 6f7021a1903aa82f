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

    /// Those that pass the filter, of the selected nodes or, with none, of the scene; and those that are pinned.
    [[nodiscard]] const std::vector<LineId>& listed() const { return m_listed; }
    /// The soloed lines; or else the chosen and the pinned; or else those of the active layer, without timing lines.
    [[nodiscard]] const std::vector<LineId>& shown() const { return m_shown; }
    [[nodiscard]] std::vector<ChannelId> shownChannels() const;

    [[nodiscard]] const std::set<LineId>& chosen() const { return m_chosen; }
    void choose(std::set<LineId> lines);
    [[nodiscard]] bool isSolo(const LineId& id) const { return m_solo.contains(id); }
    void setSolo(std::span<const LineId> lines, bool on);
    [[nodiscard]] bool isKept(const LineId& id) const { return m_kept.contains(id.channel); }
    void setKept(std::span<const LineId> lines, bool on);
    /// Every word must be in the line's name or its node's.
    void setFilter(const QString& text);
    /// Deselects the keys of channels that are not shown, which must not be edited unseen.
    void dropUnseenKeys();

    /// Of the channel's played curve.
    [[nodiscard]] std::shared_ptr<const Graph> graph(const ChannelId& id) const;
    /// What the angle curves of a node's quaternion read at this frame; zero if it has none.
    [[nodiscard]] Vec3 anglesAt(NodeId node, double frame) const;
    [[nodiscard]] QString label(const LineId& id) const;
    [[nodiscard]] static QColor color(const LineId& id);

signals:
    void listChanged();
    void shownChanged();
    /// Solo or pin.
    void marksChanged();

private:
    [[nodiscard]] std::vector<LineId> findListed() const;
    [[nodiscard]] std::vector<LineId> findShown() const;
    /// A node that is chosen whole stays so when it gains a channel.
    void widenChoice(const std::vector<LineId>& listed);
    void refresh();

    SceneEditor& m_editor;
    std::vector<LineId> m_listed;
    std::vector<LineId> m_shown;
    std::set<LineId> m_chosen;
    std::set<LineId> m_solo;
    std::set<ChannelId> m_kept;
    QString m_filter;
    mutable PlayedCache<Graph> m_graphs;
};

/// A node's name, a layer's, or "Scene".
[[nodiscard]] QString ownerName(const SceneEditor& editor, const Address& address);

} // namespace keyarc
