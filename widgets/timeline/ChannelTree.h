#pragma once

#include "widgets/timeline/Channels.h"

#include <QTreeWidget>

namespace keyarc {

/// Lists curves under their nodes. Choosing rows narrows what the editor shows.
class ChannelTree : public QTreeWidget {
    Q_OBJECT

public:
    ChannelTree(Editor& editor, Channels& channels);

private:
    void rebuild();
    void chooseSelected();
    [[nodiscard]] QString ownerName(const Address& address) const;

    Editor& m_editor;
    Channels& m_channels;
    std::vector<QTreeWidgetItem*> m_rows; ///< One for each listed line.
};

} // namespace keyarc
