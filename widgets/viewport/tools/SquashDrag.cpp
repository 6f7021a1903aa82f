#include "widgets/viewport/tools/SquashDrag.h"

#include "core/base/Numbers.h"
#include "core/edit/keys/PointKeys.h"
#include "core/edit/nodes/Transforming.h"

#include <ranges>

namespace keyarc {
namespace {

/// Whether the node has the default squash axis, and no rotation or squash channels. Its most upright axis can then be
/// chosen for it, which suits a model that was made with Z up.
bool isLyingStill(const SceneEditor& editor, NodeId id)
{
    const auto matters = [](const ChannelId& channel) {
        const Property property = channel.address.property;
        return infoOf(property).isAngular() || property == Property::Squash || property == Property::SquashAxis;
    };
    return editor.pose().of(id).values.choice<SquashAxis>(Property::SquashAxis) == SquashAxis::Y
        && std::ranges::none_of(channelsOf(editor.clip(), {&id, 1}), matters);
}

class SquashDrag : public EditDrag {
public:
    SquashDrag(SceneEditor& editor, const Vec2& start)
        : EditDrag(editor, "Squash and stretch")
        , m_height(start.y())
    {
        for (const NodeId id : topmost(editor.document(), squashable(editor))) {
            m_shown = m_amounts[id] = editor.pose().of(id).values.number(Property::Squash);
            if (m_shown == 1 && isLyingStill(editor, id)) {
                editor.pose().of(id).world.linear().colwise().normalized().row(1).cwiseAbs().maxCoeff(&m_axes[id]);
            }
        }
    }

    void move(const Pointer& pointer) override
    {
        const double factor = std::exp((m_height - pointer.position.y()) / 200);
        editor().preview([&](EditorState& state, const EditContext& context) {
            for (const auto& [id, amount] : m_amounts) {
                const double dragged = pointer.control() ? snapped(amount * factor, 0.1) : amount * factor;
                m_shown = infoOf(Property::Squash).constrain(m_typed.value().value_or(dragged));
                setSquash(state.document, context, id, m_shown);
                if (context.autoKey && m_typed.value()) {
                    // A typed amount always sets a key, so that retyping the same amount makes a hold.
                    setKey(state.document, context, {id, Property::Squash}, scalarValue(m_shown));
                }
            }
            for (const auto& [id, axis] : m_axes) {
                setValue(state.document, {context.clip, context.frame}, {id, Property::SquashAxis}, scalarValue(axis));
            }
        });
    }

    void finish() override
    {
        const auto isNew = [this](NodeId id) {
            const Address squash{id, Property::Squash};
            return editor().clip().animates(squash)
                && !editor().gestureStart()->document.clips[editor().clipIndex()]->animates(squash);
        };
        const bool first =
            editor().inGesture() && m_shown != 1 && std::ranges::any_of(m_amounts | std::views::keys, isNew);
        EditDrag::finish();
        if (first) {
            explainKeysEitherSide();
        }
    }

    void key(const QKeyEvent& event) override { m_typed.take(event); }

    [[nodiscard]] QString hint() const override
    {
        return m_typed.prompt() + formatNumber(m_shown, 2)
            + "×   ·   Up: stretch   ·   Down: squash   ·   Type an amount   ·   Ctrl: snap   ·   Esc: cancel";
    }

private:
    double m_height;
    std::map<NodeId, double> m_amounts;
    std::map<NodeId, int> m_axes; ///< The most upright local axis of each node that is squashed for the first time.
    TypedAmount m_typed;
    double m_shown = 1;
};

} // namespace

std::unique_ptr<Drag> makeSquashDrag(SceneEditor& editor, const Vec2& start)
{
    return std::make_unique<SquashDrag>(editor, start);
}

} // namespace keyarc
