#pragma once

#include "widgets/controls/Controls.h"
#include "widgets/controls/NumberField.h"
#include "widgets/viewport/review/ReferenceStore.h"

class QLabel;
class QToolBar;

namespace keyarc {

class ReferenceView;

/// Shows one reference at the playhead, with the settings that are changed most. The inspector has the rest.
class ReferencePanel : public QWidget {
    Q_OBJECT

public:
    ReferencePanel(SceneEditor& editor, Commands& commands, ReferenceStore& store);

    /// The last that was selected, or else the clip's first. Null if there is none.
    [[nodiscard]] const NodePose* shown() const;

protected:
    void showEvent(QShowEvent*) override { refresh(); }

private:
    void addChooser(QToolBar& bar);
    void addSettings(QToolBar& bar);
    void addFrameField(QToolBar& bar);
    /// Makes it the reference that operations act on.
    void selectShown();
    void set(Property property, const QVariant& value);
    void refresh();

    SceneEditor& m_editor;
    ReferenceStore& m_store;
    NodeId m_chosen = noNode;
    Choice* m_list = new Choice("Reference");
    Choice* m_place = new Choice("Reference shown");
    QAction* m_mirror = nullptr;
    QAction* m_retime = nullptr;
    NumberField* m_frame = nullptr;
    QLabel* m_count = nullptr;
    QToolBar* m_lower = nullptr;
    ReferenceView* m_view;
};

} // namespace keyarc
