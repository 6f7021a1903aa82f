#pragma once

#include "widgets/editor/Commands.h"
#include "widgets/keys/curves/CurveView.h"
#include "widgets/keys/dope/DopeView.h"

namespace keyarc {

/// The curve editor and the dope sheet, and the commands that work in both.
class KeyEditors : public QObject {
public:
    /// The caller takes the two panels, and deletes them before this.
    KeyEditors(SceneEditor& editor, Commands& commands, const SoundTrack& sound);

    [[nodiscard]] QWidget* curvePanel() const { return m_curvePanel; }
    [[nodiscard]] QWidget* dopePanel() const { return m_dopePanel; }

    [[nodiscard]] SceneEditor& editor() const { return m_editor; }
    [[nodiscard]] Commands& commands() const { return m_commands; }
    [[nodiscard]] Channels& channels() { return m_channels; }

    /// The editor that was last used, unless only the other is visible.
    [[nodiscard]] KeyView& view() const;
    [[nodiscard]] bool isCurveView() const { return &view() == m_curves; }

    /// While the curve editor is the active view, deselects the keys of curves that it does not show, unless that would
    /// leave no key selected. A trail or the dope sheet may have selected such keys.
    void keepToShownCurves();

private:
    /// Makes operations on curves act only on the shown curves when no key is selected.
    void narrowOperations();
    void addViewCommands();
    [[nodiscard]] QWidget* makeCurvePanel();
    [[nodiscard]] QWidget* makeDopePanel();

    SceneEditor& m_editor;
    Commands& m_commands;
    KeyOptions m_options;
    Channels m_channels;

    DopeTree* m_dopeTree;
    CurveView* m_curves;
    DopeView* m_dope;
    KeyView* m_active;
    QWidget* m_curvePanel;
    QWidget* m_dopePanel;
};

} // namespace keyarc
