#pragma once

#include "core/edit/keys/Clipboard.h"
#include "widgets/editor/Commands.h"
#include "widgets/keys/curves/CurveView.h"
#include "widgets/keys/dope/DopeView.h"

namespace keyarc {

/// The curve editor and the dope sheet, and the commands that work in both.
class KeyEditors : public QObject {
public:
    /// The caller takes the two panels, and deletes them before this.
    KeyEditors(Editor& editor, Commands& commands, const SoundTrack& sound);

    [[nodiscard]] QWidget* curvePanel() const { return m_curvePanel; }
    [[nodiscard]] QWidget* dopePanel() const { return m_dopePanel; }

    [[nodiscard]] Editor& editor() const { return m_editor; }
    [[nodiscard]] Commands& commands() const { return m_commands; }
    [[nodiscard]] Channels& channels() { return m_channels; }
    [[nodiscard]] Clipboard& clipboard() { return m_clipboard; }
    /// The one last used, unless only the other is in sight.
    [[nodiscard]] KeyView& view() const;
    [[nodiscard]] bool isCurveView() const { return &view() == m_curves; }

    /// While the curve editor is the view, deselects the keys of curves that it hides, unless no other key is selected.
    /// A trail or the dope sheet may have selected them.
    void keepToShownCurves();

    /// What a command acts on: the selected keys' channels; or else the curves that are shown; or else, with no node
    /// selected, the whole clip.
    [[nodiscard]] std::vector<ChannelId> targets() const;
    /// The selected keys, or else all those of targets().
    [[nodiscard]] KeySelection targetKeys() const;

    /// For Command::enabled.
    [[nodiscard]] std::function<bool()> hasKeys() const;
    [[nodiscard]] std::function<bool()> hasTargets() const;

private:
    void addViewCommands();
    [[nodiscard]] QWidget* makeCurvePanel();
    [[nodiscard]] QWidget* makeDopePanel();

    Editor& m_editor;
    Commands& m_commands;
    KeyOptions m_options;
    Channels m_channels;
    Clipboard m_clipboard;
    DopeTree* m_dopeTree;
    CurveView* m_curves;
    DopeView* m_dope;
    KeyView* m_active;
    QWidget* m_curvePanel;
    QWidget* m_dopePanel;
};

} // namespace keyarc
