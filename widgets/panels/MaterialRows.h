#pragma once

#include "widgets/panels/PictureChecks.h"
#include "widgets/panels/PropertyRow.h"

namespace keyarc {

class PictureCard;

struct ChosenPicture {
    SharedImage image; ///< Null if none was chosen.
    QSize size;
};

/// The picture services that the window gives the inspector. Both functions may open dialogs.
struct PictureTools {
    const PictureChecks* checks = nullptr;
    std::function<ChosenPicture()> choose;
    /// Reloads the picture from its file, and applies that edit itself.
    std::function<void(const SharedImage&)> reload;
};

/// All that decides which controls the active node's material and picture get.
struct ShownSurface {
    NodeId node = noNode;
    bool locked = false;
    int parts = 0;
    int part = 0;
    MaterialId material = noMaterial;
    ShadingModel shading = ShadingModel::MetalRough;
    std::array<SharedImage, mapSlotCount> maps;
    SharedImage image; ///< The picture of an image node.

    bool operator==(const ShownSurface&) const = default;
};

/// `chosen` is a node and which of its parts to show. Other nodes show their first part.
[[nodiscard]] ShownSurface shownSurface(const SceneEditor& editor, std::pair<NodeId, int> chosen);
/// The rows for the material's properties, followed by those for its parameters. The property rows also edit the
/// material on the same part of every other selected node.
[[nodiscard]] std::vector<RowSubject> materialSubjects(const SceneEditor& editor, const ShownSurface& surface);

/// The inspector's controls for a surface, other than property rows. Each add function appends rows to the grid.
class MaterialRows : public QObject {
    Q_OBJECT

public:
    MaterialRows(SceneEditor& editor, const PictureTools& pictures, ShownSurface surface, QGridLayout& grid);

    /// The part, its material, that material's name and its users.
    void addChoices();
    void addMaps();
    void addImage();
    /// The surface must still be the one shown.
    void refresh();

signals:
    void partChosen(int part);

private:
    /// Returns the row.
    int addLabel(const QString& text, int columns = 1);
    void addPartChoice();
    void addMaterialChoice();
    void addName();
    void addUsers();
    void addMap(MapSlot slot, const QString& title);
    void addSampler(PictureCard& card, MapSlot slot, const QString& subject);
    /// Adds a picture's card, with its Replace and Reload buttons.
    PictureCard* addCard(const SharedImage& picture, const QString& title, const QString& subject,
                         const std::function<void()>& replace);
    [[nodiscard]] const Material& material() const { return m_editor.document().material(m_surface.material); }

    SceneEditor& m_editor;
    const PictureTools& m_pictures;
    ShownSurface m_surface;
    QGridLayout& m_grid;
    std::vector<std::function<void()>> m_refreshers;
};

} // namespace keyarc
