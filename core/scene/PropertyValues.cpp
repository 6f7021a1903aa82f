#include "core/scene/PropertyValues.h"

#include "core/base/HotLoop.h"

#include <cstring>
#include <map>

namespace keyarc {
namespace {

using Column = double __attribute__((vector_size(4 * sizeof(double))));

/// Computes base · T · R · S. The matrices are 4×4 and column-major. The quaternion may have any length.
KEYARC_HOT_LOOP void place(const double* base, const double* position, const double* turn, const double* scale,
                           double* result)
{
    const auto read = [&](std::ptrdiff_t index) {
        Column column;
        std::memcpy(&column, base + 4 * index, sizeof column);
        return column;
    };
    const auto write = [&](std::ptrdiff_t index, const Column& column) {
        std::memcpy(result + 4 * index, &column, sizeof column);
    };
    const Column a = read(0);
    const Column b = read(1);
    const Column c = read(2);
    const double x = turn[0];
    const double y = turn[1];
    const double z = turn[2];
    const double w = turn[3];
    const double squares = (x * x + y * y) + (z * z + w * w);
    const double two = squares > 1e-300 ? 2 / squares : 0;
    // With K the cross product by (x, y, z), the rotation is I + two · (wK + K²).
    const Column ka = z * b - y * c;
    const Column kb = x * c - z * a;
    const Column kc = y * a - x * b;
    write(3, read(3) + a * position[0] + b * position[1] + c * position[2]);
    write(0, scale[0] * (a + two * (w * ka + z * kb - y * kc)));
    write(1, scale[1] * (b + two * (w * kb + x * kc - z * ka)));
    write(2, scale[2] * (c + two * (w * kc + y * ka - x * kb)));
}

} // namespace
std::vector<PropertyValues::Slot> PropertyValues::makeSlots()
{
    std::vector<Slot> all;
    std::map<std::pair<Owner, bool>, int> counts;
    for (const PropertyInfo& info : properties()) {
        // Properties that exceed the capacity are stored with the rare ones.
        const int count = info.isList() ? 0 : static_cast<int>(info.defaults.size());
        const bool rare = info.isRare() || counts[{info.owner, false}] + count > capacity;
        int& used = counts[{rare ? Owner::Node : info.owner, rare}];
        all.push_back({used, count, rare});
        used += count;
    }
    return all;
}

QList<double> PropertyValues::makeRareDefaults()
{
    QList<double> all;
    for (const PropertyInfo& info : properties()) {
        if (slotOf(info.id).rare && !info.isList()) {
            std::ranges::copy(info.defaults, std::back_inserter(all));
        }
    }
    return all;
}

PropertyValues::PropertyValues(Owner owner)
{
    static const auto defaults = [] {
        std::map<Owner, std::array<double, capacity>> all;
        for (const PropertyInfo& info : properties()) {
            if (const Slot& slot = slotOf(info.id); slot.isCommon()) {
                std::ranges::copy(info.defaults, all[info.owner].begin() + slot.offset);
            }
        }
        return all;
    }();
    m_numbers = defaults.at(owner);
}

PropertyValues::PropertyValues(NodeType type)
    : PropertyValues(Owner::Node)
{
    if (const auto setDefaults = infoOf(type).setDefaults) {
        setDefaults(*this);
    }
}

std::span<const double> PropertyValues::list(Property property) const
{
    const auto found = m_lists.find(property);
    return found == m_lists.end() ? std::span<const double>() : std::span(found->constData(), found->size());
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
    if (info.isList()) {
        m_lists[property][index] = info.constrain(value.x());
        return;
    }
    const Slot& slot = slotOf(property);
    if (slot.rare) {
        m_rare = rare();
    }
    double* stored = (slot.rare ? m_rare.data() : m_numbers.data()) + slot.offset;
    if (info.type == ValueType::Quaternion) {
        std::copy_n(value.data(), 4, stored);
    } else {
        stored[index] = info.constrain(value.x());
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

bool PropertyValues::isOriented() const
{
    return !m_rare.isEmpty() && !(vector(Property::PreRotation).isZero(0) && vector(Property::PostRotation).isZero(0));
}

Affine PropertyValues::rest() const
{
    Affine rest(Mat4(numbers(Property::Rest).data()));
    rest.makeAffine();
    return rest;
}

void PropertyValues::placeOn(const Affine& base, Affine& result) const
{
    static const auto at = std::array{slotOf(Property::Position).offset, slotOf(Property::Orientation).offset,
                                      slotOf(Property::Scale).offset, slotOf(Property::RotationMode).offset};
    const auto [position, orientation, scale, mode] = at;
    if (isOriented()) {
        const Quat turn = preRotation() * rotation() * postRotation();
        place(base.data(), &m_numbers[position], turn.coeffs().data(), &m_numbers[scale], result.data());
    } else if (m_numbers[mode] == quaternionMode) {
        place(base.data(), &m_numbers[position], &m_numbers[orientation], &m_numbers[scale], result.data());
    } else {
        place(base.data(), &m_numbers[position], rotation().coeffs().data(), &m_numbers[scale], result.data());
    }
}

Affine PropertyValues::local() const
{
    Affine local;
    placeOn(rest(), local);
    return local;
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
