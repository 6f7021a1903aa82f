#pragma once

#include "widgets/keys/curves/Channels.h"

#include <QGridLayout>

namespace keyarc {

/// What one row of the inspector edits.
struct RowSubject {
    Property property = Property::Position;
    int element = -1;        ///< The index in a list property.
    std::vector<int> owners; ///< The row shows the last owner's value.
    QString label;
    bool locked = false; ///< Read-only, because it belongs to the material of a locked or hidden node.

    std::optional<CustomProperty> custom; ///< Its numbers start at `element`.

    QList<int> axes{0, 1, 2}; ///< Which of a vector's numbers have fields.
    bool inPixels = false;

    bool operator==(const RowSubject&) const = default;
};

/// A label, the editors that suit the property's type, and a key button, laid on the next row of a grid.
class PropertyRow : public QObject {
    Q_OBJECT

public:
    /// With `channels`, a quaternion's Euler angles match those in the curve editor.
    PropertyRow(SceneEditor& editor, RowSubject subject, QGridLayout& grid, const Channels* channels = nullptr);

    [[nodiscard]] const RowSubject& subject() const { return m_subject; }
    /// Shows the editor's present pose.
    void refresh();
    /// Whether the row can be keyed and this screen position is level with it.
    [[nodiscard]] bool isKeyableAt(const QPoint& screenPosition) const;
    void setKeyed(bool keyed);

private:
    [[nodiscard]] std::vector<Address> addresses() const;
    [[nodiscard]] Value defaultOf(const Document& document, const Address& address) const;
    [[nodiscard]] double numberOf(const Pose& pose, int owner, int index) const;
    [[nodiscard]] Vec3 curveAnglesOf(int owner) const;
    void beginChange();
    void setAll(const QString& label, const std::function<Value(const Address&)>& valueFor);

    QWidget* makeNumber(int index);
    QWidget* makeFlag();
    QWidget* makeChoice();
    QWidget* makeText();
    QWidget* makeColor();
    QWidget* makeShapeButton();
    QWidget* makeScaleLock();
    QWidget* makeKeyButton();
    void chooseRotationMode(int mode);
    void showMenu(const QPoint& screenPosition);

    SceneEditor& m_editor;
    const Channels* m_channels;
    RowSubject m_subject;
    PropertyInfo m_info;
    int m_first; ///< The index of a custom property's first number; otherwise 0.
    std::vector<QWidget*> m_editors;
    std::vector<std::function<void()>> m_refreshers;
    Pose m_poseAtStart; ///< The pose when the current change began.
    std::map<int, Vec3> m_curveAnglesAtStart;
};

} // namespace keyarc
