#include "core/scene/PropertyValues.h"

#include "core/scene/Net.h"

#include <map>

namespace keyarc {
namespace {

struct Slot {
    int offset = 0;
    int count = 0; ///< Zero for a list.
    bool rare = false;
};

const Slot& slotOf(Property property)
{
    static const std::vector<Slot> layout = [] {
        std::vector<Slot> all;
        std::map<std::pair<Owner, bool>, int> counts;
        for (const PropertyInfo& info : properties()) {
            // What no longer fits is stored with the rare ones.
            const int count = info.isList() ? 0 : static_cast<int>(info.defaults.size());
            const bool rare = info.isRare() || counts[{info.owner, false}] + count > PropertyValues::capacity;
            int& used = counts[{rare ? Owner::Node : info.owner, rare}];
            all.push_back({used, count, rare});
            used += count;
        }
        return all;
    }();
    return layout[static_cast<int>(property)];
}

const QList<double>& rareDefaults()
{
    static const QList<double> defaults = [] {
        QList<double> all;
        for (const PropertyInfo& info : properties()) {
            if (slotOf(info.id).rare && !info.isList()) {
                std::ranges::copy(info.defaults, std::back_inserter(all));
            }
        }
        return all;
    }();
    return defaults;
}

} // namespace

PropertyValues::PropertyValues(Owner owner)
{
    for (const PropertyInfo& info : properties()) {
        if (info.owner == owner && !slotOf(info.id).rare) {
            std::copy_n(info.defaults.begin(), slotOf(info.id).count, m_numbers.begin() + slotOf(info.id).offset);
        }
    }
}

PropertyValues::PropertyValues(NodeType type)
    : PropertyValues(Owner::Node)
{
    if (type == NodeType::Image || type == NodeType::Mesh || type == NodeType::Light) {
        setVector(Property::Color, Vec3::Ones()); // Here it is a tint.
    } else if (hasNet(type)) {
        layOut(type, type == NodeType::Patch ? Net{{4, 4, 1}, NetBasis::Bezier} : Net(), *this);
    }
}

std::span<const double> PropertyValues::numbers(Property property) const
{
    if (const Slot& slot = slotOf(property); slot.count > 0) {
        return {(slot.rare ? rare().constData() : m_numbers.data()) + slot.offset, std::size_t(slot.count)};
    }
    const auto list = m_lists.find(property);
    return list == m_lists.end() ? std::span<const double>() : std::span(list->constData(), list->size());
}

int PropertyValues::channelCount(Property property) const
{
    return static_cast<int>(numbers(property).size()) / widthOf(infoOf(property).curveKind());
}

Value PropertyValues::get(Property property, int index) const
{
    const auto all = numbers(property);
    return infoOf(property).type == ValueType::Quaternion ? Value(all.data()) : scalarValue(all[index]);
}

void PropertyValues::set(Property property, int index, const Value& value)
{
    const PropertyInfo& info = infoOf(property);
    if (info.type == ValueType::Quaternion) {
        std::copy_n(value.data(), 4, m_numbers.begin() + slotOf(property).offset);
    } else if (info.isList()) {
        m_lists[property][index] = info.constrain(value.x());
    } else if (slotOf(property).rare) {
        m_rare = rare();
        m_rare[slotOf(property).offset + index] = info.constrain(value.x());
    } else {
        m_numbers[slotOf(property).offset + index] = info.constrain(value.x());
    }
}

void PropertyValues::setVector(Property property, const Vec3& vector)
{
    for (int axis = 0; axis < 3; ++axis) {
        set(property, axis, scalarValue(vector[axis]));
    }
}

void PropertyValues::setVector(Property list, int element, const Vec3& vector)
{
    for (int axis = 0; axis < 3; ++axis) {
        set(list, 3 * element + axis, scalarValue(vector[axis]));
    }
}

void PropertyValues::setRest(const Affine& rest)
{
    for (int index = 0; index < 16; ++index) {
        set(Property::Rest, index, scalarValue(rest.data()[index]));
    }
}

void PropertyValues::resize(Property list, int length)
{
    if (length == 0) {
        m_lists.remove(list);
    } else {
        m_lists[list].resize(length * infoOf(list).elementWidth(), infoOf(list).defaults[0]);
    }
}

void PropertyValues::setList(Property list, std::span<const double> numbers)
{
    resize(list, static_cast<int>(numbers.size()) / infoOf(list).elementWidth());
    for (int index = 0; index < std::ssize(numbers); ++index) {
        set(list, index, scalarValue(numbers[index]));
    }
}

EulerOrder PropertyValues::angleOrder() const
{
    return choice<EulerOrder>(usesEuler() ? Property::RotationMode : Property::AngleOrder);
}

Quat PropertyValues::rotation() const
{
    if (usesEuler()) {
        return fromEuler(vector(Property::Rotation), angleOrder());
    }
    return usesQuaternion() ? toQuat(get(Property::Orientation, 0)) : fromAxisAngle(axisAngle());
}

Vec4 PropertyValues::axisAngle() const
{
    const Vec3 axis = vector(Property::Axis);
    return {axis.x(), axis.y(), axis.z(), number(Property::Angle)};
}

Affine PropertyValues::rest() const
{
    Affine rest(Mat4(numbers(Property::Rest).data()));
    rest.makeAffine();
    return rest;
}

Affine PropertyValues::local() const
{
    Affine transform = Affine::Identity();
    transform.linear() = rotation().toRotationMatrix() * vector(Property::Scale).asDiagonal();
    transform.translation() = vector(Property::Position);
    return rest() * transform;
}

const QList<double>& PropertyValues::rare() const
{
    return m_rare.isEmpty() ? rareDefaults() : m_rare;
}

bool PropertyValues::operator==(const PropertyValues& other) const
{
    return m_numbers == other.m_numbers && rare() == other.rare() && m_lists == other.m_lists;
}

Affine PropertyValues::geometry() const
{
    return Eigen::Translation3d(-vector(Property::Pivot)) * Eigen::Scaling(vector(Property::Size));
}

} // namespace keyarc
