#pragma once

#include "widgets/editor/Commands.h"
#include "widgets/panels/PropertyRow.h"

#include <QLabel>
#include <QScrollArea>
#include <QSet>

namespace keyarc {

/// A row for each property of the selected nodes or, with none selected, of the scene.
class Inspector : public QScrollArea {
    Q_OBJECT

public:
    Inspector(Editor& editor, Commands& commands, const Channels& channels);

    [[nodiscard]] QSize sizeHint() const override { return {340, 400}; }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    [[nodiscard]] std::vector<RowSubject> subjects() const;
    [[nodiscard]] QStringList latticeNames() const;
    void refresh();
    void rebuild();
    void addKeyCommands(Commands& commands);
    QWidget* makeFold(const QString& group);

    Editor& m_editor;
    const Channels& m_channels;
    std::vector<RowSubject> m_subjects;
    QStringList m_lattices; ///< Those of the active node.
    std::vector<PropertyRow*> m_rows;
    QSet<QString> m_folded; ///< The groups whose rows are hidden.
    QLabel* m_title = new QLabel(this);
    QLabel* m_restNote = nullptr;
};

} // namespace keyarc
