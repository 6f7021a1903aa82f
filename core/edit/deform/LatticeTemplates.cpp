#include "core/edit/deform/LatticeTemplates.h"

#include "core/base/Error.h"
#include "core/deform/Refitting.h"
#include "core/edit/deform/Regridding.h"
#include "core/edit/keys/PointKeys.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/nodes/Nodes.h"
#include "core/eval/surface/PosedGrid.h"

#include <Eigen/LU>

namespace keyarc {
namespace {

/// `place` is in world units from the middle of a box that is `length` long on `axis`. Its low end stays put.
Vec3 shaped(Shipped kind, const Vec3& place, int axis, double length, double amount)
{
    const double along = place[axis] / length + 0.5;
    const Vec3 spine = place[axis] * Vec3::Unit(axis);
    const double degrees = 90 * amount;
    switch (kind) {
    case Shipped::Bulge:
        return spine + (place - spine) * (1 + amount / 2 * std::pow(std::sin(toRadians(180 * along)), 2));
    case Shipped::Taper: return spine + (place - spine) * (1 - amount / 2 * along);
    case Shipped::Twist: return turnAbout(Vec3::Unit(axis), degrees * along) * place;
    case Shipped::Bend: break;
    }
    if (std::abs(degrees) < 1e-6) {
        return place;
    }
    const Vec3 toward = Vec3::Unit(int(axis == 0));
    const Vec3 base = -length / 2 * Vec3::Unit(axis);
    const Vec3 centre = base + toward * length / toRadians(degrees);
    return centre + turnAbout(Vec3::Unit(axis).cross(toward), degrees * along) * (place - spine + base - centre);
}

bool belongsToTemplate(const PropertyInfo& info)
{
    return info.id == Property::Falloff || info.id == Property::Freedom || info.topic == Topic::Sway
        || info.topic == Topic::Spring;
}

} // namespace

PropertyValues shippedTemplate(Shipped kind, const NodePose& lattice, int axis, double amount)
{
    ControlGrid grid = controlGridOf(*lattice.node);
    const Vec3 sizes = boxToWorld(lattice).linear().colwise().norm();
    if (grid.counts[axis] == 1 || sizes.minCoeff() == 0) {
        throw Error(QString("“%1” has no depth along that axis. Choose another axis").arg(lattice.node->name));
    }
    grid.counts[axis] = std::max(grid.counts[axis], kind == Shipped::Taper ? 2 : 7);
    grid = {grid.counts};

    // Solves for the control points with which the B-spline interpolates the wanted shape at their rest positions.
    GridPoints wanted = GridPoints::Zero(4, grid.size());
    for (int index = 0; index < grid.size(); ++index) {
        const Vec3 rest = grid.restOf(index);
        wanted.col(index).head<3>() =
            shaped(kind, rest.cwiseProduct(sizes), axis, sizes[axis], amount).cwiseQuotient(sizes) - rest;
    }
    std::array<Eigen::MatrixXd, 3> inverses;
    for (int along = 0; along < 3; ++along) {
        inverses[along] = grid.basisAlong(along).table(Eigen::VectorXd::LinSpaced(grid.counts[along], 0, 1)).inverse();
    }
    const Eigen::Matrix3Xd offsets = alongAxes(wanted, inverses).topRows<3>();
    PropertyValues model = lattice.values;
    layOut(NodeType::Lattice, grid, model);
    model.setList(Property::Offsets, {offsets.data(), std::size_t(offsets.size())});
    model.resize(Property::Freedom, 0); // Empty, so that the lattice keeps its own.
    return model;
}

Document templateScene(const NodePose& lattice)
{
    Document scene;
    PropertyValues& values = scene.editNode(addNode(scene, NodeType::Lattice, lattice.node->name)).values;
    layOut(NodeType::Lattice, controlGridOf(*lattice.node), values);
    for (const PropertyInfo& info : properties()) {
        for (int index = 0;
             (belongsToTemplate(info) || info.id == Property::Offsets) && index < values.channelCount(info.id);
             ++index) {
            values.set(info.id, index, lattice.values.get(info.id, index));
        }
    }
    return scene;
}

PropertyValues templateIn(const Document& scene, double amount)
{
    const auto found =
        std::ranges::find(scene.nodes, NodeType::Lattice, [](const Shared<Node>& node) { return node->type; });
    if (found == scene.nodes.end()) {
        throw Error("The template holds no lattice");
    }
    PropertyValues model = (*found)->values;
    for (int point = 0; point < model.pointCount(); ++point) {
        model.setVector(Property::Offsets, point, amount * model.vector(Property::Offsets, point));
    }
    return model;
}

void applyTemplate(Document& document, const EditContext& context, NodeId lattice, const PropertyValues& model)
{
    requireEditable(document, context.clip, lattice);
    regrid(document, lattice, controlGridOf(NodeType::Lattice, model));
    const bool flat = document.scene.choice<Space>(Property::Space) == Space::TwoD;
    AddressValues offsets;
    for (const Address& address : document.addressesOf(lattice, Property::Offsets)) {
        const Value offset = model.get(Property::Offsets, address.index);
        offsets[address] = (flat && address.index % 3 == 2) || offset.isZero(1e-12) ? Value::Zero() : offset;
    }
    setPointValues(document, context, offsets);
    for (const PropertyInfo& info : properties()) {
        for (int index = 0; belongsToTemplate(info) && index < model.channelCount(info.id); ++index) {
            setValue(document, {context.clip, context.frame}, {lattice, info.id, index}, model.get(info.id, index));
        }
    }
}

} // namespace keyarc
