#pragma once

#include "widgets/editor/Commands.h"
#include "widgets/panels/PropertyRow.h"

#include <QTreeWidget>

namespace keyarc {

/// Lists the clip's animation layers, topmost first. Below the list is the weight of the layer that takes new keys.
class LayerPanel : public QWidget {
    Q_OBJECT

public:
    LayerPanel(SceneEditor& editor, Commands& commands);

private:
    void showLayers();
    void showWeight();

    SceneEditor& m_editor;
    QTreeWidget* m_list = new QTreeWidget;
    QWidget* m_footer = nullptr;
    PropertyRow* m_weight = nullptr; ///< Null for the base layer.
    int m_weighed = -1;              ///< The layer that the footer was made for.
};

} // namespace keyarc
