#pragma once

#include "core/view/Graph.h"
#include "widgets/editor/Editor.h"

#include <QColor>

#include <set>

namespace keyarc {

/// One curve as the user sees it: a scalar channel, or one angle of a quaternion channel.
struct LineId {
    ChannelId channel;
    int line = 0;

    auto operator<=>(const LineId&) const = default;
};

/// Which curves the editors list and show, and their graphs.
class Channels : public QObject {
    Q_OBJECT

public:
    explicit Channels(Editor& editor);

    /// Those of the selected nodes or, with none, of the scene.
    [[nodiscard]] const std::vector<LineId>& listed() const { return m_listed; }
    /// The listed lines that are chosen or, with none chosen, all of them.
    [[nodiscard]] const std::vector<LineId>& shown() const { return m_shown; }
    [[nodiscard]] std::vector<ChannelId> shownChannels() const;
    [[nodiscard]] const std::set<LineId>& chosen() const { return m_chosen; }
    void choose(std::set<LineId> lines);

    [[nodiscard]] std::shared_ptr<const Graph> graph(const ChannelId& id) const;
    [[nodiscard]] QString label(const LineId& id) const;
    [[nodiscard]] static QColor color(const LineId& id);

signals:
    void listChanged();
    void shownChanged();

private:
    void refresh();

    Editor& m_editor;
    std::vector<LineId> m_listed;
    std::vector<LineId> m_shown;
    std::set<LineId> m_chosen;
    mutable std::map<ChannelId, std::shared_ptr<const Graph>> m_graphs;
};

} // namespace keyarc
