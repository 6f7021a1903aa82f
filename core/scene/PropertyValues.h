#pragma once

#include "core/geometry/Rotation.h"
#include "core/scene/Property.h"

#include <QList>
#include <QMap>

namespace keyarc {

/// One value for every property of a node, of a material, or of the scene.
class PropertyValues {
public:
    explicit PropertyValues(Owner owner = Owner::Node);
    /// The defaults for a node of this type.
    explicit PropertyValues(NodeType type);

    /// Where a property's numbers are kept.
    struct Slot {
        int offset = 0;
        int count = 0; ///< Zero for a list.
        bool rare = false;

        [[nodiscard]] bool isCommon() const { return count > 0 && !rare; }
    };
    [[nodiscard]] static const Slot& slotOf(Property property)
    {
        static const std::vector<Slot> all = makeSlots();
        return all[static_cast<int>(property)];
    }
    /// Direct access to the common slots. The caller must clamp what it writes to each property's range.
    [[nodiscard]] double* common() { return m_numbers.data(); }
    [[nodiscard]] const double* common() const { return m_numbers.data(); }

    [[nodiscard]] std::span<const double> numbers(Property property) const
    {
        const Slot& slot = slotOf(property);
        if (slot.count == 0) {
            return list(property);
        }
        return {(slot.rare ? rare().constData() : m_numbers.data()) + slot.offset, std::size_t(slot.count)};
    }
    /// How many channels the property takes.
    [[nodiscard]] int channelCount(Property property) const;
    [[nodiscard]] Value get(Property property, int index) const;

    [[nodiscard]] double number(Property property) const { return numbers(property)[0]; }
    [[nodiscard]] bool flag(Property property) const { return number(property) != 0; }
    [[nodiscard]] Vec3 vector(Property property) const { return Vec3(numbers(property).data()); }
    template <class Choice>
    [[nodiscard]] Choice choice(Property property) const
    {
        return static_cast<Choice>(static_cast<int>(number(property)));
    }

    /// Setters bring values into the property's range.
    void set(Property property, int index, const Value& value);
    void setNumber(Property property, double number) { set(property, 0, scalarValue(number)); }
    void setVector(Property property, const Vec3& vector);
    void setRest(const Affine& rest);
    /// One element of a list of vectors.
    [[nodiscard]] Vec3 vector(Property list, int element) const { return Vec3(&numbers(list)[3 * element]); }
    void setVector(Property list, int element, const Vec3& vector);
    [[nodiscard]] int length(Property list) const { return channelCount(list) / infoOf(list).elementWidth(); }
    /// Gives a list its length. New elements take the default.
    void resize(Property list, int length);
    void setList(Property list, std::span<const double> numbers);
    /// How many control points it has, in a row or in a grid.
    [[nodiscard]] int pointCount() const { return length(Property::Points) + length(Property::Offsets); }
    [[nodiscard]] int divisions() const { return 16 << choice<int>(Property::Detail); }

    [[nodiscard]] bool usesQuaternion() const { return choice<int>(Property::RotationMode) == quaternionMode; }
    [[nodiscard]] bool usesEuler() const { return choice<int>(Property::RotationMode) < eulerOrderCount; }
    /// The order of the angles that the user sees, in any mode.
    [[nodiscard]] EulerOrder angleOrder() const;
    [[nodiscard]] Quat rotation() const;
    [[nodiscard]] Vec4 axisAngle() const;
    /// Whether it has a pre-rotation or a post-rotation, which stand before and after rotation().
    [[nodiscard]] bool isOriented() const;
    [[nodiscard]] Quat preRotation() const { return fromEuler(vector(Property::PreRotation), EulerOrder::Xyz); }
    [[nodiscard]] Quat postRotation() const { return fromEuler(vector(Property::PostRotation), EulerOrder::Xyz); }
    [[nodiscard]] Affine rest() const;
    /// Sets `result` to base · T · pre · R · post · S. Every node is placed by this, so it is optimised.
    void placeOn(const Affine& base, Affine& result) const;
    /// rest · T · pre · R · post · S: the node's space to its parent's.
    [[nodiscard]] Affine local() const;
    /// Size and pivot: the node's geometry to its own space.
    [[nodiscard]] Affine geometry() const;

    bool operator==(const PropertyValues& other) const;

    static constexpr int capacity = 80; ///< The numbers stored inline, which excludes lists and rare properties.

private:
    [[nodiscard]] static std::vector<Slot> makeSlots();
    [[nodiscard]] static QList<double> makeRareDefaults();
    [[nodiscard]] const QList<double>& rare() const
    {
        static const QList<double> defaults = makeRareDefaults();
        return m_rare.isEmpty() ? defaults : m_rare;
    }
    [[nodiscard]] std::span<const double> list(Property property) const;

    std::array<double, capacity> m_numbers{};
    QList<double> m_rare; ///< Empty until a rare property is set.
    QMap<Property, QList<double>> m_lists;
};

} // namespace keyarc
