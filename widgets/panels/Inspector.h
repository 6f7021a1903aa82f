#pragma once

#include "widgets/editor/Commands.h"
#include "widgets/panels/MaterialRows.h"

#include <QHash>
#include <QLabel>
#include <QScrollArea>

namespace keyarc {

/// A row for each property of the selected nodes and their materials or, with none selected, of the scene.
class Inspector : public QScrollArea {
    Q_OBJECT

public:
    Inspector(SceneEditor& editor, Commands& commands, const Channels& channels, PictureTools pictures);

    /// The part of the active node whose material is shown.
    [[nodiscard]] int part() const { return m_surface.part; }
    /// Selects the node, and scrolls to the pictures of that part.
    void showPictures(NodeId node, int part);

    [[nodiscard]] QSize sizeHint() const override { return {340, 400}; }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    [[nodiscard]] std::vector<RowSubject> subjects() const;
    [[nodiscard]] QStringList latticeNames() const;
    [[nodiscard]] bool isFolded(const QString& group) const;
    void refresh();
    /// Rebuilds the rows, and keeps the focus on the control that had it.
    void layOut(int scrolled);
    void rebuild();
    void addKeyCommands(Commands& commands);
    void addHeading(QGridLayout& grid, const QString& group);
    /// Those that go before the row of this property.
    void addArtRows(QGridLayout& grid, const RowSubject& next);
    /// The active node's picture, material, maps and parameters.
    void addSurfaceRows(QGridLayout& grid);

    SceneEditor& m_editor;
    const Commands& m_commands;
    const Channels& m_channels;
    std::vector<RowSubject> m_subjects;
    QStringList m_lattices; ///< The names of the active node's lattices.
    std::vector<PropertyRow*> m_rows;
    PictureTools m_pictures;
    ShownSurface m_surface;
    std::pair<NodeId, int> m_chosenPart; ///< A node and its chosen part. Other nodes show their first part.
    MaterialRows* m_materialRows = nullptr;
    bool m_edited = true;         ///< Since the material controls were last refreshed. They do not depend on the frame.
    QHash<QString, bool> m_folds; ///< By heading, whether the user has hidden or shown its rows.
    std::array<int, 2> m_stops{}; ///< The stop of each gradient whose rows are shown.
    bool m_showsDepth = false;
    QLabel* m_title = new QLabel(this);
    QLabel* m_restNote = nullptr;
};

} // namespace keyarc
