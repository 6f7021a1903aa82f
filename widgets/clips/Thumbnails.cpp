#include "widgets/clips/Thumbnails.h"

#include "core/base/Error.h"
#include "widgets/controls/Colors.h"

#include <QMouseEvent>
#include <QPainter>

namespace keyarc {

ClipThumbnails::ClipThumbnails(const Document& document, int clip, const FrameRange& range, std::vector<NodeId> nodes)
    : m_evaluator(document, clip)
    , m_range(range)
    , m_view(document.scene.choice<Space>(Property::Space) == Space::TwoD ? Viewpoint::flat()
                                                                          : Viewpoint{.yaw = 30, .pitch = -10})
{
    const bool framesAll = nodes.empty();
    for (const Shared<Node>& node : document.nodes) {
        if (framesAll && m_evaluator.clip().animates(node->id) && !infoOf(node->type).equipment) {
            nodes.push_back(node->id);
        }
    }
    std::ranges::copy_if(nodes, std::back_inserter(m_joints),
                         [&](NodeId id) { return document.node(id).type == NodeType::Joint; });
    // A character is framed by its skin, even in a clip that moves only an arm, or that has controls far from it.
    std::vector<NodeId> skins;
    for (const Shared<Node>& node : document.nodes) {
        if (framesAll && node->skin
            && std::ranges::find_first_of(node->skin->joints, m_joints) != node->skin->joints.end()) {
            skins.push_back(node->id);
        }
    }
    if (!skins.empty()) {
        std::erase_if(nodes, [&](NodeId id) {
            return document.node(id).type == NodeType::Joint || !document.node(id).geometry();
        });
        nodes.insert(nodes.end(), skins.begin(), skins.end());
    }
    Box3 box;
    for (const double share : {0.0, 0.35, 0.7}) {
        const Pose pose = m_evaluator.evaluate(std::lerp(range.start, range.end, share));
        if (const Box3 own = framingBox(pose, m_joints.empty() || framesAll ? nodes : m_joints); !own.isEmpty()) {
            box.extend(own.translated(-followedIn(pose)));
        }
    }
    m_view.frame(box, Vec2::Constant(100));
    m_view.distance *= framesAll ? 0.85 : 1; // A thumbnail has no room for the usual margin.
}

Vec3 ClipThumbnails::followedIn(const Pose& pose) const
{
    Vec3 sum = Vec3::Zero();
    std::ranges::for_each(m_joints, [&](NodeId id) { sum += pose.of(id).origin(); });
    return sum.cwiseProduct(Vec3(1, 0, 1)) / std::max<double>(static_cast<double>(m_joints.size()), 1);
}

QImage ClipThumbnails::draw(Renderer& renderer, double frame, int side, const AddressValues* changes) const
{
    const Pose pose = m_evaluator.evaluate(frame, changes);
    Viewpoint view = m_view;
    view.target += followedIn(pose);
    const auto isLarge = [](const NodePose& node) {
        return node.node->mesh && node.node->mesh->indices.size() > 72'000;
    };
    const Picture picture{.pose = &pose,
                          .camera = view.camera(Vec2::Constant(side)),
                          .forEditor = true,
                          .transparent = true,
                          .lean = true,
                          .coarse = std::ranges::any_of(pose.nodes, isLarge)};
    QImage image(side, side, QImage::Format_RGB32);
    image.fill(colors::raised);
    QPainter painter(&image);
    if (std::ranges::any_of(pose.nodes, [&](const NodePose& node) { return picture.shows(node); })) {
        try {
            painter.drawImage(0, 0, renderer.draw(picture));
            return image;
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): the viewport says why it cannot draw.
        }
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colors::text, side / 48.0, Qt::SolidLine, Qt::RoundCap));
    for (const NodePose& node : pose.nodes) {
        if (node.node->type == NodeType::Joint && node.parent >= 0
            && pose.nodes[node.parent].node->type == NodeType::Joint) {
            if (const auto line = picture.camera.project(pose.nodes[node.parent].origin(), node.origin())) {
                painter.drawLine(toPoint((*line)[0]), toPoint((*line)[1]));
            }
        }
    }
    return image;
}

HoverPlayer::HoverPlayer(QAbstractItemView& view, Show show)
    : QObject(&view)
    , m_view(view)
    , m_show(std::move(show))
{
    view.setMouseTracking(true);
    view.viewport()->installEventFilter(this);
    m_timer.setInterval(60);
    connect(&m_timer, &QTimer::timeout, this, [this] {
        m_index.isValid() ? m_show(m_index, static_cast<double>(m_clock.elapsed()) / 1000) : m_timer.stop();
    });
}

void HoverPlayer::moveTo(const QModelIndex& index)
{
    if (index == m_index) {
        return;
    }
    if (const QPersistentModelIndex left = std::exchange(m_index, index); left.isValid()) {
        m_show(left, std::nullopt);
    }
    m_clock.start();
    m_timer.start();
}

bool HoverPlayer::eventFilter(QObject*, QEvent* event)
{
    if (event->type() == QEvent::MouseMove) {
        moveTo(m_view.indexAt(static_cast<QMouseEvent*>(event)->position().toPoint()).siblingAtColumn(0));
    } else if (event->type() == QEvent::Leave || event->type() == QEvent::Hide) {
        moveTo({});
    }
    return false;
}

} // namespace keyarc
